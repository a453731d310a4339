package volcano

import (
	"bytes"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/volcano/internal/volcanoasm"
)

// fill runs the rounds of water-filling.
func (d *Divider) fill() error {
	var remainders [kernels.MaxResources]float64
	for r, p := range d.pools {
		remainders[r] = p.total
	}
	round := &d.round
	weights := d.weightOf(d.openAll())
	d.reweigh(weights)
	for steps := 0; weights > 0; {
		if steps += len(round.Open) * len(d.pools); steps > MaxSteps {
			return errSteps
		}
		if done := d.pour(&remainders); done {
			break
		}
		// In most rounds no queue closes, and the parts stay as they are.
		if first := min(firstZero(round.Moved), firstZero(round.Wanting)); first < len(round.Open) {
			weights -= d.closeSettled(first)
			d.reweigh(weights)
		}
	}
	return nil
}

// firstZero returns the index of the first flag that is 0, or else their number.
func firstZero(flags []byte) int {
	if i := bytes.IndexByte(flags, 0); i >= 0 {
		return i
	}
	return len(flags)
}

// openAll opens every queue that is not idle, and returns them.
func (d *Divider) openAll() []int32 {
	open := d.round.Open[:0]
	for i, idle := range d.idle {
		if !idle {
			open = append(open, int32(i))
		}
	}
	d.round.Open = open
	return open
}

func (d *Divider) weightOf(queues []int32) (sum float64) {
	for _, i := range queues {
		sum += d.weights[i]
	}
	return sum
}

// reweigh gives each open queue its part of their weights.
func (d *Divider) reweigh(sum float64) {
	round, open := &d.round, d.round.Open
	parts, weights := scratch.Resized(round.Parts, len(open)), d.weights
	for j, i := range open {
		parts[j] = weights[i] / sum
	}
	round.Parts, round.Moved, round.Wanting = parts, scratch.Resized(round.Moved, len(open)), scratch.Resized(round.Wanting, len(open))
}

// pour is one round. It reports whether filling stops here: nothing that counts
// remains, or nothing was given.
func (d *Divider) pour(remainders *[kernels.MaxResources]float64) (done bool) {
	clear(d.round.Moved)
	clear(d.round.Wanting)
	spent, stuck := true, true
	var given volcanoasm.Quad
	for r, p := range d.pools {
		if r%4 == 0 {
			d.round.Pour(d.set, &given, (*volcanoasm.Quad)(remainders[r:]), d.entitlementsAt(r))
		}
		remainder := volcanoasm.Clamp(remainders[r]-given[r%4], 0, remainders[r])
		spent = spent && (remainder < negligible || p.mayRemain)
		stuck = stuck && remainder == remainders[r]
		remainders[r] = remainder
	}
	return spent || stuck
}

// closeSettled closes the queues that want nothing or got nothing in this round,
// of which there is none before first, and returns their weight.
func (d *Divider) closeSettled(first int) (closed float64) {
	open, kept := d.round.Open[first:], 0
	moved, wanting := d.round.Moved[first:][:len(open)], d.round.Wanting[first:][:len(open)]
	for j, i := range open {
		if moved[j] == 0 || wanting[j] == 0 {
			closed += d.weights[i]
			continue
		}
		open[kept] = i
		kept++
	}
	d.round.Open = d.round.Open[:first+kept]
	return closed
}
