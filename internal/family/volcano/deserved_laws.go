package volcano

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
)

type deservedTrial = family.Trial[deservedIn, deservedOut]

var deservedLaws = []family.Law[deservedIn, deservedOut]{
	{Name: "volcano.within_bounds", Says: "A queue deserves at least its guarantee, and more only up to its ceiling.", Check: eachResource(withinBounds)},
	{Name: "volcano.no_overcommit", Says: "Where the guarantees fit, the queues together deserve no more than the total.", Check: eachResource(noOvercommit)},
	{Name: "volcano.no_waste", Says: "Except for pods, nothing is left over while a queue with weight is below its ceiling.", Check: eachResource(noWaste)},
	{Name: "volcano.one_level", Says: "Except for pods, without guarantees all queues below their ceiling get the same for each unit of weight, and none gets more.", Check: eachResource(oneLevel)},
	{Name: "volcano.relative_weights", Says: "Doubling all weights changes nothing but, at most, pods.", Check: relativeWeights},
	{Name: "volcano.any_order", Says: "Reordering the queues changes nothing but, at most, pods.", Check: anyOrder},
}

// A division is the answer in one resource, for the queues that are not idle.
type division struct {
	resource          string
	total, guaranteed float64
	weights, sum      float64
	parts             []laws.Part // whose limit is the queue's ceiling
	queues, resources int         // of the whole case
}

// slack is the tolerance of a sum over the queues.
func (d division) slack() float64 { return tolerance * float64(len(d.parts)) }

// eachResource makes a law of one about a single resource. Such laws hold only
// if a queue that is not idle has weight.
func eachResource(check func(division) error) func(*deservedTrial) error {
	return func(t *deservedTrial) error {
		verdict := family.ErrSkip
		for _, r := range lists.Keys(t.In.Total) {
			d := divisionOf(t, r)
			if d.weights == 0 {
				break
			}
			if err := check(d); err == nil {
				verdict = nil
			} else if !errors.Is(err, family.ErrSkip) {
				return fmt.Errorf("of %q, %w", r, err)
			}
		}
		return verdict
	}
}

func divisionOf(t *deservedTrial, r string) division {
	d := division{resource: r, total: float64(t.In.Total[r]), queues: len(t.In.Queues), resources: len(t.In.Total)}
	for _, q := range t.In.Queues {
		d.guaranteed += float64(q.Guarantee[r])
	}
	for i, q := range t.In.Queues {
		if q.Idle {
			continue
		}
		// A queue is given its guarantee whether or not it asks for it.
		guarantee, request := q.Guarantee[r], q.Request[r]
		p := laws.Part{
			Queue: "queue " + strconv.Itoa(i), Weight: q.Weight, Guarantee: guarantee, Demand: max(request, guarantee),
			Limit: min(int64(max(d.total-d.guaranteed, 0))+guarantee, request), Amount: t.Out.Deserved[i][r], Slack: tolerance,
		}
		if limit, given := q.Capability[r]; given && (limit > 0 || r != "cpu" && r != "memory") {
			p.Limit = min(p.Limit, limit)
		}
		d.parts = append(d.parts, p)
		d.weights += float64(p.Weight)
		d.sum += p.Amount
	}
	return d
}

func withinBounds(d division) (err error) {
	for _, p := range d.parts {
		err = cmp.Or(err, laws.Guaranteed(p), laws.WithinLimit(p))
	}
	return err
}

func noOvercommit(d division) error {
	if d.guaranteed > d.total {
		return family.ErrSkip
	}
	// The definition itself leaves a sum up to this uncorrected, as rounding.
	most := d.total + max(d.slack(), float64(float64(d.queues)*d.total*0x1p-50))
	return laws.WithinCapacity(d.sum, int64(d.total), most-d.total)
}

func noWaste(d division) (err error) {
	if d.resource == "pods" {
		return family.ErrSkip
	}
	for _, p := range d.parts {
		// A queue closes once its part of what is left is lost in rounding, which
		// can be early for a large guarantee with a minute part of the weight.
		lost := float64(p.Guarantee) * 0x1p-52 * d.weights / float64(p.Weight)
		err = cmp.Or(err, laws.NoWaste(p, d.total-d.sum, d.slack()+lost))
	}
	return err
}

// oneLevel compares the queue that gets most for its weight with the one that
// gets least, of those that want more.
func oneLevel(d division) error {
	if d.resource == "pods" || d.guaranteed > 0 {
		return family.ErrSkip
	}
	most, least := 0.0, math.Inf(1)
	var richest, poorest laws.Part
	for _, p := range d.parts {
		if p.Weight == 0 {
			if p.Amount > tolerance {
				return fmt.Errorf("%v without any weight", p)
			}
			continue
		}
		// Each round rounds an entitlement once, and filling takes some 32 rounds for
		// each resource. Near the largest amounts that adds up to more than the tolerance.
		wantsMore := p.WantsMore()
		p.Slack = max(tolerance, p.Amount*float64(32*d.resources)*0x1p-53)
		if level := (p.Amount - p.Slack) / float64(p.Weight); level > most {
			most, richest = level, p
		}
		if level := (p.Amount + p.Slack) / float64(p.Weight); level < least && wantsMore {
			least, poorest = level, p
		}
	}
	if least < 0 {
		return errors.New(poorest.String())
	}
	return laws.Fair(poorest, richest)
}

func relativeWeights(t *deservedTrial) error {
	t.Assume(len(t.In.Queues) > 0)
	doubled := deservedIn{Total: t.In.Total, Queues: lists.Edited(t.In.Queues, func(q *volcanoref.Claim) { q.Weight *= 2 })}
	return t.CloseOn("with all weights doubled", doubled, sameButForPods)
}

func anyOrder(t *deservedTrial) error {
	t.Assume(len(t.In.Queues) >= 2)
	out, err := reordered(t.Draw(), t.In, t.Ask)
	t.Require(err)
	if err := sameButForPods(t.In, out, t.Out); err != nil {
		return fmt.Errorf("with the queues reordered, %w", err)
	}
	return nil
}

// sameButForPods compares two answers, each of which may be off by the tolerance.
func sameButForPods(_ deservedIn, got, want deservedOut) error {
	return entitlementsWithin(got, want, 2*tolerance, math.Inf(1))
}
