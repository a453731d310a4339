package volcano

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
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
	pools  []pool  // by column
	queues []queue // by claim
	open   []int32 // the queues still being served, in input order
	spare  []stake // scratch for relevel
}

// A pool is one resource while it is divided.
type pool struct {
	zeroIsNoLimit bool // cpu and memory
	mayRemain     bool // pods: what is left of them does not keep the rounds going

	total, guaranteed, remainder float64

	// rising lists, in input order, the stakes that can still grow. The others
	// would add exactly 0 to a round, so leaving them out changes no bit.
	rising []stake
}

// A stake is one queue's part in one pool.
type stake struct {
	ceiling float64
	queue   int32
	cell    int32 // where its entitlement lies in the answer
}

// A queue is the state of a claim during the rounds.
type queue struct {
	part    float64 // its weight over that of all open queues; 0 once it is closed
	weight  int32
	wanting int16 // the number of resources in which it lacks a noticeable amount
	moved   bool  // whether an entitlement changed in this round
}

// NewDivider returns a Divider for vectors over the columns. Volcano gives the
// names "cpu", "memory" and "pods" rules of their own; none has to be present.
func NewDivider(columns resource.Columns) *Divider {
	d := &Divider{pools: make([]pool, columns.Len())}
	for r := range d.pools {
		name := columns.Name(r)
		d.pools[r] = pool{zeroIsNoLimit: name == "cpu" || name == "memory", mayRemain: name == "pods"}
	}
	return d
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
	start, cells := len(dst), len(claims)*len(d.pools)
	dst = slices.Grow(dst, cells)
	deserved := dst[start : start+cells]
	clear(deserved)

	d.load(total, claims)
	if err := d.fill(deserved, claims); err != nil {
		return dst, err
	}
	for r := range d.pools {
		if d.overcommitted(deserved, r) {
			d.relevel(deserved, claims, r)
		}
	}
	return dst[:start+cells], nil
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

// load sets up the pools and opens every queue that is not idle.
func (d *Divider) load(total []int64, claims []Claim) {
	for r := range d.pools {
		p := &d.pools[r]
		p.total, p.remainder, p.guaranteed = float64(total[r]), float64(total[r]), 0
		p.rising = slices.Grow(p.rising[:0], len(claims))
	}
	d.queues = zeroed(d.queues, len(claims))
	d.open = slices.Grow(d.open[:0], len(claims))
	d.spare = slices.Grow(d.spare[:0], len(claims))
	for i := range claims {
		c := &claims[i]
		for r, amount := range c.Guarantee {
			// Exact up to 2⁵³, which is far above any total.
			d.pools[r].guaranteed += float64(amount)
		}
		if !c.Idle {
			d.queues[i].weight = int32(c.Weight)
			d.open = append(d.open, int32(i))
		}
	}
}

// bounds returns the least and the most that a claim may get of pool p, which
// is column r.
func (p *pool) bounds(c *Claim, r int) (guarantee, ceiling float64) {
	floor := amountAt(c.Guarantee, r)
	limit := amountAt(c.Request, r)
	if r < len(c.Capability) && (c.Capability[r] > 0 || !p.zeroIsNoLimit) {
		limit = min(limit, c.Capability[r])
	}
	if p.guaranteed < p.total {
		limit = min(limit, int64(p.total-p.guaranteed)+floor)
		return float64(floor), float64(max(floor, limit))
	}
	return float64(floor), float64(floor)
}

func amountAt(v []int64, r int) int64 {
	if r < len(v) {
		return v[r]
	}
	return 0
}
