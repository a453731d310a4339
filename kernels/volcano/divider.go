package volcano

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/volcanoasm"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
)

// NoLimit is the capability of a queue that has none in some resource.
const NoLimit = math.MaxInt64

// A Claim is a queue as a [Divider] sees it.
type Claim struct {
	// Weight is 0 or more. The weights of all claims must sum to an int32.
	Weight int64

	// Request is what the queue's jobs ask for, running and pending.
	Request []int64

	// Guarantee is granted whatever the request, and kept from other queues.
	Guarantee []int64

	// Capability caps the entitlement in each column that is not [NoLimit]. As
	// in Volcano, 0 is also no limit for "cpu" and "memory", and for them only.
	Capability []int64

	// Idle marks a queue without jobs. It deserves nothing, though its
	// guarantee still lowers the ceilings of the others.
	Idle bool
}

// A Divider divides a cluster among queues. It holds only the meaning of the
// columns and scratch memory: no answer depends on an earlier call.
type Divider struct {
	set   isa.Set
	pools []pool // by column

	stakes []volcanoasm.Stake // by four columns, then by queue
	queues int
	round  volcanoasm.Round
}

// A pool is one resource while it is divided.
type pool struct {
	zeroIsNoLimit bool // cpu and memory
	mayRemain     bool // pods: what is left of them does not keep the rounds going

	total      int64
	unpromised int64 // the total less all guarantees, or -1 if they do not fit
}

// NewDivider returns a Divider for vectors over the columns. Volcano gives the
// names "cpu", "memory" and "pods" rules of their own; none has to be present.
// It fails only if this processor does not run the instruction set.
func NewDivider(columns resource.Columns, set isa.Set) (*Divider, error) {
	set, err := set.Resolve()
	if err != nil {
		return nil, err
	}
	d := &Divider{set: set, pools: make([]pool, columns.Len())}
	for r := range d.pools {
		name := columns.Name(r)
		d.pools[r] = pool{zeroIsNoLimit: name == "cpu" || name == "memory", mayRemain: name == "pods"}
	}
	return d, nil
}

// AppendDeserved appends each claim's entitlement to dst, as one vector after
// another. Amounts run from 0 to [MaxDividerAmount]. On a refusal dst is
// returned at its old length.
//
// Unlike Volcano, it never hands out more than the total while the guarantees fit.
func (d *Divider) AppendDeserved(dst []float64, total []int64, claims []Claim) ([]float64, error) {
	if err := d.check(total, claims); err != nil {
		return dst, err
	}
	d.loadPools(total, claims)
	d.loadStakes(claims)
	if err := d.fill(claims); err != nil {
		return dst, err
	}
	start, width := len(dst), len(d.pools)
	dst = slices.Grow(dst, len(claims)*width)[:start+len(claims)*width]
	for r, p := range d.pools {
		if sum := d.copyColumn(dst[start:], r); p.overcommitted(sum, len(claims)) {
			d.relevel(claims, r)
			d.copyColumn(dst[start:], r)
		}
	}
	return dst, nil
}

// stakesAt returns every queue's stake in column r, which is their lane r%4.
func (d *Divider) stakesAt(r int) []volcanoasm.Stake { return d.stakes[r/4*d.queues:][:d.queues] }

// copyColumn writes the entitlements in column r to the answer, and returns their sum.
func (d *Divider) copyColumn(answer []float64, r int) (sum float64) {
	stakes, width, lane := d.stakesAt(r), len(d.pools), r&3
	for i := range stakes {
		answer[i*width+r] = stakes[i].Deserved[lane]
		sum += stakes[i].Deserved[lane]
	}
	return sum
}

func (d *Divider) check(total []int64, claims []Claim) error {
	width := len(d.pools)
	if err := CheckSize(width, len(claims), 0); err != nil {
		return err
	}
	if len(total) != width || !validVector(total, width, MaxDividerAmount) {
		return badVector("total", width, MaxDividerAmount)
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
		if uint64(limit) > MaxDividerAmount && limit != NoLimit {
			return false
		}
	}
	return len(v) == width || len(v) == 0
}

func (d *Divider) loadPools(total []int64, claims []Claim) {
	pools := d.pools
	for r, amount := range total {
		pools[r].total, pools[r].unpromised = amount, amount
	}
	for i := range claims {
		for r, amount := range claims[i].Guarantee {
			pools[r].unpromised = max(pools[r].unpromised-amount, -1)
		}
	}
}

// loadStakes finds every queue's bounds. Those of an idle queue, like those in
// the lanes past the last column, stay 0.
func (d *Divider) loadStakes(claims []Claim) {
	d.queues = len(claims)
	d.stakes = zeroed(d.stakes, (len(d.pools)+3)/4*len(claims))
	stakes, pools := d.stakes, d.pools
	for i := range claims {
		c := &claims[i]
		if c.Idle {
			continue
		}
		for r, request := range c.Request {
			s := &stakes[(r>>2)*len(claims)+i]
			room := max(pools[r].unpromised, 0) + amountAt(c.Guarantee, r)
			s.Request[r&3], s.Ceiling[r&3] = float64(request), float64(min(request, room))
		}
		for r, guarantee := range c.Guarantee {
			stakes[(r>>2)*len(claims)+i].Guarantee[r&3] = float64(guarantee)
		}
		for r, limit := range c.Capability {
			if ceiling := &stakes[(r>>2)*len(claims)+i].Ceiling[r&3]; float64(limit) < *ceiling && (limit > 0 || !pools[r].zeroIsNoLimit) {
				*ceiling = float64(limit)
			}
		}
	}
}

func amountAt(v []int64, r int) int64 {
	if r < len(v) {
		return v[r]
	}
	return 0
}
