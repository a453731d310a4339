package volcano

// fill runs the rounds of water-filling.
func (d *Divider) fill() error {
	f := &d.filling
	weights := d.weightOf(d.openAll())
	d.reweigh(weights)
	for steps := 0; weights > 0; {
		if steps += len(f.Open) * len(d.pools); steps > MaxSteps {
			return errSteps
		}
		closed, done := f.Pour(d.set)
		if done {
			break
		}
		// In most rounds no queue closes, and the parts stay as they are.
		if closed > 0 {
			weights -= closed
			d.reweigh(weights)
		}
	}
	return nil
}

// openAll opens every queue that is not idle, and returns them.
func (d *Divider) openAll() []int32 {
	open := d.filling.Open[:0]
	for i, idle := range d.idle {
		if !idle {
			open = append(open, int32(i))
		}
	}
	d.filling.Open = open
	return open
}

func (d *Divider) weightOf(queues []int32) (sum float64) {
	for _, i := range queues {
		sum += d.filling.Weights[i]
	}
	return sum
}

// reweigh gives each open queue its part of their weights.
func (d *Divider) reweigh(sum float64) {
	weights := d.filling.Weights
	parts := d.filling.Parts[:len(weights)]
	for _, i := range d.filling.Open {
		parts[i] = weights[i] / sum
	}
}
