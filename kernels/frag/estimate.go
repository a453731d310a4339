package frag

import "math"

// estimate scores a pod that the subject admits, from the grid alone.
//
// A placement lowers the fragmentation by the pod's demand times the list's
// weight, less what typical pods could use before and cannot use after. That
// differs from the plain order's gain by less than a margin. The estimate takes
// the best placement with the margin added, and stands if that placement earns
// the same score with the margin taken off. Otherwise it is undecided.
func (g *grid) estimate(s *subject, p *Pod) Placement {
	n, row := s.node, g.row(s.site)
	gain := g.weight * float64(p.demand())
	if left := n.cpu - p.cpu; left < g.floors[s.site.rank] && n.total > 0 {
		if math.IsNaN(s.usable) {
			s.usable = g.usable(row, n)
		}
		row = g.row(site{s.site.kind, g.rank(left)})
		gain -= s.usable - g.usable(row, n)
	} else if p.count == 0 {
		return placed(neutralScore, -1) // the plain order would sum the same terms twice
	}

	var best candidate
	switch idles := int(n.idles); {
	case p.count == 0:
		best = g.candidate(gain, -1)
	case p.milli == Whole:
		best = g.candidate(gain-g.usableIdle(row, idles)+g.usableIdle(row, idles-p.count), n.firstIdle())
	default:
		best = g.bestShare(row, n, p.milli, gain)
	}
	if best.ceiling-2*g.margin < sigmoidStairs.steps[best.Score()] {
		return Placement{undecided}
	}
	return best.Placement
}

// bestShare returns the best candidate for milli thousandths of one GPU.
func (g *grid) bestShare(row []float64, n *Node, milli int, gain float64) (best candidate) {
	if idles := int(n.idles); idles > 0 {
		after := g.usableIdle(row, idles-1) + g.usablePart(row, Whole-milli)
		best = g.candidate(gain-g.usableIdle(row, idles)+after, n.firstIdle())
	}
	for _, p := range n.used() {
		free := p.free()
		if free < milli {
			break
		}
		if c := g.candidate(gain-g.usablePart(row, free)+g.usablePart(row, free-milli), p.gpu()); c.code > best.code {
			best = c
		}
	}
	return best
}

// A candidate is a placement with the highest score that it might earn.
type candidate struct {
	Placement
	ceiling int64 // its estimated gain plus the margin, in ticks
}

func (g *grid) candidate(gain float64, gpu int) candidate {
	ceiling := int64(gain*ticksPerUnit) + g.margin
	return candidate{placed(sigmoidStairs.score(ceiling), gpu), ceiling}
}

// marginFor returns, in ticks, how far an estimated gain can be from the plain
// order's. Either is a difference of two sums that are within the tolerance on
// the largest node. Rounding the gain and the step to ticks adds a tick each.
func marginFor(weight float64) int64 {
	const tolerance = 1e-12 * Whole * (lastGPU + 1)
	return int64(4*tolerance*max(weight, 1)*ticksPerUnit) + 4
}
