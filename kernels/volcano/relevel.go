package volcano

// overcommitted reports whether the queues deserve more of column r than there
// is, beyond rounding, although their guarantees fit.
func (d *Divider) overcommitted(deserved []float64, r int) bool {
	p := &d.pools[r]
	sum := 0.0
	for cell := r; cell < len(deserved); cell += len(d.pools) {
		sum += deserved[cell]
	}
	rounding := max(negligible, float64(float64(len(d.queues))*p.total*0x1p-50))
	return p.guaranteed <= p.total && sum > p.total+rounding
}

// relevel divides column r afresh, at the one level per unit of weight at which
// the entitlements, each held within its bounds, sum to the total.
//
// It is Bitran and Hax's variable fixing. Try the level that ignores the bounds.
// If the bounds then raise the sum, the true level is lower, so the queues below
// their guarantee stay there for good; if they lower it, the queues above their
// ceiling do. Repeat with the others. All sums but one product are of whole
// numbers, so the error is a few units in the total's last place, however many
// queues there are.
func (d *Divider) relevel(deserved []float64, claims []Claim, r int) {
	p := &d.pools[r]
	free, rest, weights := d.spare[:0], p.total, 0.0
	for i := range claims {
		if c := &claims[i]; !c.Idle {
			_, ceiling := p.bounds(c, r)
			free = append(free, stake{ceiling, int32(i), int32(i*len(d.pools) + r)})
			weights += float64(c.Weight)
		}
	}
	for weights > 0 {
		level := rest / weights
		var bounded, slope float64
		for _, s := range free {
			c := &claims[s.queue]
			offer := float64(level * float64(c.Weight))
			deserved[s.cell] = clamp(offer, float64(amountAt(c.Guarantee, r)), s.ceiling)
			if deserved[s.cell] == offer {
				slope += float64(c.Weight)
			} else {
				bounded += deserved[s.cell]
			}
		}
		excess := bounded + float64(level*slope) - rest

		kept := free[:0]
		for _, s := range free {
			weight := float64(claims[s.queue].Weight)
			if raised := deserved[s.cell] - float64(level*weight); raised*excess > 0 {
				rest -= deserved[s.cell]
				weights -= weight
			} else {
				kept = append(kept, s)
			}
		}
		if len(kept) == len(free) {
			return
		}
		free = kept
	}
}
