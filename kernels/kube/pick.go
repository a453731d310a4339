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
	priorities []uint32 // each victim's, plus 2³¹
	leaders    []rank   // the victims of the first one's priority
}

func (c *Candidate) add(victim rank) {
	c.priorities = append(c.priorities, math.MaxUint32-uint32(victim.depth()))
	if c.priorities[len(c.priorities)-1] == c.priorities[0] {
		c.leaders = append(c.leaders, victim)
	}
}

// NewCandidate returns the candidate that evicts victims, of which there must be
// at least one, in order of falling priority. Violations is how many of them a
// disruption budget protects. It refuses anything else with
// [kernels.ErrOutOfRange], and more than [kernels.MaxItems] victims with
// [kernels.ErrTooLarge].
func NewCandidate(violations int64, victims []Importance) (Candidate, error) {
	if err := checkItems(len(victims), "victims"); err != nil {
		return Candidate{}, err
	}
	if violations < 0 || len(victims) == 0 {
		return Candidate{}, fmt.Errorf("%w: %d violations among %d victims", kernels.ErrOutOfRange, violations, len(victims))
	}
	c := Candidate{violations: violations, priorities: make([]uint32, 0, len(victims))}
	for i, victim := range victims {
		if i > 0 && victim.Priority > victims[i-1].Priority {
			return Candidate{}, fmt.Errorf("%w: victim %d has a higher priority than the one before it", kernels.ErrOutOfRange, i)
		}
		c.add(victim.rank())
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
	best := -1
	least := cost{violations: math.MaxInt64, priority: math.MaxUint32, prioritySum: math.MaxUint64} // no sum reaches 2⁵⁴
	for i := range candidates {
		c := &candidates[i]
		if len(c.priorities) == 0 || c.violations > least.violations {
			continue
		}
		tied := c.violations == least.violations
		if tied && c.priorities[0] > least.priority {
			continue
		}
		var sum uint64
		for _, priority := range c.priorities {
			sum += uint64(priority)
		}
		if tied && c.priorities[0] == least.priority && !least.losesTie(sum, c) {
			continue
		}
		best, least.violations, least.priority = i, c.violations, c.priorities[0]
		least.prioritySum, least.victims, least.top = sum, len(c.priorities), mostImportant(c.leaders)
	}
	return best
}

// A cost is the five keys of the best candidate so far. Those of any other are
// computed only as far as it takes to rule it out.
type cost struct {
	violations  int64
	priority    uint32
	prioritySum uint64
	victims     int
	top         rank
}

// losesTie compares with a candidate by the last three keys.
func (k *cost) losesTie(sum uint64, c *Candidate) bool {
	if sum != k.prioritySum {
		return sum < k.prioritySum
	}
	if len(c.priorities) != k.victims {
		return len(c.priorities) < k.victims
	}
	for _, leader := range c.leaders {
		if !k.top.before(leader) {
			return false
		}
	}
	return true
}

func mostImportant(pods []rank) rank {
	top := pods[0]
	for i := 1; i < len(pods); i++ {
		if pods[i].before(top) {
			top = pods[i]
		}
	}
	return top
}
