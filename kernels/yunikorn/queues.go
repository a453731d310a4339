package yunikorn

import (
	"fmt"
	"math"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
)

// MaxTieMoves limits how often, in one sort, a queue may move past another by
// the tie rule, which is quadratic in the number of tied queues. It is enough
// for 5,793 tied siblings in the worst order.
const MaxTieMoves = 1 << 24

var errTooManyMoves = fmt.Errorf("%w: tied queues need more than MaxTieMoves (%d) moves", kernels.ErrTooLarge, MaxTieMoves)

// A Queue is one of the siblings that wait to be served.
type Queue struct {
	Allocated Vector
	Quota     Quota
	Pending   []int64 // by column, and 0 past the end
	Priority  int32
}

// Check refuses a negative pending amount with [kernels.ErrOutOfRange].
func (q *Queue) Check() error {
	for _, amount := range q.Pending {
		if amount < 0 {
			return fmt.Errorf("%w: a pending amount (%d) is negative", kernels.ErrOutOfRange, amount)
		}
	}
	return nil
}

// AppendQueueOrder appends the indices of queues to dst, in the order in which to
// serve them. The keys are [Quota.Share] and Priority. Queues that tie on both
// are taken in order, and each moves forward for as long as it outweighs its
// predecessor: has at least as much pending of every resource, and more of one.
// That is only a partial order, so, as in YuniKorn, a queue can stay behind one that
// it outweighs. The step is meaningful only for queues that pass [Queue.Check].
//
// Input past [kernels.MaxItems] or [MaxTieMoves] is refused with
// [kernels.ErrTooLarge], and dst is returned at its old length.
func (s *Sorter) AppendQueueOrder(dst []int, policy Policy, queues []Queue) ([]int, error) {
	if err := checkCount(len(queues)); err != nil {
		return dst, err
	}
	s.keys = scratch.Resized(s.keys, len(queues))
	for i := range queues {
		q := &queues[i]
		s.keys[i] = math.Float64bits(q.Quota.Share(&q.Allocated))
	}
	return s.appendQueueOrder(dst, policy, queues, s.keys)
}

// appendQueueOrder takes the shares as keys.
func (s *Sorter) appendQueueOrder(dst []int, policy Policy, queues []Queue, keys []uint64) ([]int, error) {
	s.priorities = scratch.Resized(s.priorities, len(queues))
	priorities := s.priorities[:len(queues)]
	for i := range queues {
		priorities[i] = priorityKey(queues[i].Priority)
	}
	grown := s.radix.AppendSorted(dst, keys)
	sorted, budget := grown[len(dst):], MaxTieMoves
	for run, rest := nextTie(sorted, keys); run != nil; run, rest = nextTie(rest, keys) {
		if len(run) >= longTie {
			s.radix.Sort(run, priorities)
		}
		if budget = arrangeTied(run, queues, budget); budget < 0 {
			return dst, errTooManyMoves
		}
	}
	if policy.PriorityFirst {
		s.radix.Sort(sorted, priorities)
	}
	return grown, nil
}

// arrangeTied orders queues of equal share by priority and then by the tie rule.
// It returns what is left of a budget of moves, and gives up once that is negative.
func arrangeTied(tied []int, queues []Queue, budget int) int {
	for next := 1; next < len(tied) && budget >= 0; next++ {
		mover, at := &queues[tied[next]], next
		for ; at > 0; at-- {
			ahead := &queues[tied[at-1]]
			if mover.Priority == ahead.Priority && outweighs(mover.Pending, ahead.Pending) {
				budget--
			} else if mover.Priority <= ahead.Priority {
				break
			}
			tied[at], tied[at-1] = tied[at-1], tied[at]
		}
	}
	return budget
}

func outweighs(a, b []int64) bool {
	common := min(len(a), len(b))
	excess := bitsOf(a[common:]) | -bitsOf(b[common:])
	for r, amount := range a[:common] {
		excess |= amount - b[r] // amounts are not negative, so no difference overflows
	}
	return excess > 0
}

// bitsOf is above 0 if any of the amounts is.
func bitsOf(amounts []int64) (bits int64) {
	for _, amount := range amounts {
		bits |= amount
	}
	return bits
}

// nextTie returns the first run of two or more equal keys in sorted, or nil if
// there is none, and what follows it.
func nextTie(sorted []int, keys []uint64) (run, rest []int) {
	for start := 0; start+1 < len(sorted); start++ {
		if key := keys[sorted[start]]; key == keys[sorted[start+1]] {
			end := start + 2
			for end < len(sorted) && keys[sorted[end]] == key {
				end++
			}
			return sorted[start:end], sorted[end:]
		}
	}
	return nil, nil
}
