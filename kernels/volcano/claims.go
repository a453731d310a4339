package volcano

import (
	"fmt"
	"math"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/resource"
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

// LoadCapability is [resource.Load] for a claim's capability: a resource that
// limits does not name is [Unlimited], and not 0. For no limits it returns an
// empty vector.
func LoadCapability[Name ~string, Amount resource.Number](dst []int64, c resource.Columns, limits map[Name]Amount) ([]int64, error) {
	if len(limits) == 0 {
		return dst[:0], nil
	}
	dst, err := resource.Load(dst, c, limits)
	for r, limit := range dst {
		if limit != 0 {
			continue
		}
		if _, named := limits[Name(c.Name(r))]; !named {
			dst[r] = Unlimited
		}
	}
	return dst, err
}

// Reset is [Divider.Load] from a slice, except that a refusal leaves d as it was.
func (d *Divider) Reset(claims []Claim) error {
	if err := checkSize(len(d.pools), len(claims), 0); err != nil {
		return err
	}
	var weights int64
	for i := range claims {
		if err := claims[i].check(len(d.pools), weights); err != nil {
			return fmt.Errorf("queue %d: %w", i, err)
		}
		weights += claims[i].Weight
	}
	return d.Load(len(claims), func(i int) (Claim, error) { return claims[i], nil })
}

// Load replaces the claims of d, which keeps its columns and instruction set.
// It refuses what [NewDivider] does, and then has no claims.
func (d *Divider) Load(claims int, claim func(i int) (Claim, error)) error {
	if err := checkSize(len(d.pools), claims, 0); err != nil {
		d.resize(0)
		return err
	}
	d.resize(claims)
	for i := range claims {
		c, err := claim(i)
		if err == nil {
			err = d.store(i, &c)
		}
		if err != nil {
			d.resize(0)
			return fmt.Errorf("queue %d: %w", i, err)
		}
	}
	return nil
}

// Set replaces the claim of one queue. It refuses an unknown queue, and what
// [NewDivider] would, with [kernels.ErrOutOfRange].
func (d *Divider) Set(queue int, c Claim) error {
	if uint(queue) >= uint(len(d.idle)) {
		return fmt.Errorf("%w: no queue %d", kernels.ErrOutOfRange, queue)
	}
	if err := d.store(queue, &c); err != nil {
		return fmt.Errorf("queue %d: %w", queue, err)
	}
	return nil
}

// resize makes room for claims that have no weight and ask for nothing.
func (d *Divider) resize(claims int) {
	f, quads := &d.filling, (len(d.pools)+3)/4
	f.Pools, f.Entitlements, d.limits = scratch.Resized(f.Pools, quads), scratch.Zeroed(f.Entitlements, claims*quads), scratch.Zeroed(d.limits, claims*quads)
	f.Open, f.Weights, f.Parts = scratch.Resized(f.Open, claims), scratch.Zeroed(f.Weights, claims), scratch.Resized(f.Parts, claims)
	d.idle, d.weightSum = scratch.Resized(d.idle, claims), 0
}

func (d *Divider) store(i int, c *Claim) error {
	f := &d.filling
	others := d.weightSum - int64(f.Weights[i])
	if err := c.check(len(d.pools), others); err != nil {
		return err
	}
	f.Weights[i], d.idle[i], d.weightSum = float64(c.Weight), c.Idle, others+c.Weight
	first := i * len(f.Pools)
	for r := range d.pools {
		cell, lane, request := first+r>>2, r&3, amountAt(c.Request, r)
		s := &f.Entitlements[cell]
		s.Guarantee[lane], s.Enough[lane] = float64(amountAt(c.Guarantee, r)), enoughFor(float64(request))
		if r < len(c.Capability) && (c.Capability[r] > 0 || !d.pools[r].zeroIsNoLimit) {
			request = min(request, c.Capability[r])
		}
		d.limits[cell][lane] = float64(request)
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

func (c *Claim) check(width int, otherWeights int64) error {
	if c.Weight < 0 || c.Weight > math.MaxInt32-otherWeights {
		return fmt.Errorf("%w: weights must be 0 or more, with a sum that fits int32", kernels.ErrOutOfRange)
	}
	if !validVector(c.Request, width, MaxDividerAmount) ||
		!validVector(c.Guarantee, width, MaxDividerAmount) ||
		!validCapability(c.Capability, width) {
		return badVector("request, guarantee or capability", width, MaxDividerAmount)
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
