package kube

import (
	"fmt"
	"math"

	"github.com/schedkern/schedkern/kernels"
)

// A Candidate is what preemption would do to one node. The zero Candidate has
// no victims, and is never picked.
type Candidate struct {
	violations int64
	victims    []rank
}

// NewCandidate returns the candidate that evicts victims, of which there must be
// at least one, in order of falling priority. Violations is how many of them a
// disruption budget protects.
func NewCandidate(violations int64, victims []Importance) (Candidate, error) {
	if err := checkItems(len(victims), "victims"); err != nil {
		return Candidate{}, err
	}
	if violations < 0 || len(victims) == 0 {
		return Candidate{}, fmt.Errorf("%w: %d violations among %d victims", kernels.ErrOutOfRange, violations, len(victims))
	}
	c := Candidate{violations, make([]rank, len(victims))}
	for i, victim := range victims {
		if i > 0 && victim.Priority > victims[i-1].Priority {
			return Candidate{}, fmt.Errorf("%w: victim %d has a higher priority than the one before it", kernels.ErrOutOfRange, i)
		}
		c.victims[i] = victim.rank()
	}
	return c, nil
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
	best, least := -1, highestCost
	for i := range candidates {
		if c := &candidates[i]; least.lowerTo(c.violations, c.victims) {
			best = i
		}
	}
	return best
}

// A cost is the keys by which nodes are compared.
type cost struct {
	violations  int64
	top         rank // of the most important victim
	prioritySum uint64
	victims     int
}

// highestCost is above that of any candidate, whose sum stays below 2⁵⁴.
var highestCost = cost{violations: math.MaxInt64, prioritySum: math.MaxUint64}

// lowerTo sets c to the cost of some victims if that is lower, and says whether
// it was. Without victims it is not.
func (c *cost) lowerTo(violations int64, victims []rank) bool {
	if len(victims) == 0 || violations > c.violations {
		return false
	}
	top := victims[0]
	tied := violations == c.violations
	if tied && top.depth() < c.top.depth() {
		return false
	}
	sum := uint64(len(victims)) * math.MaxUint32
	for _, victim := range victims {
		sum -= victim.depth()
		if victim.before(top) {
			top = victim
		}
	}
	if tied && top.depth() == c.top.depth() {
		switch {
		case sum != c.prioritySum:
			if sum > c.prioritySum {
				return false
			}
		case len(victims) != c.victims:
			if len(victims) > c.victims {
				return false
			}
		case !c.top.before(top):
			return false
		}
	}
	*c = cost{violations, top, sum, len(victims)}
	return true
}
