package drf

import (
	"math"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf/internal/drfasm"
)

// ErrInsufficient refuses to take more from a job or a namespace than it holds.
const ErrInsufficient kernels.Refusal = "insufficient"

// resourceOf says how far a request may overdraw a holding of the named resource.
func resourceOf(name string, total float64) drfasm.Resource {
	switch name {
	case cpu:
		return drfasm.Resource{Total: total, Epsilon: 10, Negligible: math.Inf(-1)}
	case memory:
		return drfasm.Resource{Total: total, Epsilon: 10 << 20, Negligible: math.Inf(-1)}
	}
	return drfasm.Resource{Total: total, Epsilon: 10, Negligible: 10}
}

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
