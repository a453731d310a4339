package cluster

import "github.com/schedkern/schedkern/props"

// A Preemption is the suite for a function that picks the pods to evict for the
// one job that waits, which is [Cluster.Pending]. It has one pod, unless [Gangs]
// is on. The Shape starts with no features; add [Guarantees] to test reclaiming.
//
// By default it checks [props.VictimsDistinct], [props.VictimsEligible] and
// [ReclaimFromBorrowers]. You may claim the other laws of [props.Victims], and
// [VictimsUseful], [VictimsNotAgain], [VictimsAwaited], [GangSurvives],
// [ReclaimFromBranch], [ReclaimKeepsGuarantee] and [ReclaimWithinGuarantee].
//
// Where a law holds up other victims as better, those break no gang and no guarantee.
type Preemption[In any] struct {
	// Preempt returns the victims and, if the function chooses them, the nodes
	// for the job's pods. If no set will do, it may return nothing, or an error.
	Preempt func(In) (Decision, error)

	// Eligible says whether the preemptor may evict pods of a job. By default it may evict any.
	Eligible func(preemptor, victim Job) bool

	// The inputs, as the package's documentation describes.
	Shape  Shape
	Adjust func(*Cluster)
	Build  func(Cluster) In
}

const needsReclaim = "a victim in another queue"

var gangSurvives = law[turn]{
	name: GangSurvives, claim: true, about: Gangs, check: turn.gangsSurvive,
	says: "A gang that loses pods keeps its minimum, or loses them all.", needs: "a victim in a gang",
}

var preemptionLaws = []law[eviction]{
	{name: props.VictimsDistinct, check: eviction.distinct},
	{name: props.VictimsEligible, check: eviction.allEligible, says: "Every victim is an eligible pod that runs."},
	{name: props.VictimsSufficient, check: eviction.sufficient},
	{name: props.VictimsNeeded, check: eviction.needed},
	{name: props.VictimsMinimal, check: eviction.minimal},
	{name: props.VictimsComplete, check: eviction.complete, onRefusal: true},
	{name: props.VictimsLowest, check: eviction.lowest},
	{name: props.VictimsNoSwap, check: eviction.noSwap},
	{
		name: VictimsUseful, claim: true, check: eviction.useful,
		says: "Every victim, or its gang, holds something that the job can use.", needs: "an eviction",
	}, {
		name: VictimsNotAgain, claim: true, about: Terminating, check: eviction.notAgain,
		says: "A pod that is terminating is not evicted again.", needs: "an eviction",
	}, {
		name: VictimsAwaited, claim: true, about: Terminating, check: eviction.awaited,
		says: "Nobody more is evicted if the job fits once the terminating pods are gone.", needs: "a job that fits only once they are gone",
	}, {
		name: GangSurvives, claim: true, about: Gangs, check: eviction.gangsSurvive,
		says: gangSurvives.says, needs: gangSurvives.needs,
	}, {
		name: ReclaimFromBorrowers, about: Guarantees, check: func(e eviction) error { return e.fromBorrowers(1) },
		says: "A queue that is within its guarantee in every resource loses nothing to another queue.", needs: needsReclaim,
	}, {
		name: ReclaimFromBranch, claim: true, about: Guarantees, check: func(e eviction) error { return e.fromBorrowers(len(e.before.Queues)) },
		says: "A subtree that is within its guarantee in every resource loses nothing to a queue outside it.", needs: needsReclaim,
	}, {
		name: ReclaimKeepsGuarantee, claim: true, about: Guarantees, check: eviction.keepsGuarantees,
		says: "Reclaiming takes nothing that is within a guarantee, in any resource.", needs: needsReclaim,
	}, {
		name: ReclaimWithinGuarantee, claim: true, about: Guarantees, check: eviction.withinGuarantee,
		says: "Reclaiming lifts no queue above its own guarantee, and a queue without one reclaims nothing.", needs: needsReclaim,
	},
}

// Plan implements [props.Suite].
func (p Preemption[In]) Plan() (*props.Plan, error) {
	if p.Preempt == nil {
		return nil, missing("Preempt")
	}
	if p.Eligible == nil {
		p.Eligible = func(_, _ Job) bool { return true }
	}
	in := inputs[In]{preempting, p.Shape, p.Adjust, p.Build}
	judge := func(t *props.Trial[Cluster, Decision], check func(eviction) error) error {
		e := eviction{turn: turn{before: t.In}, job: t.In.Pending(), on: in.features(), eligible: p.Eligible}.of(t.Out.Evict)
		e.Bind = t.Out.Bind
		return check(e)
	}
	return plan(in, props.Model[Cluster, In, Decision]{
		Name: "preemption", Rules: rules(in.features(), preemptionLaws, judge), Ties: alike, Timed: deciding(p.Preempt),
		Call: func(_ Cluster, in In, _ func()) (Decision, error) {
			d, err := p.Preempt(in)
			if err != nil {
				return Decision{}, err
			}
			return d.clone(), nil
		},
	})
}
