package drf

import (
	"math"

	"github.com/schedkern/schedkern/kernels"
)

// ErrInsufficient refuses to take more from a job or a namespace than it holds.
const ErrInsufficient kernels.Refusal = "insufficient"

// A takingRule says how far a request may overdraw a holding of one resource.
type takingRule struct {
	epsilon    float64 // an overdraft below this is allowed
	negligible float64 // and so is any request up to this
}

func takingRuleOf(name string) takingRule {
	switch name {
	case cpu:
		return takingRule{epsilon: 10, negligible: math.Inf(-1)}
	case memory:
		return takingRule{epsilon: 10 << 20, negligible: math.Inf(-1)}
	}
	return takingRule{epsilon: 10, negligible: 10}
}

func (p *Pool) mayTake(held, request []float64) bool {
	for r, rule := range p.rules {
		if request[r]-held[r] >= rule.epsilon && request[r] > rule.negligible {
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
	held = held[:len(request)]
	for r, amount := range request {
		held[r] += direction * amount
	}
	return p.share(held)
}
