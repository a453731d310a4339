package volcano

// negligible is the amount below which Volcano sees nothing.
const negligible = 0.1

// fill runs the rounds of water-filling.
func (d *Divider) fill(deserved []float64, claims []Claim) error {
	steps := 0
	for weights, first := d.reweigh(), true; weights > 0; first = false {
		if steps += len(d.open) * len(d.pools); steps > MaxSteps {
			return errSteps
		}
		spent, stuck := true, true
		for r := range d.pools {
			p := &d.pools[r]
			var given float64
			if first {
				given = d.pourFirst(deserved, claims, r)
			} else if p.remainder > 0 {
				given = d.pour(deserved, claims, r)
			}
			remainder := max(0, p.remainder-given)
			spent = spent && (remainder < negligible || p.mayRemain)
			stuck = stuck && remainder == p.remainder
			p.remainder = remainder
		}
		if spent || stuck {
			break
		}
		if d.closeSettled() {
			weights = d.reweigh()
		}
	}
	return nil
}

// reweigh returns the weight of the open queues, and gives each its part of it.
func (d *Divider) reweigh() (weights int32) {
	for _, i := range d.open {
		weights += d.queues[i].weight
	}
	for _, i := range d.open {
		d.queues[i].part = float64(d.queues[i].weight) / float64(weights)
	}
	return weights
}

// pourFirst is the first round in column r, the only one in which guarantees
// act. It lists the stakes that can rise further, and returns what it gave.
func (d *Divider) pourFirst(deserved []float64, claims []Claim, r int) (given float64) {
	p, width := &d.pools[r], len(d.pools)
	rising := p.rising
	for _, i := range d.open {
		c, q, cell := &claims[i], &d.queues[i], int(i)*width+r
		guarantee, ceiling := p.bounds(c, r)
		amount := clamp(float64(p.total*q.part), guarantee, ceiling)
		deserved[cell] = amount
		given += amount
		if amount != 0 {
			q.moved = true
		}
		if float64(amountAt(c.Request, r))-amount >= negligible {
			q.wanting++
		}
		if amount < ceiling {
			rising = append(rising, stake{ceiling, i, int32(cell)})
		}
	}
	p.rising = rising
	return given
}

// pour is a later round in column r. It drops the stakes that can no longer
// rise, and returns what it gave.
func (d *Divider) pour(deserved []float64, claims []Claim, r int) (given float64) {
	p, queues := &d.pools[r], d.queues
	rising, remainder, kept := p.rising, p.remainder, 0
	for _, s := range rising {
		q := &queues[s.queue]
		before := deserved[s.cell]
		after := before + float64(remainder*q.part)
		// No request is below a rising stake's ceiling, so only near the
		// ceiling can it come to be met.
		if s.ceiling-after < negligible {
			after = min(after, s.ceiling)
			request := float64(claims[s.queue].Request[r])
			if request-before >= negligible && request-after < negligible {
				q.wanting--
			}
		}
		if after > before {
			q.moved = true
			deserved[s.cell] = after
			given += after - before
		}
		if after < s.ceiling && q.part > 0 {
			rising[kept] = s
			kept++
		}
	}
	p.rising = rising[:kept]
	return given
}

// closeSettled closes the queues that want nothing or got nothing in this
// round, and reports whether there were any.
func (d *Divider) closeSettled() bool {
	open, queues, kept := d.open, d.queues, 0
	for _, i := range open {
		if q := &queues[i]; q.moved && q.wanting > 0 {
			q.moved = false
			open[kept] = i
			kept++
		} else {
			q.part = 0
		}
	}
	d.open = open[:kept]
	return kept < len(open)
}

// clamp is max(low, min(high, x)) for low ≤ high, without the built-ins' costly
// care for NaN and signed zeros.
func clamp(x, low, high float64) float64 {
	if x > high {
		return high
	}
	if x < low {
		return low
	}
	return x
}
