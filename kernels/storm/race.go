package storm

import (
	"math"
	"math/bits"
)

// A race finds the member of a tier with the highest score, and of equal ones
// the first. Only a close call costs any division.
type race struct {
	leader        int     // -1 until a member has entered
	beaten, ahead float64 // estimates below the one lose to the leader, and those above the other win
	score         float64 // the leader's, if scored
	scored        bool
}

func newRace() race { return race{leader: -1, beaten: math.Inf(-1), ahead: math.Inf(-1)} }

// estimate returns the estimates of the first n rows, in scratch memory.
func (c *Cluster) estimate(rows *matrix, n int) []float64 {
	c.look(n)
	rows.weighInto(c.set, c.estimates[:n], c.scale.weights)
	return c.estimates[:n]
}

// skipBeaten drops a word's first members for as long as their estimates are beaten.
func (r *race) skipBeaten(word uint64, estimates []float64) uint64 {
	for word != 0 && estimates[bits.TrailingZeros64(word)] < r.beaten {
		word &= word - 1
	}
	return word
}

// enter lets a member whose estimate is not beaten challenge the leader.
func (c *Cluster) enter(r *race, t *tier, member int, estimate float64) {
	if estimate > r.ahead {
		r.scored = false
	} else if !c.winsCloseCall(r, t, member) {
		return
	}
	r.leader, r.beaten, r.ahead = member, estimate-closeCall, estimate+closeCall
}

func (c *Cluster) winsCloseCall(r *race, t *tier, member int) bool {
	c.steps += stepsPerCloseCall
	if !r.scored {
		r.score, r.scored = c.scale.score(t.free.row(r.leader)), true
	}
	score := c.scale.score(t.free.row(member))
	wins := score > r.score || score == r.score && member < r.leader
	r.score = max(r.score, score)
	return wins
}
