package volcano

import "github.com/schedkern/schedkern/kernels/volcano/internal/volcanoasm"

// overcommitted reports whether entitlements that add up to sum are more than
// there is, beyond rounding, although the guarantees fit.
func (p pool) overcommitted(sum float64, queues int) bool {
	rounding := max(negligible, float64(float64(queues)*p.total*0x1p-50))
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
func (d *Divider) relevel(r int) {
	lane := r & 3
	free, rest := d.openAll(), d.pools[r].total
	for weights := d.weightOf(free); weights > 0; weights = d.weightOf(free) {
		level := rest / weights
		var bounded, slope float64
		for _, i := range free {
			s, weight := d.entitlement(i, r), d.filling.Weights[i]
			offer := float64(level * weight)
			s.Deserved[lane] = volcanoasm.Clamp(offer, s.Guarantee[lane], s.Ceiling[lane])
			if s.Deserved[lane] == offer {
				slope += weight
			} else {
				bounded += s.Deserved[lane]
			}
		}
		excess := bounded + float64(level*slope) - rest

		kept := free[:0]
		for _, i := range free {
			deserved := d.entitlement(i, r).Deserved[lane]
			if raised := deserved - float64(level*d.filling.Weights[i]); raised*excess > 0 {
				rest -= deserved
			} else {
				kept = append(kept, i)
			}
		}
		if len(kept) == len(free) {
			return
		}
		free = kept
	}
}
