package yunikorn

import (
	"fmt"
	"math"

	"github.com/schedkern/schedkern/kernels"
)

// MaxTieMoves limits how often, in one sort, a queue may move past another by
// the tie rule, which is quadratic in the number of tied queues. It is enough
// for 8,192 tied siblings in the worst order.
const MaxTieMoves = 1 << 25

var (
	errTooManyMoves    = fmt.Errorf("%w: tied queues need more than MaxTieMoves (%d) moves", kernels.ErrTooLarge, MaxTieMoves)
	errNegativePending = fmt.Errorf("%w: a pending amount is negative", kernels.ErrOutOfRange)
)

// A Queue is one of the siblings that wait to be served.
type Queue struct {
	Allocated  []int64
	Guaranteed Vector
	FairMax    Vector  // its own or inherited maximum
	Pending    []int64 // amounts of 0 or more
	Priority   int32
}

// Share returns the greatest fraction of a resource's base that the queue is
// allocated, or 0. The base is the guarantee if one is listed, even as 0, and
// otherwise the maximum. A resource without a base is passed over, and any use of
// a base of 0 or less counts as 1.
func (q *Queue) Share() float64 {
	var key int64
	r := 0
	// As a rule every base is above 0 and no guarantee is a listed 0. While that
	// holds, there is nothing to branch on.
	if q.Guaranteed.ListedZeros == 0 {
		allocated, guaranteed, fairMax := q.Allocated, q.Guaranteed.Amounts, q.FairMax.Amounts
		for n := min(len(allocated), len(guaranteed), len(fairMax)); r < n; r++ {
			base, fallback := guaranteed[r], fairMax[r]
			if base == 0 {
				base = fallback
			}
			if base <= 0 {
				break
			}
			key = max(key, shareKey(float64(allocated[r])/float64(base)))
		}
	}
	for ; r < len(q.Allocated); r++ {
		key = max(key, shareKey(q.term(r)))
	}
	return math.Float64frombits(uint64(key))
}

// term returns the part that resource r plays in the share; 0 for none.
func (q *Queue) term(r int) float64 {
	source := &q.Guaranteed
	if !source.lists(r) {
		source = &q.FairMax
	}
	switch {
	case q.Allocated[r] <= 0 || !source.lists(r):
		return 0
	case source.Amounts[r] <= 0:
		return 1
	}
	return float64(q.Allocated[r]) / float64(source.Amounts[r])
}

// AppendQueues appends the indices of queues to dst, in the order in which to
// serve them. The keys are [Queue.Share] and Priority. Queues that tie on both
// are taken in order, and each moves forward for as long as it outweighs its
// predecessor: has at least as much pending of every resource, and more of one.
//
// A negative pending amount is refused with [kernels.ErrOutOfRange], and input
// past [kernels.MaxItems] or [MaxTieMoves] with [kernels.ErrTooLarge]. Then dst
// is returned at its old length.
func (s *Sorter) AppendQueues(dst []int, policy Policy, queues []Queue) ([]int, error) {
	n := len(queues)
	if n > kernels.MaxItems {
		return dst, errTooManyItems
	}
	s.reserve(2, n)
	share, priority := s.column(0, n), s.column(1, n)
	var signs int64
	for i := range queues {
		q := &queues[i]
		share[i], priority[i] = uint64(shareKey(q.Share())), priorityKey(q.Priority)
		for _, amount := range q.Pending {
			signs |= amount
		}
	}
	if signs < 0 {
		return dst, errNegativePending
	}
	columns := [][]uint64{share, priority}
	if policy.PriorityFirst {
		columns[0], columns[1] = priority, share
	}
	budget := MaxTieMoves
	sorted := s.appendSorted(dst, columns, func(tied []int) { budget = arrangeByPending(tied, queues, budget) })
	if budget < 0 {
		return dst, errTooManyMoves
	}
	return sorted, nil
}

// arrangeByPending applies the tie rule and returns what is left of a budget of
// moves. It gives up once that is negative.
func arrangeByPending(tied []int, queues []Queue, budget int) int {
	for next := 1; next < len(tied) && budget >= 0; next++ {
		mover, at := tied[next], next
		for ; at > 0 && outweighs(queues[mover].Pending, queues[tied[at-1]].Pending); at-- {
			tied[at] = tied[at-1]
		}
		tied[at] = mover
		budget -= next - at
	}
	return budget
}

func outweighs(a, b []int64) bool {
	var excess int64 // amounts are not negative, so no difference overflows
	for r := range max(len(a), len(b)) {
		excess |= amountAt(a, r) - amountAt(b, r)
	}
	return excess > 0
}
