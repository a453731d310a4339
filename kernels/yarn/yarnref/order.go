package yarnref

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// MaxReadBytes limits the reads of one yarn.order case, which can otherwise ask
// for an answer that is quadratic in its own length. Each id that a read lists
// counts as its length plus 16.
const MaxReadBytes = 1 << 26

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

var ops = []Op{Add, Remove, Allocated, Released, Demand, Set, Read}

// UnmarshalText accepts only the known kinds.
func (op *Op) UnmarshalText(text []byte) error {
	i := slices.Index(ops, Op(text))
	if i < 0 {
		return fmt.Errorf("unknown op %q: want one of %q", text, ops)
	}
	*op = ops[i]
	return nil
}

// An Event is one step in the life of a queue. Used and Pending, where present,
// replace the live values of App before Op acts. A [Read] has only its Op.
type Event struct {
	Op      Op      `json:"op"`
	App     *string `json:"app,omitzero"`
	Used    *int64  `json:"used,omitzero"`
	Pending *int64  `json:"pending,omitzero"`
}

func (e Event) checkForm() error {
	if e == (Event{Op: Read}) || (e.Op != Read && slices.Contains(ops, e.Op) && e.App != nil) {
		return nil
	}
	return fmt.Errorf("%w: a read has only its op, and any other event needs an op and an app", kernels.ErrOutOfRange)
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

// Order applies the events to an empty queue. Of several faults it reports that
// of [OrderIn.CheckForm], then an application out of range, then a repeated one,
// and then the first bad event.
func Order(in OrderIn) (OrderOut, error) {
	if err := in.CheckForm(); err != nil {
		return OrderOut{}, err
	}
	q, err := NewQueue(in.SizeBasedWeight, in.Apps)
	if err != nil {
		return OrderOut{}, err
	}
	var out OrderOut
	for i, event := range in.Events {
		if event.Op == Read {
			out.Reads = append(out.Reads, slices.Collect(q.Read()))
		} else if err := q.Apply(event.Op, *event.App, event.Used, event.Pending); err != nil {
			return OrderOut{}, fmt.Errorf("event %d: %w", i, err)
		}
	}
	out.Assignment = slices.Collect(q.Read())
	out.Preemption = slices.Clone(out.Assignment)
	slices.Reverse(out.Preemption)
	return out, nil
}

// CheckForm refuses what is wrong with a case as such, in linear time: an event
// with a part missing or to spare, or a size past [kernels.MaxItems] or [MaxReadBytes].
func (in OrderIn) CheckForm() error {
	if max(len(in.Apps), len(in.Events)) > kernels.MaxItems {
		return fmt.Errorf("%w: more than MaxItems (%d) applications or events", kernels.ErrTooLarge, kernels.MaxItems)
	}
	sizes := map[string]int{} // of the members' ids
	oneRead, allReads := 0, 0
	for i, event := range in.Events {
		if err := event.checkForm(); err != nil {
			return fmt.Errorf("event %d: %w", i, err)
		}
		switch event.Op {
		case Add:
			size := len(*event.App) + 16
			oneRead += size - sizes[*event.App]
			sizes[*event.App] = size
		case Remove:
			oneRead -= sizes[*event.App]
			delete(sizes, *event.App)
		case Read:
			allReads += oneRead
		}
		if allReads > MaxReadBytes {
			return fmt.Errorf("%w: the reads list more than MaxReadBytes (%d)", kernels.ErrTooLarge, MaxReadBytes)
		}
	}
	return nil
}
