package kube

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// A Candidate is what preemption would do to one node. The zero Candidate has
// no victims, and is never picked.
type Candidate struct {
	violations int64
	victims    []Importance
}

// NewCandidate returns the candidate that evicts victims, of which there must be
// at least one, in order of falling priority. Violations is how many of them a
// disruption budget protects. It copies the victims, which [PickNodeFunc] does not.
//
// It refuses anything else with [kernels.ErrOutOfRange], and more than
// [kernels.MaxItems] victims with [kernels.ErrTooLarge].
func NewCandidate(violations int64, victims []Importance) (Candidate, error) {
	if _, faults := sumPriorities(victims); faults|violations < 0 {
		return Candidate{}, errCandidate(violations, victims)
	}
	return Candidate{violations, slices.Clone(victims)}, nil
}

// sumPriorities returns the third key. Faults is negative unless a candidate may have
// these victims.
func sumPriorities(victims []Importance) (sum uint64, faults int64) {
	n, above := int64(len(victims)), int64(math.MaxInt32)
	sum, faults = uint64(n)<<31, (n-1)|(kernels.MaxItems-n)
	for _, victim := range victims {
		priority := int64(victim.Priority)
		sum, faults, above = sum+uint64(priority), faults|(above-priority), priority
	}
	return sum, faults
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
// is none. The first of these keys that tells two candidates apart decides:
//
//  1. fewer violations;
//  2. a lower priority of the first victim;
//  3. a smaller sum of priority + 2³¹ over the victims;
//  4. fewer victims;
//  5. a later start of the most important victim;
//  6. a lower index.
//
// A candidate's keys are computed only as far as it takes to rule it out.
func PickNode(candidates []Candidate) int {
	node, least := -1, noCost
	for i, c := range candidates {
		n := len(c.victims)
		// The last victim has the lowest priority, which puts a floor under the sum.
		if n == 0 || least.rulesOut(c.violations, c.victims[0].Priority, uint64(n)*unsigned(c.victims[n-1].Priority)) {
			continue
		}
		if sum, _ := sumPriorities(c.victims); !least.winsTie(c.violations, sum, c.victims) && least.lower(c.violations, sum, c.victims) {
			node = i
		}
	}
	return node
}

// PickNodeFunc is [PickNode] on the candidates that [NewCandidate] would make of
// what candidate returns, but it copies nothing and does not allocate. The function
// is called once for each index, in order, and may return the same buffer each time.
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
	node, least := -1, noCost
	for i := range candidates {
		violations, victims, err := candidate(i)
		sum, faults := sumPriorities(victims)
		if err != nil || faults|violations < 0 {
			return -1, fmt.Errorf("candidate %d: %w", i, cmp.Or(err, errCandidate(violations, victims)))
		}
		if !least.rulesOut(violations, victims[0].Priority, sum) && !least.winsTie(violations, sum, victims) && least.lower(violations, sum, victims) {
			node = i
		}
	}
	return node, nil
}

// A cost is the five keys of the best candidate so far.
type cost struct {
	violations  uint64
	prioritySum uint64
	victims     int
	top         Importance // the most important victim
}

// noCost is above any candidate's.
var noCost = cost{violations: math.MaxUint64}

// rulesOut reports whether k is less than a candidate by the first three keys. They
// are compared as one long number, since branches on each would be mispredicted.
func (k *cost) rulesOut(violations int64, priority int32, prioritySum uint64) bool {
	_, borrow := bits.Sub64(k.prioritySum, prioritySum, 0)
	_, borrow = bits.Sub64(unsigned(k.top.Priority), unsigned(priority), borrow)
	_, borrow = bits.Sub64(k.violations, uint64(violations), borrow)
	return borrow != 0
}

// winsTie reports whether k equals a candidate in four keys, and beats the start of its
// first victim. That spares most tied candidates the search for their earliest one.
func (k *cost) winsTie(violations int64, prioritySum uint64, victims []Importance) bool {
	return prioritySum == k.prioritySum && len(victims) == k.victims && uint64(violations) == k.violations &&
		victims[0].Priority == k.top.Priority && !k.top.startsBefore(victims[0])
}

// lower sets k to the cost of a candidate, if that is less.
func (k *cost) lower(violations int64, prioritySum uint64, victims []Importance) (less bool) {
	top := victims[0]
	for i := 1; i < len(victims) && victims[i].Priority == top.Priority; i++ {
		if victims[i].startsBefore(top) {
			top = victims[i]
		}
	}
	switch {
	case uint64(violations) != k.violations:
		less = uint64(violations) < k.violations
	case top.Priority != k.top.Priority:
		less = top.Priority < k.top.Priority
	case prioritySum != k.prioritySum:
		less = prioritySum < k.prioritySum
	case len(victims) != k.victims:
		less = len(victims) < k.victims
	default:
		less = k.top.startsBefore(top)
	}
	if less {
		k.violations, k.prioritySum, k.victims, k.top = uint64(violations), prioritySum, len(victims), top
	}
	return less
}
