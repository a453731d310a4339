package yunikorn

import (
	"fmt"
	"math"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
)

// An AppList holds copies of a queue's applications, in memory that it reuses.
// The zero value is empty, and ready to load.
type AppList struct {
	total   Total
	apps    []App
	amounts rows[float64]
	sorter  Sorter
}

// Load replaces the total and the n applications, as package [kernels] describes.
// More than [kernels.MaxItems] are refused with [kernels.ErrTooLarge].
func (l *AppList) Load(total Vector, n int, app func(i int) (App, error)) error {
	l.apps = l.apps[:0]
	if err := checkCount(n); err != nil {
		return err
	}
	l.sorter.set, _ = isa.Best.Resolve() // which is always available
	l.total.Load(total)
	l.amounts.reserve(n)
	apps := scratch.Resized(l.apps, n)
	for i := range apps {
		next, err := app(i)
		if err != nil {
			return fmt.Errorf("application %d: %w", i, err)
		}
		l.put(apps, i, &next)
	}
	l.apps = apps
	return nil
}

// Set replaces application i. An index of none is refused with [kernels.ErrOutOfRange].
func (l *AppList) Set(i int, app App) error {
	if i < 0 || i >= len(l.apps) {
		return fmt.Errorf("%w: application %d of %d", kernels.ErrOutOfRange, i, len(l.apps))
	}
	l.put(l.apps, i, &app)
	return nil
}

func (l *AppList) put(apps []App, i int, app *App) {
	from, to := &app.Allocated, &apps[i].Allocated
	to.amounts, to.listed, to.positive, apps[i].Priority = l.amounts.put(i, from.amounts), from.listed, from.positive, app.Priority
}

// AppendOrder is [Sorter.AppendAppOrder] on the list.
func (l *AppList) AppendOrder(dst []int, policy Policy) []int {
	return l.sorter.appendAppOrder(dst, policy, l.apps, &l.total)
}

// A QueueList holds what it takes to order sibling queues, in memory that it
// reuses. The zero value is empty, and ready to load.
type QueueList struct {
	keys    []uint64 // of the shares
	queues  []Queue  // with only what settles a tie
	pending rows[int64]
	sorter  Sorter
}

// Load replaces the n queues, as package [kernels] describes. It refuses what
// [Queue.Check] refuses. More than [kernels.MaxItems] queues, or [kernels.MaxResources]
// pending amounts, are refused with [kernels.ErrTooLarge].
func (l *QueueList) Load(n int, queue func(i int) (Queue, error)) error {
	l.keys, l.queues = l.keys[:0], l.queues[:0]
	if err := checkCount(n); err != nil {
		return err
	}
	l.keys, l.queues = scratch.Resized(l.keys, n), scratch.Resized(l.queues, n)
	l.pending.reserve(n)
	for i := range n {
		next, err := queue(i)
		if err == nil {
			err = l.put(i, &next)
		}
		if err != nil {
			l.keys, l.queues = l.keys[:0], l.queues[:0]
			return fmt.Errorf("queue %d: %w", i, err)
		}
	}
	return nil
}

// Set replaces queue i. It refuses what [QueueList.Load] refuses, and an index of
// no queue with [kernels.ErrOutOfRange].
func (l *QueueList) Set(i int, queue Queue) error {
	if i < 0 || i >= len(l.queues) {
		return fmt.Errorf("%w: queue %d of %d", kernels.ErrOutOfRange, i, len(l.queues))
	}
	if err := l.put(i, &queue); err != nil {
		return fmt.Errorf("queue %d: %w", i, err)
	}
	return nil
}

func (l *QueueList) put(i int, q *Queue) error {
	if len(q.Pending) > kernels.MaxResources {
		return fmt.Errorf("%w: more than MaxResources (%d) pending amounts", kernels.ErrTooLarge, kernels.MaxResources)
	}
	if err := q.Check(); err != nil {
		return err
	}
	l.keys[i] = math.Float64bits(q.Quota.Share(&q.Allocated))
	l.queues[i].Pending, l.queues[i].Priority = l.pending.put(i, q.Pending), q.Priority
	return nil
}

// Share returns the [Quota.Share] of queue i, or 0 if there is no such queue.
func (l *QueueList) Share(i int) float64 {
	if i < 0 || i >= len(l.keys) {
		return 0
	}
	return math.Float64frombits(l.keys[i])
}

// AppendOrder is [Sorter.AppendQueueOrder] on the list.
func (l *QueueList) AppendOrder(dst []int, policy Policy) ([]int, error) {
	return l.sorter.appendQueueOrder(dst, policy, l.queues, l.keys)
}

// rows is memory for one vector of each item, with room for the longest so far.
type rows[T any] struct {
	cells        []T
	count, width int
}

func (r *rows[T]) reserve(count int) {
	if count > r.count {
		r.count, r.cells = count, scratch.Resized(r.cells, count*r.width)
	}
}

// put returns a copy of item i's vector. The copies of other items stay valid.
func (r *rows[T]) put(i int, vector []T) []T {
	if len(vector) > r.width {
		r.width = max(len(vector), min(2*r.width, kernels.MaxResources))
		r.cells = make([]T, r.count*r.width)
	}
	row := r.cells[i*r.width:][:len(vector)]
	copy(row, vector)
	return row
}
