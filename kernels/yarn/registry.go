package yarn

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// The refusals of a [Queue], beside those of package kernels.
const (
	// ErrDuplicateApp refuses an application with the submission number of
	// another, as the two could tie.
	ErrDuplicateApp kernels.Refusal = "duplicate_app"

	// ErrUnknownApp refuses an index that names no application.
	ErrUnknownApp kernels.Refusal = "unknown_app"
)

var errTooManyApps = fmt.Errorf("%w: more than MaxItems (%d) applications", kernels.ErrTooLarge, kernels.MaxItems)

// NewQueue returns an empty queue that knows the given applications by their
// indices. It refuses more than [kernels.MaxItems] of them, then any that fails
// [App.Check], and then a repeated submission number.
func NewQueue(policy Policy, apps []App) (*Queue, error) {
	if len(apps) > kernels.MaxItems {
		return nil, errTooManyApps
	}
	for i, app := range apps {
		if err := app.Check(); err != nil {
			return nil, fmt.Errorf("application %d: %w", i, err)
		}
	}
	q := &Queue{policy: policy, head: -1, period: 1, taken: make(map[number]struct{}, len(apps))}
	q.tieBreak = q.compareTied
	q.tree.tieBreak = func(a, b uint32) int { return q.tieBreak(q.minOf(a), q.minOf(b)) }
	q.grow(len(apps)/blockSize + 1)
	for i, app := range apps {
		if _, err := q.Register(app); err != nil {
			return nil, fmt.Errorf("application %d: %w", i, err)
		}
	}
	return q, nil
}

// Register makes one more application known, but not yet a member, and returns
// its index: the last that [Queue.Unregister] freed, or else the next. It refuses
// what [NewQueue] does. Like append, it allocates when it runs out of room.
func (q *Queue) Register(app App) (int, error) {
	if err := app.Check(); err != nil {
		return -1, err
	}
	if _, taken := q.taken[app.number()]; taken {
		return -1, fmt.Errorf("%w: submission number (%d, %d)", ErrDuplicateApp, app.Cluster, app.Seq)
	}
	if len(q.taken) == kernels.MaxItems {
		return -1, errTooManyApps
	}
	i := q.takeIndex()
	b := &q.blocks[i/blockSize]
	b.apps[i%blockSize].memory, b.shares[i%blockSize] = app.memory(), absent
	q.starts[i], q.numbers[i] = app.Start, app.number()
	q.taken[app.number()] = struct{}{}
	return i, nil
}

// Unregister removes application i if it is a member, and frees its index and
// its submission number.
func (q *Queue) Unregister(i int) error {
	if err := q.Remove(i); err != nil {
		return err
	}
	delete(q.taken, q.numbers[i])
	q.blocks[i/blockSize].shares[i%blockSize] = vacant
	q.vacancies.push(uint32(i))
	return nil
}

func (q *Queue) takeIndex() int {
	if len(q.vacancies) == 0 {
		q.grow(2 * len(q.blocks))
	}
	last := len(q.vacancies) - 1
	i := q.vacancies[last]
	q.vacancies = q.vacancies[:last]
	q.issued = max(q.issued, int(i)+1)
	return int(i)
}

// grow makes room for n blocks, so that no other method need allocate.
func (q *Queue) grow(n int) {
	old := len(q.blocks)
	q.blocks = append(q.blocks, slices.Repeat([]block{{membership: noMembers}}, n-old)...)
	q.starts = append(q.starts, make([]int64, (n-old)*blockSize)...)
	q.numbers = append(q.numbers, make([]number, (n-old)*blockSize)...)
	q.dirty = slices.Grow(q.dirty, n)
	q.vacancies = slices.Grow(q.vacancies, n*blockSize)
	for i := n*blockSize - 1; i >= old*blockSize; i-- {
		q.blocks[i/blockSize].shares[i%blockSize] = vacant
		q.vacancies.push(uint32(i))
	}
	q.tree.grow(n)
}

// knowsAll reports whether each index has an application. Unless one has been
// freed, that takes no look at the blocks.
func (q *Queue) knowsAll(indices []int) bool {
	issued, freed := uint(q.issued), q.issued > len(q.taken)
	for _, i := range indices {
		if uint(i) >= issued || freed && q.blocks[i/blockSize].shares[i%blockSize] == vacant {
			return false
		}
	}
	return true
}

// find returns the place of application i, or nil if there is none.
func (q *Queue) find(i int) (b *block, slot uint) {
	n, slot := uint(i)/blockSize, uint(i)%blockSize
	if n >= uint(len(q.blocks)) || q.blocks[n].shares[slot] == vacant {
		return nil, 0
	}
	return &q.blocks[n], slot
}
