package yarnref

import (
	"container/heap"
	"fmt"
	"iter"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// The refusals of yarn.order, beside those of package kernels.
const (
	ErrDuplicateApp kernels.Refusal = "duplicate_app" // a repeated id or submission number
	ErrUnknownApp   kernels.Refusal = "unknown_app"   // an event for an id that no application has
)

// A Queue is the state behind [Order], for use one event at a time.
type Queue struct {
	sizeBasedWeight bool
	live            map[string]App
	members         map[string]*member
	stale           []*member
	bySnapshot      memberHeap // so that the head is known without a look at every member
}

type member struct {
	id       string
	snapshot tuple
	position int // in the heap
}

func (m *member) compare(other *member) int { return m.snapshot.compare(other.snapshot) }

// NewQueue returns an empty queue that the given applications may join.
func NewQueue(sizeBasedWeight bool, apps []NamedApp) (*Queue, error) {
	for _, app := range apps {
		if err := app.check(); err != nil {
			return nil, fmt.Errorf("application %q: %w", app.ID, err)
		}
	}
	live := map[string]App{}
	numbers := map[[2]int64]bool{}
	for _, app := range apps {
		number := [2]int64{app.Cluster, app.Seq}
		if _, seen := live[app.ID]; seen || numbers[number] {
			return nil, fmt.Errorf("%w: id %q or its submission number %d", ErrDuplicateApp, app.ID, number)
		}
		live[app.ID], numbers[number] = app.App, true
	}
	q := &Queue{sizeBasedWeight: sizeBasedWeight, live: live}
	q.Reset()
	return q, nil
}

// Reset removes every member. Live values stay as they are.
func (q *Queue) Reset() {
	q.members, q.stale, q.bySnapshot = map[string]*member{}, nil, nil
}

// Apply applies the parts of any [Event] but a read. A refused one changes nothing.
func (q *Queue) Apply(op Op, id string, used, pending *int64) error {
	app, known := q.live[id]
	if !known {
		return fmt.Errorf("%w: %q", ErrUnknownApp, id)
	}
	if used != nil {
		app.Used = *used
	}
	if pending != nil {
		app.Pending = *pending
	}
	if err := app.check(); err != nil {
		return fmt.Errorf("application %q: %w", id, err)
	}

	m, isMember := q.members[id]
	switch op {
	case Add:
		if !isMember {
			m = &member{id: id, snapshot: tupleOf(app, q.sizeBasedWeight)}
			q.members[m.id] = m
			heap.Push(&q.bySnapshot, m)
		}
	case Remove:
		if isMember {
			delete(q.members, m.id)
			heap.Remove(&q.bySnapshot, m.position)
		}
	case Allocated, Released, Demand:
		if isMember {
			q.stale = append(q.stale, m)
		}
	}
	q.live[id] = app
	return nil
}

// Read brings the stale members up to date, and yields the ids of all members in
// order. The head comes without a sort. The queue must not change meanwhile.
func (q *Queue) Read() iter.Seq[string] {
	q.refresh()
	return func(yield func(string) bool) {
		if len(q.bySnapshot) == 0 || !yield(q.bySnapshot[0].id) {
			return
		}
		rest := slices.Clone(q.bySnapshot[1:])
		slices.SortFunc(rest, (*member).compare)
		for _, m := range rest {
			if !yield(m.id) {
				return
			}
		}
	}
}

func (q *Queue) refresh() {
	for _, m := range q.stale {
		if q.members[m.id] == m { // a mark does not outlive the membership
			m.snapshot = tupleOf(q.live[m.id], q.sizeBasedWeight)
			heap.Fix(&q.bySnapshot, m.position)
		}
	}
	q.stale = nil
}

// memberHeap implements [heap.Interface].
type memberHeap []*member

func (h memberHeap) Len() int           { return len(h) }
func (h memberHeap) Less(i, j int) bool { return h[i].compare(h[j]) < 0 }

func (h memberHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].position, h[j].position = i, j
}

func (h *memberHeap) Push(x any) {
	m := x.(*member)
	m.position = len(*h)
	*h = append(*h, m)
}

func (h *memberHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
