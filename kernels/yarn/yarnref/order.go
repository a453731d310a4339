package yarnref

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// MaxReadBytes limits the reads of one yarn.order case, which can otherwise ask
// for an answer that is quadratic in its own length. Each id that a read lists
// counts as its length plus 16.
const MaxReadBytes = 1 << 28

// An Op is the kind of an [Event].
type Op string

// The kinds of event.
const (
	Add       Op = "add"       // the application joins the queue
	Remove    Op = "remove"    // it leaves
	Allocated Op = "allocated" // it got a container, and is marked stale
	Released  Op = "released"  // it gave one back, and is marked stale
	Demand    Op = "demand"    // it wants more or less, and is marked stale
	Set       Op = "set"       // it changed, and the queue is not told
	Read      Op = "read"      // the members are listed in order
)

// UnmarshalText accepts only the known kinds.
func (op *Op) UnmarshalText(text []byte) error {
	known := []Op{Add, Remove, Allocated, Released, Demand, Set, Read}
	i := slices.Index(known, Op(text))
	if i < 0 {
		return fmt.Errorf("unknown op %q: want one of %q", text, known)
	}
	*op = known[i]
	return nil
}

// An Event is one step in the life of a queue. Used and Pending, where present,
// replace the live values of App before Op acts. A [Read] has only its Op: any
// other field is ignored.
type Event struct {
	Op      Op     `json:"op"`
	App     string `json:"app,omitzero"`
	Used    *int64 `json:"used,omitzero"`
	Pending *int64 `json:"pending,omitzero"`
}

// A NamedApp is an application with the id by which events name it.
type NamedApp struct {
	ID string `json:"id"`
	App
}

// OrderIn is the input of yarn.order.
type OrderIn struct {
	SizeBasedWeight bool       `json:"size_based_weight,omitzero"`
	Apps            []NamedApp `json:"apps"`
	Events          []Event    `json:"events"`
}

// OrderOut is the answer of yarn.order.
type OrderOut struct {
	Reads      [][]string `json:"reads"`      // one list for each read
	Assignment []string   `json:"assignment"` // one more read, at the end
	Preemption []string   `json:"preemption"` // its reverse
}

// Order applies the events to an empty queue. Of several faults it reports a
// limit first, then an application out of range, then a repeated one, and then
// the first bad event.
func Order(in OrderIn) (OrderOut, error) {
	if err := in.CheckLimits(); err != nil {
		return OrderOut{}, err
	}
	q, err := NewQueue(in.SizeBasedWeight, in.Apps)
	if err != nil {
		return OrderOut{}, err
	}
	var out OrderOut
	for i, event := range in.Events {
		if event.Op == Read {
			out.Reads = append(out.Reads, q.Read())
		} else if err := q.Apply(event); err != nil {
			return OrderOut{}, fmt.Errorf("event %d: %w", i, err)
		}
	}
	out.Assignment = q.Read()
	out.Preemption = slices.Clone(out.Assignment)
	slices.Reverse(out.Preemption)
	return out, nil
}

// CheckLimits refuses, with [kernels.ErrTooLarge] and in linear time, a case
// that is past [kernels.MaxItems] or [MaxReadBytes].
func (in OrderIn) CheckLimits() error {
	if max(len(in.Apps), len(in.Events)) > kernels.MaxItems {
		return fmt.Errorf("%w: more than MaxItems (%d) applications or events", kernels.ErrTooLarge, kernels.MaxItems)
	}
	members := map[string]bool{}
	oneRead, allReads := 0, 0
	for _, event := range in.Events {
		switch size := len(event.App) + 16; {
		case event.Op == Add && !members[event.App]:
			members[event.App] = true
			oneRead += size
		case event.Op == Remove && members[event.App]:
			delete(members, event.App)
			oneRead -= size
		case event.Op == Read:
			allReads += oneRead
		}
		if allReads > MaxReadBytes {
			return fmt.Errorf("%w: the reads list more than MaxReadBytes (%d)", kernels.ErrTooLarge, MaxReadBytes)
		}
	}
	return nil
}
