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
	at, saturated, share := int(h.jobs[job].node), false, 0.0
	holdings := h.holdingsOf(job)
	for k := range h.divisors {
		v := &h.vectors[k*len(h.nodes)+at]
		for lane, held := range holdings[4*k : min(4*k+4, len(holdings))] {
			v[lane&3] = float64(held.allocated)
			if (held.allocated >= held.request || h.exhausted>>((4*k+lane)&63)&1 != 0) && held.allocated > 0 && held.request > 0 {
				saturated = true
			}
		}
		share = greatestQuotient(share, v[0], v[1], v[2], v[3], &h.divisors[k])
	}
	h.nodes[at] = newNode(share, saturated)
}

// recomputeQueue sums a queue's children. The unsaturated ones are scaled down to
// the least share among them. The others count whole: one with share 0 holds only
// resources of total 0, on which no share depends.
func (h *Hierarchy) recomputeQueue(q *branch) {
	children := h.nodes[q.first:][:q.children]
	lowest := uint64(rankSaturated)
	for i := range children {
		lowest = min(lowest, children[i].rank)
	}
	least, share := math.Float64frombits(min(lowest, math.Float64bits(1))), 0.0
	for k := range h.divisors {
		vectors := h.vectors[k*len(h.nodes):]
		terms := vectors[q.first:][:len(children)]
		var a, b, c, d float64
		for i := range children {
			v, scale := &terms[i], 1.0
			if children[i].rank < rankEmpty {
				scale = least / children[i].share
			}
			a += float64(v[0] * scale)
			b += float64(v[1] * scale)
			c += float64(v[2] * scale)
			d += float64(v[3] * scale)
		}
		sum := &vectors[q.node]
		sum[0], sum[1], sum[2], sum[3] = a, b, c, d
		share = greatestQuotient(share, a, b, c, d, &h.divisors[k])
	}
	h.nodes[q.node] = newNode(share, lowest == rankSaturated)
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
