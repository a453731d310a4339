package cluster

import (
	"cmp"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/internal/typical"
)

// A Division is the suite for a function that divides [Cluster.Total] down a
// tree of queues, each of which wants its [Cluster.Demand]. The Shape starts
// with [Nesting], [Weights], [Guarantees] and [Limits].
//
// It has the laws of a [props.Division], for the children of each parent and
// each resource. By default it checks [props.DivisionWithinCapacity],
// [props.DivisionBounds] and [props.DivisionWithinDemand]. You may claim
// [props.DivisionNoWaste], [props.DivisionFair], [props.DivisionEqual] and
// [props.CallAnyOrder].
type Division[In any, N props.Number] struct {
	// Divide returns the parts by queue, and then by resource. What it leaves
	// out is 0 or, for a parent, the sum of its children's parts. It may call
	// step on each turn of its loops; an endless loop is then found at once.
	Divide func(in In, step func()) (map[string]map[string]N, error)

	// MaxSteps is the budget of steps. The default is 2,000 × (queues + 1) for each resource.
	MaxSteps int

	// Slack is by how much a part may miss a law, for a function that stops at a
	// fixed epsilon. Float parts also have the tolerance, relative to the total.
	Slack float64

	// The inputs, as the package's documentation describes.
	Shape  Shape
	Adjust func(*Cluster)
	Build  func(Cluster) In
}

var divisionLaws = []law[split]{{
	name: props.DivisionWithinCapacity, check: split.withinParent,
	says: "The parts of a queue's children add up to no more than its own, when their guarantees fit in it.",
}, {
	name: props.DivisionBounds, check: split.withinBounds,
}, {
	name: props.DivisionWithinDemand, check: split.withinDemand,
}, {
	name: props.DivisionNoWaste, check: split.noWaste,
}, {
	name: props.DivisionFair, check: split.fair,
}, {
	name: props.DivisionEqual, check: split.equal,
	says: "A queue that wants more gets at most one unit less than a sibling of the same weight and guarantee.", needs: "two such siblings",
}}

// Plan implements [props.Suite].
func (d Division[In, N]) Plan() (*props.Plan, error) {
	if d.Divide == nil {
		return nil, missing("Divide")
	}
	in := inputs[In]{dividing, d.Shape, d.Adjust, d.Build}
	return plan(in, props.Model[Cluster, In, map[string]map[string]N]{
		Name: "tree-division", Rules: rules(in.features(), divisionLaws, d.judge), Reorder: Cluster.reversed, Margin: d.margin,
		MaxSteps: func(c Cluster) int { return cmp.Or(d.MaxSteps, 2000*(len(c.Queues)+1)*max(len(c.resources()), 1)) },
		Call: func(_ Cluster, in In, step func()) (map[string]map[string]N, error) {
			parts, err := d.Divide(in, step)
			kept := make(map[string]map[string]N, len(parts))
			for queue := range parts {
				kept[queue] = maps.Clone(parts[queue])
			}
			return kept, err
		},
		Timed: func(in In) func() error {
			return func() error {
				parts, err := d.Divide(in, func() {})
				return typical.Busy(len(parts), err)
			}
		},
	})
}

// slack is by how much one part of a total may be off.
func (d Division[In, N]) slack(total int64, tolerance float64) float64 {
	if half := 0.5; N(half) == 0 {
		tolerance = 0
	}
	if total > 1<<48 { // our own sums begin to round
		tolerance += 0x1p-48
	}
	return d.Slack + tolerance*float64(max(total, 1))
}

// margin allows for float sums that are taken in another order.
func (d Division[In, N]) margin(c Cluster, tolerance float64) (margin float64) {
	for _, total := range c.Total() {
		margin = max(margin, d.slack(total, tolerance))
	}
	return margin
}

func part[N props.Number](c Cluster, parts map[string]map[string]N, queue, resource string) (sum float64) {
	if own, given := parts[queue][resource]; given {
		return float64(own)
	}
	for _, child := range c.Children(queue) {
		sum += part(c, parts, child.Name, resource)
	}
	return sum
}

func (d Division[In, N]) judge(t *props.Trial[Cluster, map[string]map[string]N], check func(split) error) error {
	c, total := t.In, t.In.Total()
	return each(c.resources(), func(resource string) error {
		return each(slices.Concat([]Queue{{}}, c.Queues), func(parent Queue) error {
			s := split{parent: "the cluster", resource: resource, whole: float64(total[resource]), slack: d.slack(total[resource], t.Tolerance())}
			if parent.Name != "" {
				s.parent, s.whole = parent.Name, part(c, t.Out, parent.Name, resource)
			}
			for _, child := range c.Children(parent.Name) {
				p := c.portion(child, resource)
				p.part = part(c, t.Out, child.Name, resource)
				s.children, s.guaranteed = append(s.children, p), s.guaranteed+p.guarantee
			}
			if len(s.children) == 0 {
				return props.ErrNotExercised
			}
			return check(s)
		})
	})
}
