package frag

import "math"

// estimate scores p on n from the grid alone, or is undecided.
//
// A placement gains the pod's demand times the list's weight, less what typical
// pods could use before and cannot use after. That differs from the plain order's
// gain by less than a margin. So the estimate takes the highest score that the
// margin allows and the first GPU that might earn it, and stands if that GPU
// earns it with the margin taken off.
func (g *grid) estimate(n *Node, r *row, p *Pod) Placement {
	if !n.Fits(p) || p.picky && !n.admits(p) {
		return n.refusal(p)
	}
	gain := g.weight * float64(p.milli*p.count)
	if left := n.cpu - p.cpu; left < r.floor && n.total > 0 {
		gain -= r.usable(n)
		r = g.rowOf(r.kind, left)
		gain += r.usable(n)
	} else if p.count == 0 {
		return placed(neutralScore, noGPU) // the plain order would sum the same terms twice
	}

	idle, second := noCandidate, noCandidate
	if idles := int(n.idles); p.count == 0 {
		idle = newCandidate(gain, noGPU)
	} else if p.count <= idles {
		idle = newCandidate(gain-r.idle[idles]+r.idle[idles-p.count]+r.part[Whole-p.milli], tag(n.firstIdle()))
	}
	best := idle
	if p.count == 1 {
		for _, part := range n.used() {
			if part.free() < p.milli {
				break
			}
			c := r.onPart(part, p.milli, gain)
			best, second = max(best, c), max(second, min(best, c))
		}
	}

	score := sigmoidStairs.score(best.gain() + g.margin)
	step := sigmoidStairs.steps[score]
	if second.gain() >= step-g.margin {
		best = r.firstReaching(step-g.margin, idle, n, p.milli, gain)
	}
	if best.gain() < step+g.margin {
		return Placement{undecided}
	}
	return placed(score, best.tag())
}

// firstReaching returns, of the GPUs on which a shared pod gains at least so many
// ticks, the one of lowest index.
func (r *row) firstReaching(least int64, idle candidate, n *Node, milli int, gain float64) candidate {
	first := noCandidate
	if idle.gain() >= least {
		first = idle
	}
	for _, part := range n.used() {
		if part.free() < milli {
			break
		}
		if c := r.onPart(part, milli, gain); c.gain() >= least && c.tag() >= first.tag() {
			first = c
		}
	}
	return first
}

// A candidate is an estimated gain in ticks, above a byte for the GPU's tag.
type candidate int64

const noCandidate candidate = math.MinInt64

func newCandidate(gain float64, tag int) candidate {
	return candidate(gain*ticksPerUnit)<<8 | candidate(tag)
}

func (r *row) onPart(p part, milli int, gain float64) candidate {
	return newCandidate(gain-r.part[p.free()]+r.part[p.free()-milli], p.tag())
}

func (c candidate) gain() int64 { return int64(c >> 8) }
func (c candidate) tag() int    { return int(uint8(c)) }

// marginFor returns, in ticks, how far an estimated gain can be from the plain
// order's. Either is a difference of two sums that are within the tolerance on
// the largest node. Rounding the gain and the step to ticks adds a tick each.
func marginFor(weight float64) int64 {
	const tolerance = 1e-12 * Whole * (lastGPU + 1)
	return int64(4*tolerance*max(weight, 1)*ticksPerUnit) + 4
}
