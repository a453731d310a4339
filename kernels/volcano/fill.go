package volcano

import (
	"bytes"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/volcanoasm"
)

// fill runs the rounds of water-filling.
func (d *Divider) fill(claims []Claim) error {
	var remainders [kernels.MaxResources]float64
	for r, p := range d.pools {
		remainders[r] = float64(p.total)
	}
	round := &d.round
	round.Open = d.openAll(claims)
	weights := weightOf(round.Open, claims)
	d.reweigh(claims, weights)
	for steps := 0; weights > 0; {
		if steps += len(round.Open) * len(d.pools); steps > MaxSteps {
			return errSteps
		}
		if done := d.pour(&remainders); done {
			break
		}
		// In most rounds no queue closes, and the parts stay as they are.
		if bytes.IndexByte(round.Moved, 0) >= 0 || bytes.IndexByte(round.Wanting, 0) >= 0 {
			weights -= d.closeSettled(claims)
			d.reweigh(claims, weights)
		}
	}
	return nil
}

// openAll lists the queues that are not idle, in the memory of the round.
func (d *Divider) openAll(claims []Claim) []int32 {
	open := slices.Grow(d.round.Open[:0], len(claims))
	for i := range claims {
		if !claims[i].Idle {
			open = append(open, int32(i))
		}
	}
	return open
}

func weightOf(queues []int32, claims []Claim) float64 {
	var sum int64
	for _, i := range queues {
		sum += claims[i].Weight
	}
	return float64(sum)
}

// reweigh gives each open queue its part of their weights.
func (d *Divider) reweigh(claims []Claim, weights float64) {
	round, open := &d.round, d.round.Open
	parts := resized(round.Parts, len(open))
	for j, i := range open {
		parts[j] = float64(claims[i].Weight) / weights
	}
	round.Parts, round.Moved, round.Wanting = parts, resized(round.Moved, len(open)), resized(round.Wanting, len(open))
}

// pour is one round. It reports whether filling stops here: nothing that counts
// remains, or nothing was given.
func (d *Divider) pour(remainders *[kernels.MaxResources]float64) (done bool) {
	clear(d.round.Moved)
	clear(d.round.Wanting)
	spent, stuck := true, true
	var given [4]float64
	for r, p := range d.pools {
		if r%4 == 0 {
			d.round.Pour(d.set, &given, (*[4]float64)(remainders[r:]), d.stakesAt(r))
		}
		remainder := volcanoasm.Clamp(remainders[r]-given[r%4], 0, remainders[r])
		spent = spent && (remainder < volcanoasm.Negligible || p.mayRemain)
		stuck = stuck && remainder == remainders[r]
		remainders[r] = remainder
	}
	return spent || stuck
}

// closeSettled closes the queues that want nothing or got nothing in this round,
// and returns their weight.
func (d *Divider) closeSettled(claims []Claim) float64 {
	open, kept, closed := d.round.Open, 0, int64(0)
	moved, wanting := d.round.Moved[:len(open)], d.round.Wanting[:len(open)]
	for j, i := range open {
		if moved[j] == 0 || wanting[j] == 0 {
			closed += claims[i].Weight
			continue
		}
		open[kept] = i
		kept++
	}
	d.round.Open = open[:kept]
	return float64(closed)
}
