package kube

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"github.com/schedkern/schedkern/kernels"
)

// A Candidate is what preemption would do to one node, reduced to the keys that
// [PickNode] compares. The zero Candidate has no victims, and is never picked.
type Candidate struct {
	violations  uint64
	prioritySum uint64 // of each victim's priority + 2³¹
	victims     int
	top         rank // of the most important victim
}

// NewCandidate returns the candidate that evicts victims, of which there must be
// at least one, in order of falling priority. Violations is how many of them a
// disruption budget protects. It keeps nothing of victims, and does not allocate.
//
// It refuses anything else with [kernels.ErrOutOfRange], and more than
// [kernels.MaxItems] victims with [kernels.ErrTooLarge].
func NewCandidate(violations int64, victims []Importance) (Candidate, error) {
	sum, valid := prioritySum(victims)
	if !valid || violations < 0 {
		return Candidate{}, errCandidate(violations, victims)
	}
	return Candidate{uint64(violations), sum, len(victims), mostImportant(victims)}, nil
}

// prioritySum also reports whether a candidate may have these victims.
func prioritySum(victims []Importance) (sum uint64, valid bool) {
	above, falls := int64(math.MaxInt32), int64(0)
	for i := range victims {
		priority := int64(victims[i].Priority)
		sum, falls, above = sum+uint64(priority), falls|(above-priority), priority
	}
	return sum + uint64(len(victims))<<31, falls >= 0 && uint(len(victims)-1) < kernels.MaxItems
}

func mostImportant(victims []Importance) rank {
	top := victims[0].rank()
	for i := 1; i < len(victims) && victims[i].Priority == victims[0].Priority; i++ {
		if r := victims[i].rank(); r.before(top) {
			top = r
		}
	}
	return top
}

func errCandidate(violations int64, victims []Importance) error {
	err := fmt.Errorf("%w: %d violations among %d victims", kernels.ErrOutOfRange, violations, len(victims))
	for i := len(victims) - 1; i > 0; i-- {
		if victims[i].Priority > victims[i-1].Priority {
			err = fmt.Errorf("%w: victim %d has a higher priority than the one before it", kernels.ErrOutOfRange, i)
		}
	}
	return cmp.Or(checkItems(len(victims), "victims"), err)
}

// PickNode returns the index of the candidate that costs least, or -1 if there
// is none. The first of these that tells two candidates apart decides:
//
//  1. fewer violations;
//  2. a lower priority of the first victim;
//  3. a smaller sum of priority + 2³¹ over the victims;
//  4. fewer victims;
//  5. a later start of the most important victim;
//  6. a lower index.
func PickNode(candidates []Candidate) int {
	node, best := -1, Candidate{}
	for i := range candidates {
		if candidates[i].beats(&best) {
			node, best = i, candidates[i]
		}
	}
	return node
}

// PickNodeFunc is [PickNode] on the candidates that [NewCandidate] would make of
// what candidate returns. It is called once for each index, in order, and may
// return the same buffer each time. This takes no memory, and is faster, since it
// reads a victim's start only where the other keys do not rule the node out.
//
// It refuses what NewCandidate does, and more than [kernels.MaxNodes] candidates
// with [kernels.ErrTooLarge]. The index is then -1.
func PickNodeFunc(candidates int, candidate func(i int) (violations int64, victims []Importance, err error)) (int, error) {
	if candidates > kernels.MaxNodes {
		return -1, errTooManyNodes
	}
	if err := checkItems(candidates, "candidates"); err != nil {
		return -1, err
	}
	node, best := -1, Candidate{}
	for i := range candidates {
		violations, victims, err := candidate(i)
		if err != nil {
			return -1, fmt.Errorf("candidate %d: %w", i, err)
		}
		sum, valid := prioritySum(victims)
		if !valid || violations < 0 {
			return -1, fmt.Errorf("candidate %d: %w", i, errCandidate(violations, victims))
		}
		if node >= 0 && best.rulesOut(uint64(violations), depthOf(victims[0].Priority), sum) {
			continue
		}
		if c := (Candidate{uint64(violations), sum, len(victims), mostImportant(victims)}); c.beats(&best) {
			node, best = i, c
		}
	}
	return node, nil
}

// rulesOut reports whether c costs less than another candidate by the first three
// keys. They are compared as one long number, since branches on each would be
// mispredicted.
func (c *Candidate) rulesOut(violations, depth, prioritySum uint64) bool {
	_, borrow := bits.Sub64(c.prioritySum, prioritySum, 0)
	_, borrow = bits.Sub64(depth, c.top.depth(), borrow)
	_, borrow = bits.Sub64(c.violations, violations, borrow)
	return borrow != 0
}

// beats reports whether c is picked over a candidate that is listed before it.
func (c *Candidate) beats(other *Candidate) bool {
	switch {
	case c.victims == 0 || other.victims == 0:
		return c.victims > 0
	case other.rulesOut(c.violations, c.top.depth(), c.prioritySum):
		return false
	case c.rulesOut(other.violations, other.top.depth(), other.prioritySum):
		return true
	case c.victims != other.victims:
		return c.victims < other.victims
	}
	return other.top.before(c.top)
}
