package cluster

import (
	"slices"

	"github.com/schedkern/schedkern/props"
)

// A Placement is the suite for a function that binds waiting pods to nodes and
// devices, in one pass and without evicting. The Shape starts with no features;
// add those that the function knows, such as [Gangs], [Spread] or [SharedDevices].
//
// By default it checks [props.PlacementValid], [props.PlacementWithinCapacity],
// [PlacementProgress], [PlacementSelects], [QueueWithinLimits], [GangMinimum],
// [DevicesGranted], [DevicesWithinCapacity] and [SpreadWithinSkew]. You may claim
// [props.PlacementComplete], [PlacementExhaustive], [PlacementPriority],
// [GangIgnoresGated], [GangLeavesNothing], and a policy: [props.ScorePacks] or
// [props.ScoreSpreads] for nodes, [DevicesPack] or [DevicesSpread] for shared
// devices. To a [props.Rule], the answer is a [Decision].
type Placement[In any] struct {
	// Place returns the bindings, in any order. An error counts as none.
	Place func(In) ([]Binding, error)

	// The inputs, as the package's documentation describes.
	Shape  Shape
	Adjust func(*Cluster)
	Build  func(Cluster) In
}

// bindingLaws hold of every turn of a scheduler.
var bindingLaws = []law[turn]{{
	name: props.PlacementValid, check: turn.valid,
	says: "Only pods that wait and are not gated are bound, each once, to nodes that exist.",
}, {
	name: props.PlacementWithinCapacity, check: ifValid(turn.withinCapacity),
}, {
	name: PlacementSelects, about: Selectors | Cordons, check: ifValid(turn.selects),
	says: "A pod goes only to a schedulable node with the labels that its job selects.", needs: "a pod that is placed, and a node that it may not go to",
}, {
	name: QueueWithinLimits, about: Limits | Borrowing, check: ifValid(turn.withinLimits),
	says: "No pod takes its queue or an ancestor over a limit.", needs: "a pod that is placed",
}, {
	name: GangMinimum, about: Gangs, check: ifValid(turn.wholeGangs),
	says: "A gang gets its minimum or nothing.", needs: "a gang that is placed",
}, {
	name: DevicesGranted, about: Devices, check: ifValid(turn.devicesGranted),
	says: "Each container gets as many distinct devices of its node as it needs, and none that is lost.", needs: "a container that is placed",
}, {
	name: DevicesWithinCapacity, about: Devices, check: ifValid(turn.devicesWithinCapacity),
	says: "Every device stays within its capacity and slots, recounted from what was handed out.", needs: "a container that gets a device",
}, {
	name: SpreadWithinSkew, about: Spread, check: ifValid(turn.withinSkew),
	says: "A pod goes only to a domain that is then within the skew of the emptiest.", needs: "a pod that spreads and is placed",
}}

// passLaws hold of a turn after which the scheduler has no more to do.
var passLaws = []law[turn]{{
	name: props.PlacementComplete, onRefusal: true, check: ifValid(turn.complete),
	says: "No job is left waiting that fits in what is left.",
}, {
	name: PlacementExhaustive, claim: true, onRefusal: true, check: ifValid(turn.exhaustive),
	says: "No job is left waiting for which some choice of pods, nodes and devices works.", needs: "a pod that is left out",
}}

var placementLaws = slices.Concat(bindingLaws, passLaws, []law[turn]{{
	name: PlacementProgress, onRefusal: true, check: turn.progress,
	says: "If the waiting jobs are in one queue and each of them fits, something is placed.", needs: "waiting jobs that all fit",
}, {
	name: PlacementPriority, claim: true, check: ifValid(turn.byPriority),
	says: "No job is left waiting for room that went to a job of its queue with a lower priority.", needs: "a job that is left out, and a lower one that is placed",
}})

type placement = *props.Trial[Cluster, Decision]

var bystanderLaws = []law[placement]{{
	name: GangIgnoresGated, claim: true, about: Gates, check: ignoresGated,
	says: "A pod that cannot run keeps no other from being placed.", needs: "a gated pod, and a job that is left out",
}, {
	name: GangLeavesNothing, claim: true, about: Gangs, check: leavesNothing,
	says: "A gang that is refused keeps no other job from being placed.", needs: "a gang that is refused, and another job that is left out",
}}

// Plan implements [props.Suite].
func (p Placement[In]) Plan() (*props.Plan, error) {
	if p.Place == nil {
		return nil, missing("Place")
	}
	in := inputs[In]{placing, p.Shape, p.Adjust, p.Build}
	judge := func(t placement, check func(turn) error) error { return check(newTurn(t.In, t.Out)) }
	return plan(in, props.Model[Cluster, In, Decision]{
		Name: "cluster-placement", Ties: alike,
		Rules: slices.Concat(rules(in.features(), placementLaws, judge), rules(in.features(), slices.Concat(bystanderLaws, policyLaws), onTrial)),
		Call: func(_ Cluster, in In, _ func()) (Decision, error) {
			bindings, err := p.Place(in)
			if err != nil {
				return Decision{}, err
			}
			return Decision{Bind: bindings}.clone(), nil
		},
		Timed: deciding(func(in In) (Decision, error) {
			bindings, err := p.Place(in)
			return Decision{Bind: bindings}, err
		}),
	})
}
