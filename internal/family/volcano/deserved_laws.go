package volcano

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
)

type deservedTrial = family.Trial[deservedIn, deservedOut]

var deservedLaws = []family.Law[deservedIn, deservedOut]{
	{
		Name:  "volcano.within_bounds",
		Says:  "A queue deserves at least its guarantee, and more only up to its ceiling.",
		Check: eachResource(withinBounds),
	},
	{
		Name:  "volcano.no_overcommit",
		Says:  "Where the guarantees fit, the queues together deserve no more than the total.",
		Check: eachResource(noOvercommit),
	},
	{
		Name:  "volcano.no_waste",
		Says:  "Except for pods, nothing is left over while a queue with weight is below its ceiling.",
		Check: eachResource(noWaste),
	},
	{
		Name:  "volcano.one_level",
		Says:  "Except for pods, without guarantees all queues below their ceiling get the same for each unit of weight, and none gets more.",
		Check: eachResource(oneLevel),
	},
	{
		Name:  "volcano.relative_weights",
		Says:  "Doubling all weights changes nothing but, at most, pods.",
		Check: relativeWeights,
	},
	{
		Name:  "volcano.any_order",
		Says:  "Reordering the queues changes nothing but, at most, pods.",
		Check: anyOrder,
	},
}

// A division is the answer in one resource, for the queues that are not idle.
type division struct {
	resource          string
	total, guaranteed float64
	weights, sum      float64
	portions          []portion
	queues, resources int // of the whole case
}

type portion struct {
	queue                                int
	weight, guarantee, ceiling, deserved float64
}

// slack is the tolerance of a sum over the queues.
func (d division) slack() float64 { return tolerance * float64(len(d.portions)) }

// eachResource makes a law of one about a single resource. Such laws hold only
// if a queue that is not idle has weight.
func eachResource(check func(division) error) func(*deservedTrial) error {
	return func(t *deservedTrial) error {
		verdict := family.ErrSkip
		for _, r := range resourcesOf(t.In.Total) {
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
		p := portion{queue: i, weight: float64(q.Weight), guarantee: float64(q.Guarantee[r]), deserved: t.Out.Deserved[i][r]}
		p.ceiling = min(max(d.total-d.guaranteed, 0)+p.guarantee, float64(q.Request[r]))
		if limit, given := q.Capability[r]; given && (limit > 0 || r != "cpu" && r != "memory") {
			p.ceiling = min(p.ceiling, float64(limit))
		}
		d.portions = append(d.portions, p)
		d.weights += p.weight
		d.sum += p.deserved
	}
	return d
}

func withinBounds(d division) error {
	for _, p := range d.portions {
		if most := max(p.guarantee, p.ceiling); p.deserved < p.guarantee-tolerance || p.deserved > most+tolerance {
			return fmt.Errorf("queue %d deserves %v, outside %v to %v", p.queue, p.deserved, p.guarantee, most)
		}
	}
	return nil
}

func noOvercommit(d division) error {
	if d.guaranteed > d.total {
		return family.ErrSkip
	}
	// The definition itself leaves so much uncorrected, as rounding.
	if d.sum > d.total+max(d.slack(), float64(float64(d.queues)*d.total*0x1p-50)) {
		return fmt.Errorf("the queues deserve %v out of %v", d.sum, d.total)
	}
	return nil
}

func noWaste(d division) error {
	if d.resource == "pods" {
		return family.ErrSkip
	}
	left := d.total - d.sum - d.slack()
	for _, p := range d.portions {
		// A queue closes once its part of what is left is lost in rounding, which
		// can be early for a large guarantee with a minute part of the weight.
		noticeable := left*p.weight/d.weights > p.guarantee*0x1p-52
		if noticeable && p.deserved < p.ceiling-tolerance {
			return fmt.Errorf("%v is left over, yet queue %d deserves %v with a ceiling of %v", d.total-d.sum, p.queue, p.deserved, p.ceiling)
		}
	}
	return nil
}

// oneLevel looks for a level that explains every entitlement. Each queue puts
// a floor under it, and each below its ceiling also a roof over it.
func oneLevel(d division) error {
	if d.resource == "pods" || d.guaranteed > 0 {
		return family.ErrSkip
	}
	floor, roof := 0.0, math.Inf(1)
	var richest, poorest portion
	for _, p := range d.portions {
		if p.weight == 0 {
			if p.deserved > tolerance {
				return fmt.Errorf("queue %d deserves %v without any weight", p.queue, p.deserved)
			}
			continue
		}
		// Each round rounds an entitlement once, and filling takes some 32 rounds for
		// each resource. Near the largest amounts that adds up to more than the tolerance.
		doubt := max(tolerance, p.deserved*float64(32*d.resources)*0x1p-53)
		if level := (p.deserved - doubt) / p.weight; level > floor {
			floor, richest = level, p
		}
		if level := (p.deserved + doubt) / p.weight; level < roof && p.deserved < p.ceiling-tolerance {
			roof, poorest = level, p
		}
	}
	if floor > roof {
		return fmt.Errorf("queue %d gets %v for a weight of %v, while queue %d wants more than its %v for a weight of %v",
			richest.queue, richest.deserved, richest.weight, poorest.queue, poorest.deserved, poorest.weight)
	}
	return nil
}

func relativeWeights(t *deservedTrial) error {
	if len(t.In.Queues) == 0 {
		return family.ErrSkip
	}
	doubled := deservedIn{Total: t.In.Total, Queues: slices.Clone(t.In.Queues)}
	for i := range doubled.Queues {
		doubled.Queues[i].Weight *= 2
	}
	out, err := t.Ask(doubled)
	if err != nil {
		return err
	}
	return unchangedBy("with all weights doubled", out, t.Out)
}

func anyOrder(t *deservedTrial) error {
	if len(t.In.Queues) < 2 {
		return family.ErrSkip
	}
	out, err := reordered(t.Draw(), t.In, t.Ask)
	if err != nil {
		return err
	}
	return unchangedBy("with the queues reordered", out, t.Out)
}

// unchangedBy compares two answers, each of which may be off by the tolerance.
func unchangedBy(change string, got, want deservedOut) error {
	if err := entitlementsWithin(got, want, 2*tolerance, math.Inf(1)); err != nil {
		return fmt.Errorf("%s, %w", change, err)
	}
	return nil
}
