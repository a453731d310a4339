package frag

import "math"

// estimate scores a pod that n admits, from n's row alone, or is undecided.
//
// The grid gives what a placement gains, the fall in fragmentation, to within a
// margin of the plain order. A score stands if all gains within the margin earn it.
// Mostly only the best candidate needs one, since the runner-up is a step below.
func (g *grid) estimate(n *Node, r *row, p *Pod) Placement {
	after, byCPU := r, 0.0
	if left := n.cpu - p.cpu; left < r.floor && n.total > 0 { // with no GPU free, all rows are alike
		after = g.rowOf(r.kind, left)
		byCPU = r.onCPU(n, after)
	}
	if p.count == 0 {
		if after == r {
			return placed(neutralScore, noGPU) // the plain order would sum the same terms twice
		}
		return g.decide(candidateOf(byCPU, noGPU))
	}
	if after.part != nil {
		best, second := after.bestTwo(n, p, byCPU)
		score := scoreBelow(best + g.candidateMargin)
		if step := candidateSteps[score]; best >= step+g.candidateMargin && second < step-g.candidateMargin {
			return placed(score, best.tag())
		}
	}
	return g.estimateEach(n, after, p, byCPU)
}

// bestTwo returns the best two candidates, in a row that is multiplied out.
func (r *row) bestTwo(n *Node, p *Pod, byCPU float64) (best, second candidate) {
	cells, milli := r.part, p.milli
	best, second = impossible, impossible
	if left := int(n.idles) - p.count; left >= 0 {
		best = candidateOf(byCPU+(r.idle[n.idles]-r.idle[left]-cells[Whole-milli]), tag(n.firstIdle()))
	}
	for _, part := range &n.parts {
		free := part.free()
		if free < milli {
			break
		}
		c := candidateOf(byCPU+(cells[free]-cells[(free-milli)&(len(cells)-1)]), part.tag())
		second = max(second, min(c, best))
		best = max(best, c)
	}
	return best, second
}

// estimateEach scores every candidate.
func (g *grid) estimateEach(n *Node, r *row, p *Pod, byCPU float64) Placement {
	var best uint32 // without its sign, undecided is the greatest code
	if p.count <= int(n.idles) {
		best = uint32(g.decide(candidateOf(byCPU+r.onIdle(n, p), tag(n.firstIdle()))).code)
	}
	for _, part := range n.used() {
		if part.free() < p.milli {
			break
		}
		gain := byCPU + (r.ofPart(part.free()) - r.ofPart(part.free()-p.milli))
		best = max(best, uint32(g.decide(candidateOf(gain, part.tag())).code))
	}
	return Placement{int32(best)}
}

// decide scores one candidate.
func (g *grid) decide(c candidate) Placement {
	score := scoreBelow(c + g.candidateMargin)
	if c < candidateSteps[score]+g.candidateMargin {
		return Placement{undecided}
	}
	return placed(score, c.tag())
}

// onCPU returns what n gains, which is never more than 0, by the move from r to a lower row.
func (r *row) onCPU(n *Node, after *row) float64 {
	if r.part == after.part && r.part != nil {
		return r.idle[n.idles] - after.idle[n.idles]
	}
	return r.fragmentation(n) - after.fragmentation(n)
}

// onIdle returns what p gains on n's idle GPUs, which must be enough, once the CPU is taken.
func (r *row) onIdle(n *Node, p *Pod) float64 {
	return r.idle[n.idles] - r.idle[int(n.idles)-p.count] - r.ofPart(Whole-p.milli)
}

// marginFor returns how far an estimated gain can be from the plain order's.
// Either is a difference of two sums that are within the tolerance on the largest
// node, or on a longer list in proportion. The table of steps has an error of its
// own, and so has a candidate.
func marginFor(weight float64, entries int) float64 {
	const tolerance = 1e-12 * Whole * (lastGPU + 1)
	return float64(4*tolerance*max(weight, 1)*max(float64(entries)/maxMeasured, 1)) + stepError + 4*candidateUnit
}

// A candidate is a choice of GPUs: its gain in fixed point, above the tag of its
// first GPU. Integers compare without a branch, which would be mispredicted.
type candidate int64

const (
	candidateUnit  = 0x1p-20 // what a gain is rounded to
	candidateShift = 13
	candidatePoint = 20 + candidateShift

	impossible candidate = math.MinInt64
)

// candidateOf takes a gain within ±2³⁰. Adding 1.5·2³² leaves it, rounded, in the
// low bits of the sum.
func candidateOf(gain float64, tag int) candidate {
	return candidate(math.Float64bits(gain+0x1.8p32)<<candidateShift) | candidate(tag)
}

func (c candidate) tag() int { return int(uint8(c)) }
