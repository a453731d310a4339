package yarn

import (
	"cmp"
	"fmt"
	"math"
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

// NewQueue returns a queue that has loaded the given applications: see [Queue.Load].
func NewQueue(policy Policy, apps []App) (*Queue, error) {
	q := new(Queue)
	err := q.Load(policy, len(apps), func(i int) (used, pending int64, s Submission, err error) {
		return apps[i].Used, apps[i].Pending, apps[i].submission(), nil
	})
	if err != nil {
		return nil, err
	}
	return q, nil
}

// Load makes q a new queue that knows n applications by their indices. None is a
// member until [Queue.Add]. Each [App] comes in parts, which Go keeps in registers:
// copying it whole would double the time. Loading is quickest in order of
// submission number.
//
// It refuses more than [kernels.MaxItems] applications, then any that fails
// [App.Check], and then a repeated submission number. The queue then knows none.
func (q *Queue) Load(policy Policy, n int, app func(i int) (used, pending int64, s Submission, err error)) error {
	q.policy = policy
	err := q.load(n, app)
	if err != nil {
		q.renew(0)
	}
	return err
}

func (q *Queue) load(n int, app func(i int) (used, pending int64, s Submission, err error)) error {
	switch {
	case n < 0:
		return fmt.Errorf("%w: %d applications", kernels.ErrOutOfRange, n)
	case n > kernels.MaxItems:
		return errTooManyApps
	}
	q.renew(n)
	last, ascending := number{math.MinInt64, -1}, true
	for i := range uint(n) {
		used, pending, s, err := app(int(i))
		if err != nil || !validMemory(used, pending) || !validSeq(s.Seq) {
			return fmt.Errorf("application %d: %w", i, cmp.Or(err, App{Used: used, Pending: pending, Seq: s.Seq}.Check()))
		}
		q.blocks[i/blockSize].store(i, memory{used, pending}, s.Start)
		q.numbers[i] = s.number()
		if !last.before(s.number()) {
			ascending = false
		}
		last = s.number()
	}
	if ascending {
		return nil // no number repeats, so their set can wait for a Register
	}
	return q.collectNumbers()
}

// renew makes the first n indices known, and leaves their applications to be stored.
func (q *Queue) renew(n int) {
	q.issued, q.vacancies = n, q.vacancies[:0]
	q.blocks, q.numbers, q.tree.keys = q.blocks[:0], q.numbers[:0], q.tree.keys[:0]
	q.members, q.dirty = 0, q.dirty[:0]
	q.period++ // which voids every mark
	q.grow(n/blockSize + 1)
}

// collectNumbers builds the set of submission numbers, unless it is there.
func (q *Queue) collectNumbers() error {
	if q.taken.built() {
		return nil
	}
	q.taken.build()
	for i, n := range q.numbers[:q.issued] {
		if b, _ := q.find(i); b != nil && !q.taken.add(q.numbers, n, i) {
			return fmt.Errorf("application %d: %w", i, errRepeated(n))
		}
	}
	return nil
}

func errRepeated(n number) error {
	return fmt.Errorf("%w: submission number (%d, %d)", ErrDuplicateApp, n.cluster, n.seq)
}

// Register makes one more application known, but not yet a member, and returns
// its index: the last that [Queue.Unregister] freed, or else the next. It refuses
// what [Queue.Load] does. Like append, it allocates when it runs out of room.
func (q *Queue) Register(app App) (int, error) {
	i, freed := q.issued, len(q.vacancies)
	if freed > 0 {
		i = int(q.vacancies[freed-1])
	}
	switch {
	case i == kernels.MaxItems:
		return -1, errTooManyApps
	case i == len(q.numbers):
		q.grow(max(2*len(q.blocks), 1))
	}
	if err := cmp.Or(app.Check(), q.collectNumbers()); err != nil {
		return -1, err
	}
	if !q.taken.add(q.numbers, app.submission().number(), i) {
		return -1, errRepeated(app.submission().number())
	}
	b := &q.blocks[i/blockSize]
	b.store(uint(i), app.memory(), app.Start)
	b.shares[i%blockSize], q.numbers[i] = absent, app.submission().number()
	q.issued, q.vacancies = max(q.issued, i+1), q.vacancies[:max(freed-1, 0)]
	return i, nil
}

// Unregister removes application i if it is a member, and frees its index and
// its submission number.
func (q *Queue) Unregister(i int) error {
	if err := q.Remove(i); err != nil {
		return err
	}
	if q.taken.built() {
		q.taken.remove(q.numbers, i)
	}
	q.blocks[i/blockSize].shares[i%blockSize] = vacant
	q.vacancies.push(uint32(i))
	return nil
}

// grow makes room for n blocks, so that no other method need allocate.
func (q *Queue) grow(n int) {
	old := len(q.blocks)
	q.period = max(q.period, 1)
	q.blocks, q.numbers = extended(q.blocks, n), extended(q.numbers, n*blockSize)
	for i := old; i < n; i++ {
		q.blocks[i].membership = noMembers
	}
	q.minSlots = extended(q.minSlots[:old], n)
	q.dirty = slices.Grow(q.dirty, n-len(q.dirty))
	q.vacancies = slices.Grow(q.vacancies, n*blockSize-len(q.vacancies))
	q.taken.reserve(n * blockSize)
	q.tree.grow(n, q.compareMinima)
}

// extended lengthens s to n, with whatever its memory holds.
func extended[T any](s []T, n int) []T { return slices.Grow(s, n-len(s))[:n] }

// knowsAll reports whether each index has an application. Unless one has been
// freed, that takes no look at the blocks.
func (q *Queue) knowsAll(indices []int) bool {
	for _, i := range indices {
		if uint(i) >= uint(q.issued) || len(q.vacancies) > 0 && q.blocks[i/blockSize].shares[i%blockSize] == vacant {
			return false
		}
	}
	return true
}

// find returns the place of application i, or nil if there is none.
func (q *Queue) find(i int) (b *block, slot uint) {
	if uint(i) >= uint(q.issued) {
		return nil, 0
	}
	if b, slot = &q.blocks[uint(i)/blockSize], uint(i)%blockSize; b.shares[slot] == vacant {
		return nil, 0
	}
	return b, slot
}
