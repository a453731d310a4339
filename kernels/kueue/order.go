package kueue

import (
	"cmp"
	"math"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels/order"
)

// CompareScores returns -1 if a is served first, 1 if b is, and 0 on a tie. The
// first is admitted sooner and preempted later. It has the lower share or, of two
// infinite shares, the lower ratio.
//
// This is one step of Kueue's order of admission. Before it, Kueue by default puts
// first a workload that borrows none of the flavors that it requests.
func CompareScores(a, b Score) int { return cmp.Compare(a.key(), b.key()) }

// key orders as [CompareScores] does. Floats that are not negative order as their
// bits do, which leaves the sign bit to mark an infinite share.
func (s Score) key() uint64 {
	share := s.Share()
	if math.IsInf(share, 1) {
		return 1<<63 | math.Float64bits(s.Ratio)
	}
	return math.Float64bits(share)
}

// A Sorter orders scores, and keeps the memory for that. The zero value is ready
// to use.
type Sorter struct {
	keys  []uint64
	radix order.Sorter
}

// AppendOrder appends the indices of scores to dst in the order of
// [CompareScores]. Ties keep their order.
func (s *Sorter) AppendOrder(dst []int, scores []Score) []int {
	s.keys = scratch.Resized(s.keys, len(scores))
	for i := range scores {
		s.keys[i] = scores[i].key()
	}
	return s.radix.AppendSorted(dst, s.keys)
}
