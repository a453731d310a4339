package volcano

import "math"

func (h *Hierarchy) recomputeAll() {
	for job := range h.jobs {
		h.recomputeJob(job)
	}
	for i := len(h.queues) - 1; i >= 0; i-- {
		if q := &h.queues[i]; q.children > 0 {
			h.recomputeQueue(q)
		}
	}
}

func (h *Hierarchy) recomputePath(job int) {
	h.recomputeJob(job)
	for i := h.jobs[job].queue; i >= 0; i = h.queues[i].parent {
		h.recomputeQueue(&h.queues[i])
	}
}

func (h *Hierarchy) recomputeJob(job int) {
	at, quads := int(h.jobs[job].node), len(h.divisors)
	vector := h.vectors[at*quads:][:quads]
	var n node
	for r, held := range h.holdingsOf(job) {
		vector[r>>2][r&3] = float64(held.allocated)
		if held.allocated > 0 && held.request > 0 && (held.allocated >= held.request || h.exhausted>>r&1 != 0) {
			n.saturated = true
		}
	}
	for k := range vector {
		v := &vector[k]
		n.share = greatestQuotient(n.share, v[0], v[1], v[2], v[3], &h.divisors[k])
	}
	h.nodes[at] = n
}

func (h *Hierarchy) recomputeQueue(q *branch) {
	scales := h.scales[:q.children]
	n := node{saturated: scaleToLeast(scales, h.nodes[q.first:][:q.children])}
	vectors, quads := h.vectors, len(h.divisors)
	for k := range quads {
		var a, b, c, d float64
		at := int(q.first)*quads + k
		for _, scale := range scales {
			v := &vectors[at]
			a += float64(v[0] * scale)
			b += float64(v[1] * scale)
			c += float64(v[2] * scale)
			d += float64(v[3] * scale)
			at += quads
		}
		sum := &vectors[int(q.node)*quads+k]
		sum[0], sum[1], sum[2], sum[3] = a, b, c, d
		n.share = greatestQuotient(n.share, a, b, c, d, &h.divisors[k])
	}
	h.nodes[q.node] = n
}

// scaleToLeast finds the factor by which each child counts in its parent, and
// reports whether all are saturated. Unsaturated children are scaled down to the
// least share among them. The others count whole: one with share 0 holds only
// resources of total 0, which no share depends on.
func scaleToLeast(scales []float64, children []node) (saturated bool) {
	saturated = true
	// Floats above 0 order as their bits do, and less 1 the bits of 0 are the greatest.
	leastBits := math.Float64bits(1) - 1
	for _, child := range children {
		if !child.saturated {
			saturated = false
			leastBits = min(leastBits, math.Float64bits(child.share)-1)
		}
	}
	least := math.Float64frombits(leastBits + 1)
	scales = scales[:len(children)]
	for i, child := range children {
		scale := 1.0
		if !child.saturated && child.share > 0 {
			scale = least / child.share
		}
		scales[i] = scale
	}
	return saturated
}

// greatestQuotient returns the greatest of share and the four amounts over their
// divisors. None is negative or NaN, so they order as their bits do, and the
// integer max is several times shorter than the built-in one for floats.
func greatestQuotient(share, a, b, c, d float64, divisors *quad) float64 {
	return math.Float64frombits(max(
		math.Float64bits(share),
		math.Float64bits(a/divisors[0]), math.Float64bits(b/divisors[1]),
		math.Float64bits(c/divisors[2]), math.Float64bits(d/divisors[3]),
	))
}
