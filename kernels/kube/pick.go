package kube

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/schedkern/schedkern/kernels"
)

// A Candidate is what preemption would do to one node. The zero Candidate has
// no victims, and is never picked.
type Candidate struct {
	violations uint64
	victims    int

	// Each victim's priority, plus 2³¹. The first few are padded with zeros, so
	// that summing them takes no branch on their number.
	first [4]uint64
	rest  []uint64

	highest []rank // the victims of the first one's priority
}

// reset leaves c without victims, and keeps its memory.
func (c *Candidate) reset(violations uint64) {
	*c = Candidate{violations: violations, rest: c.rest[:0], highest: c.highest[:0]}
}

func (c *Candidate) add(victim rank) {
	priority := math.MaxUint32 - victim.depth()
	if c.victims < len(c.first) {
		c.first[c.victims] = priority
	} else {
		c.rest = append(c.rest, priority)
	}
	c.victims++
	if priority == c.first[0] {
		c.highest = append(c.highest, victim)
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
	c := Candidate{violations: uint64(violations)}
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
	least := cost{violations: math.MaxUint64} // above any candidate's
	for i := range candidates {
		c := &candidates[i]
		sum := c.first[0] + c.first[1] + c.first[2] + c.first[3]
		if least.rulesOut(c, sum) || c.victims == 0 {
			continue
		}
		for _, priority := range c.rest {
			sum += priority
		}
		if c.violations == least.violations && c.first[0] == least.priority && !least.losesTie(sum, c) {
			continue
		}
		best, least.violations, least.priority = i, c.violations, c.first[0]
		least.prioritySum, least.victims, least.top = sum, c.victims, mostImportant(c.highest)
	}
	return best
}

// A cost is the five keys of the best candidate so far. Those of any other are
// computed only as far as it takes to rule it out.
type cost struct {
	violations  uint64
	priority    uint64
	prioritySum uint64
	victims     int
	top         rank
}

// rulesOut reports whether k is less than c by the first three keys, given a
// floor under the sum of c. They are compared as one long number, since branches
// on each would be mispredicted.
func (k *cost) rulesOut(c *Candidate, sum uint64) bool {
	_, borrow := bits.Sub64(k.prioritySum, sum, 0)
	_, borrow = bits.Sub64(k.priority, c.first[0], borrow)
	_, borrow = bits.Sub64(k.violations, c.violations, borrow)
	return borrow != 0
}

// losesTie compares with a candidate by the last three keys.
func (k *cost) losesTie(sum uint64, c *Candidate) bool {
	if sum != k.prioritySum {
		return sum < k.prioritySum
	}
	if c.victims != k.victims {
		return c.victims < k.victims
	}
	for _, victim := range c.highest {
		if !k.top.before(victim) {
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
