package storm

import (
	"math"
	"math/bits"
	"slices"
)

// An argmax finds the member of a tier with the highest score, and of equal ones
// the first. Only a near tie costs any division.
type argmax struct {
	best          int     // -1 until a member has been considered
	worse, better float64 // estimates below the one lose to the best so far, and those above the other win
	score         float64 // the best member's, if scored
	scored        bool
}

func newArgmax() argmax { return argmax{best: -1, worse: math.Inf(-1), better: math.Inf(-1)} }

// estimate returns the estimates of the first n rows, in scratch memory.
func (c *Cluster) estimate(rows *matrix, n int) []float64 {
	c.look(n)
	rows.weighInto(c.set, c.estimates[:n], c.scale.weights)
	return c.estimates[:n]
}

// skipWorse drops a word's first members for as long as their estimates show
// them to be worse than the best.
func (r *argmax) skipWorse(word uint64, estimates []float64) uint64 {
	for word != 0 && estimates[bits.TrailingZeros64(word)] < r.worse {
		word &= word - 1
	}
	return word
}

// consider makes a member the best if it scores higher. Its estimate is at least r.worse.
func (c *Cluster) consider(r *argmax, t *tier, member int, estimate float64) {
	if estimate > r.better {
		r.scored = false
	} else if !c.winsNearTie(r, t, member) {
		return
	}
	r.best, r.worse, r.better = member, estimate-nearTie, estimate+nearTie
}

func (c *Cluster) winsNearTie(r *argmax, t *tier, member int) bool {
	c.steps += stepsPerNearTie
	if slices.Equal(t.free.row(member), t.free.row(r.best)) {
		return member < r.best
	}
	if !r.scored {
		r.score, r.scored = c.scale.score(t.free.row(r.best)), true
	}
	score := c.scale.score(t.free.row(member))
	wins := score > r.score || score == r.score && member < r.best
	r.score = max(r.score, score)
	return wins
}
