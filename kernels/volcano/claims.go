package volcano

import (
	"fmt"
	"math"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
)

// Unlimited is the capability of a queue that has none in some resource.
const Unlimited = math.MaxInt64

// A Claim is a queue as a [Divider] sees it.
type Claim struct {
	// Weight is 0 or more. The weights of all claims must sum to an int32.
	Weight int64

	// Request is what the queue's jobs ask for, running and pending.
	Request []int64

	// Guarantee is granted whatever the request and the capability, and kept from
	// other queues. See [Divider] for the case in which all weights are 0.
	Guarantee []int64

	// Capability caps the entitlement in each column that is not [Unlimited]. As
	// in Volcano, 0 is also no limit for "cpu" and "memory", and for them only.
	Capability []int64

	// Idle marks a queue without jobs. It deserves nothing, though its
	// guarantee still lowers the ceilings of the others.
	Idle bool
}

// Reset replaces the claims of d, which keeps its columns and instruction set.
// It refuses what [NewDivider] does.
func (d *Divider) Reset(claims []Claim) error {
	if err := checkClaims(claims, len(d.pools)); err != nil {
		return err
	}
	cells := (len(d.pools) + 3) / 4 * len(claims)
	d.entitlements, d.limits = scratch.Zeroed(d.entitlements, cells), scratch.Zeroed(d.limits, cells)
	d.weights, d.active = scratch.Resized(d.weights, len(claims)), scratch.Resized(d.active, len(claims))[:0]
	for i := range claims {
		c := &claims[i]
		d.weights[i] = float64(c.Weight)
		if !c.Idle {
			d.active = append(d.active, int32(i))
		}
		for r, p := range d.pools {
			cell, lane, request := r/4*len(claims)+i, r%4, amountAt(c.Request, r)
			d.entitlements[cell].Guarantee[lane] = float64(amountAt(c.Guarantee, r))
			d.entitlements[cell].Enough[lane] = enoughFor(float64(request))
			if r < len(c.Capability) && (c.Capability[r] > 0 || !p.zeroIsNoLimit) {
				request = min(request, c.Capability[r])
			}
			d.limits[cell][lane] = float64(request)
		}
	}
	return nil
}

// enoughFor returns the least entitlement that falls short of a request by less
// than a negligible amount. So near a whole number the shortfall is exact, and
// comparing with this bound is the same as subtracting in every round.
func enoughFor(request float64) float64 {
	if request == 0 {
		return 0
	}
	enough := request - negligible
	if request-enough >= negligible {
		return math.Float64frombits(math.Float64bits(enough) + 1)
	}
	return enough
}

func checkClaims(claims []Claim, width int) error {
	if err := checkSize(width, len(claims), 0); err != nil {
		return err
	}
	room := int64(math.MaxInt32)
	for i := range claims {
		c := &claims[i]
		if c.Weight < 0 || c.Weight > room {
			return fmt.Errorf("%w: queue %d: weights must be 0 or more, with a sum that fits int32", kernels.ErrOutOfRange, i)
		}
		room -= c.Weight
		if !validVector(c.Request, width, MaxDividerAmount) ||
			!validVector(c.Guarantee, width, MaxDividerAmount) ||
			!validCapability(c.Capability, width) {
			return badVector(fmt.Sprintf("queue %d", i), width, MaxDividerAmount)
		}
	}
	return nil
}

func validCapability(v []int64, width int) bool {
	for _, limit := range v {
		if uint64(limit) > MaxDividerAmount && limit != Unlimited {
			return false
		}
	}
	return len(v) == width || len(v) == 0
}
