package volcanoref

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/kernels"
)

// DeservedIn is the input of volcano.deserved.
type DeservedIn struct {
	Total  Resources `json:"total"`
	Queues []Claim   `json:"queues"`
}

// A Claim is a queue as [Deserved] sees it.
type Claim struct {
	Weight     int64     `json:"weight"`
	Request    Resources `json:"request,omitzero"`
	Guarantee  Resources `json:"guarantee,omitzero"`
	Capability Resources `json:"capability,omitzero"`
	Idle       bool      `json:"idle,omitzero"`
}

// DeservedOut is the answer of volcano.deserved: a vector for each queue.
type DeservedOut struct {
	Deserved []map[string]float64 `json:"deserved"`
}

// negligible is the amount below which Volcano sees nothing.
const negligible = 0.1

// A pool is one resource while it is divided.
type pool struct {
	name                         string
	total, guaranteed, remainder float64
	entitlements                 []entitlement // by queue
}

// An entitlement is one queue's part in one pool.
type entitlement struct {
	request, guarantee, ceiling, deserved float64
}

// Deserved divides the total among the queues by weight, within their
// guarantees, capabilities and requests.
func Deserved(in DeservedIn) (DeservedOut, error) {
	if err := in.check(); err != nil {
		return DeservedOut{}, err
	}
	var pools []*pool
	for _, r := range in.Total.resources() {
		pools = append(pools, newPool(in, r))
	}
	if err := fill(pools, in.Queues); err != nil {
		return DeservedOut{}, err
	}
	for _, p := range pools {
		if p.overcommitted() {
			p.relevel(in.Queues)
		}
	}
	var out DeservedOut
	for i := range in.Queues {
		deserved := make(map[string]float64, len(pools))
		for _, p := range pools {
			deserved[p.name] = p.entitlements[i].deserved
		}
		out.Deserved = append(out.Deserved, deserved)
	}
	return out, nil
}

func (in DeservedIn) check() error {
	const most = 1 << 45
	if err := cmp.Or(in.checkAnswerSize(), checkSize(in.Total, len(in.Queues), 0)); err != nil {
		return err
	}
	if err := checkAmounts(in.Total, most, in.Total); err != nil {
		return fmt.Errorf("total: %w", err)
	}
	var weights int64
	for i, q := range in.Queues {
		if q.Weight < 0 || q.Weight > math.MaxInt32-weights {
			return fmt.Errorf("queue %d: %w: weights must be 0 or more, with a sum that fits int32", i, kernels.ErrOutOfRange)
		}
		weights += q.Weight
		if err := checkAmounts(in.Total, most, q.Request, q.Guarantee, q.Capability); err != nil {
			return fmt.Errorf("queue %d: %w", i, err)
		}
	}
	return nil
}

func (in DeservedIn) checkAnswerSize() error {
	names := 0
	for r := range in.Total {
		names += len(strconv.Quote(r))
	}
	switch {
	case len(in.Queues)*max(len(in.Total), 8) > MaxEntitlements:
		return fmt.Errorf("%w: queues times resources exceed MaxEntitlements (%d)", kernels.ErrTooLarge, MaxEntitlements)
	case len(in.Queues)*names > MaxNameBytes:
		return fmt.Errorf("%w: queues times the resources' names exceed MaxNameBytes (%d)", kernels.ErrTooLarge, MaxNameBytes)
	}
	return nil
}

func newPool(in DeservedIn, r string) *pool {
	total := float64(in.Total[r])
	p := &pool{name: r, total: total, remainder: total, entitlements: make([]entitlement, len(in.Queues))}
	for _, q := range in.Queues {
		p.guaranteed += float64(q.Guarantee[r])
	}
	for i, q := range in.Queues {
		s := entitlement{request: float64(q.Request[r]), guarantee: float64(q.Guarantee[r])}
		s.ceiling = min(max(total-p.guaranteed, 0)+s.guarantee, q.capability(r), s.request)
		p.entitlements[i] = s
	}
	return p
}

func (q Claim) capability(r string) float64 {
	limit, given := q.Capability[r]
	if !given || limit == 0 && (r == "cpu" || r == "memory") {
		return math.Inf(1)
	}
	return float64(limit)
}

// fill runs the rounds of water-filling.
func fill(pools []*pool, queues []Claim) error {
	var open []int
	for i, q := range queues {
		if !q.Idle {
			open = append(open, i)
		}
	}
	for steps := 0; ; {
		var weights int64
		for _, i := range open {
			weights += queues[i].Weight
		}
		if weights == 0 {
			return nil
		}
		if steps += len(open) * len(pools); steps > MaxSteps {
			return fmt.Errorf("%w: water-filling takes more than MaxSteps (%d) steps", kernels.ErrTooLarge, MaxSteps)
		}
		var done bool
		if open, done = round(pools, queues, open, float64(weights)); done {
			return nil
		}
	}
}

// round offers each open queue its weighted part of the remainder. It returns
// the queues that stay open, and whether filling stops here.
func round(pools []*pool, queues []Claim, open []int, weights float64) (stillOpen []int, done bool) {
	changed, wanting := make([]bool, len(open)), make([]bool, len(open))
	spent, stuck := true, true
	for _, p := range pools {
		increases := 0.0
		for k, i := range open {
			s := &p.entitlements[i]
			offer := float64(p.remainder * (float64(queues[i].Weight) / weights))
			deserved := max(s.guarantee, min(s.ceiling, s.deserved+offer))
			changed[k] = changed[k] || deserved != s.deserved
			wanting[k] = wanting[k] || s.request-deserved >= negligible
			increases += deserved - s.deserved
			s.deserved = deserved
		}
		remainder := max(0, p.remainder-increases)
		spent = spent && (remainder < negligible || p.name == "pods")
		stuck = stuck && remainder == p.remainder
		p.remainder = remainder
	}
	for k, i := range open {
		if changed[k] && wanting[k] {
			stillOpen = append(stillOpen, i)
		}
	}
	return stillOpen, spent || stuck
}

// overcommitted reports whether the queues deserve more than there is, beyond
// rounding, although their guarantees fit.
func (p *pool) overcommitted() bool {
	sum := 0.0
	for _, s := range p.entitlements {
		sum += s.deserved
	}
	rounding := max(negligible, float64(float64(len(p.entitlements))*p.total*0x1p-50))
	return p.guaranteed <= p.total && sum > p.total+rounding
}

// relevel gives every queue max(g, min(c, level × w)) at the level where these
// sum to the total. The sum is linear in the level between the bends, at which
// a queue leaves its guarantee or meets its ceiling.
func (p *pool) relevel(queues []Claim) {
	bends := []float64{0}
	for i, q := range queues {
		if !q.Idle && q.Weight > 0 {
			bends = append(bends, p.entitlements[i].guarantee/float64(q.Weight), p.entitlements[i].ceiling/float64(q.Weight))
		}
	}
	slices.Sort(bends)
	// The level lies between the last bend at which the sum fits and the next.
	next, _ := slices.BinarySearchFunc(bends, p.total, func(bend, total float64) int {
		if fixed, slope := p.lineAbove(bend, queues); slope*bend <= total-fixed {
			return -1
		}
		return 1
	})
	level := bends[next-1]
	if fixed, slope := p.lineAbove(level, queues); slope > 0 {
		// Rounding must not carry the level past a bend, where the slope may be
		// a billion times steeper. A rising queue has a bend ahead.
		level = max(level, min((p.total-fixed)/slope, bends[next]))
	}
	for i, q := range queues {
		if s := &p.entitlements[i]; !q.Idle {
			s.deserved = max(s.guarantee, min(s.ceiling, level*float64(q.Weight)))
		}
	}
}

// lineAbove returns the sum of the entitlements just above a level, as
// fixed + slope × level. Both are whole numbers, so adding them up loses nothing.
func (p *pool) lineAbove(level float64, queues []Claim) (fixed, slope float64) {
	for i, q := range queues {
		s, w := p.entitlements[i], float64(q.Weight)
		switch {
		case q.Idle:
		case w == 0 || level < s.guarantee/w:
			fixed += s.guarantee
		case level >= s.ceiling/w:
			fixed += max(s.guarantee, s.ceiling)
		default:
			slope += w
		}
	}
	return fixed, slope
}
