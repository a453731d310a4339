package frag

// impossible is the gain of a placement that does not exist.
const impossible = -1e30

// estimate scores a pod that n admits, from n's row alone, or is undecided.
//
// The grid gives what a placement gains, the fall in fragmentation, to within a
// margin of the plain order. So the estimate takes the highest score that the
// margin allows and the first GPU that might earn it, and stands if that GPU
// earns it with the margin taken off.
func (g *grid) estimate(n *Node, r *row, p *Pod) Placement {
	byCPU := 0.0
	if left := n.cpu - p.cpu; left < r.floor && n.total > 0 {
		byCPU = r.fragmentation(n)
		r = g.rowOf(r.kind, left)
		byCPU -= r.fragmentation(n)
	} else if p.count == 0 {
		return placed(neutralScore, noGPU) // the plain order would sum the same terms twice
	}

	idle := r.onIdle(n, p)
	best, second := idle, float64(impossible)
	if p.count == 1 {
		best, second = r.bestTwo(idle, n.used(), p.milli)
	}
	score, step := stepBelow(best.gain, byCPU+g.margin)
	step -= byCPU
	if second >= step-g.margin {
		best = r.firstReaching(step-g.margin, idle, n.used(), p.milli)
	}
	if best.gain < step+g.margin {
		return Placement{undecided}
	}
	return placed(score, best.tag)
}

// A candidate is a choice of GPUs, and what it gains once the CPU is taken.
type candidate struct {
	gain float64
	tag  int
}

// onIdle is the candidate that takes idle GPUs, or none.
func (r *row) onIdle(n *Node, p *Pod) candidate {
	if p.count == 0 {
		return candidate{0, noGPU}
	}
	if p.count > int(n.idles) {
		return candidate{gain: impossible}
	}
	return candidate{r.idle[n.idles] - r.idle[int(n.idles)-p.count] - r.part[Whole-p.milli], tag(n.firstIdle())}
}

// bestTwo returns the best of a given candidate and those that take milli from
// one of parts, and the gain of the runner-up.
func (r *row) bestTwo(best candidate, parts []part, milli int) (_ candidate, second float64) {
	second = impossible
	for _, p := range parts {
		free := int(p) >> tagBits
		if free < milli {
			break
		}
		if gain := r.part[free] - r.part[free-milli]; gain > best.gain {
			best, second = candidate{gain, int(p) & lastGPU}, best.gain
		} else if gain > second {
			second = gain
		}
	}
	return best, second
}

// firstReaching returns, of the same candidates, the one of lowest index that
// gains at least so much.
func (r *row) firstReaching(least float64, first candidate, parts []part, milli int) candidate {
	if first.gain < least {
		first.tag = -1
	}
	for _, p := range parts {
		if p.free() < milli {
			break
		}
		if gain := r.part[p.free()] - r.part[p.free()-milli]; gain >= least && p.tag() > first.tag {
			first = candidate{gain, p.tag()}
		}
	}
	return first
}

// marginFor returns how far an estimated gain can be from the plain order's.
// Either is a difference of two sums that are within the tolerance on the largest
// node, and the table of steps has an error of its own.
func marginFor(weight float64) float64 {
	const tolerance = 1e-12 * Whole * (lastGPU + 1)
	return float64(4*tolerance*max(weight, 1)) + stepError
}
