package drf

import "github.com/schedkern/schedkern/kernels"

// ErrInsufficient refuses to take more from a job or a namespace than it holds.
const ErrInsufficient kernels.Refusal = "insufficient"

func (p *Pool) mayTake(held, request []float64) bool {
	for r, rule := range p.resources {
		if request[r]-held[r] >= rule.Epsilon && request[r] > rule.Negligible {
			return false
		}
	}
	return true
}

// The two directions in which a request can move a holding. Multiplying by one
// of them is exact, so fusing it with the addition changes no bit.
const (
	give = +1.0
	take = -1.0
)

// move gives a request to a holding or takes it, and returns the new share.
func (p *Pool) move(held, request []float64, direction float64) (share float64) {
	for r, amount := range request {
		held[r] += direction * amount
	}
	return p.share(held)
}

func add(sum, held []float64) {
	sum = sum[:len(held)]
	for r, amount := range held {
		sum[r] += amount
	}
}
