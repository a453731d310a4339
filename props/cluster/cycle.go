package cluster

import (
	"errors"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// A Cycle is the suite for a whole scheduler. It is run once a second, while jobs
// arrive at their Created time and leave a Duration after they start. Jobs with
// pods that run are there from the start, and terminating pods leave after the
// first cycle. An evicted pod waits again. The run ends once nothing is due and
// three cycles in a row have done nothing. The Shape starts with no features.
//
// By default it checks [CycleRests], [CycleNoStarvation] and, in every cycle, the
// laws of a [Placement] on what is bound. You may claim [CycleEvictsForUse],
// [GangSurvives] and, of the cycles that do nothing, [props.PlacementComplete]
// and [PlacementExhaustive]. A failure is printed as a [Cluster], and the answer
// is a []Decision with one for each cycle.
type Cycle[In any] struct {
	// Schedule runs one cycle. An error ends the run as a refusal.
	Schedule func(In) (Decision, error)

	// Set both of these, or neither, to test a scheduler that keeps state. Build
	// is then called once and not before every cycle, and Schedule must record
	// its own decisions. Leave gets each pod as it last was, running or not.
	Arrive func(In, Job)
	Leave  func(In, Pod)

	// The inputs, as the package's documentation describes.
	Shape  Shape
	Adjust func(*Cluster)
	Build  func(Cluster) In
}

var cycleRests = law[history]{
	name: CycleRests, check: history.rests,
	says: "Once no job arrives or leaves, the scheduler comes to rest.", needs: "a cycle that does something",
}

var cycleLaws = slices.Concat(
	inCycles(bindingLaws, func(turn) bool { return true }),
	inCycles([]law[turn]{gangSurvives}, func(turn) bool { return true }),
	inCycles(passLaws, turn.empty),
	[]law[history]{cycleRests, {
		name: CycleNoStarvation, check: history.noStarvation,
		says: "Jobs of one queue that each fit do not wait for ever on an idle cluster.", needs: "a run after which no pod runs",
	}, {
		name: CycleEvictsForUse, claim: true, check: history.evictsForUse,
		says: "A pod is not evicted only to be put back where it was, with nothing started meanwhile.", needs: "an eviction",
	}},
)

// Plan implements [props.Suite].
func (cy Cycle[In]) Plan() (*props.Plan, error) {
	return cy.plan("cycle", cycling, cycleLaws)
}

func (cy Cycle[In]) plan(name string, sc scenario, laws []law[history]) (*props.Plan, error) {
	if cy.Build == nil {
		cy.Build, _ = any(func(c Cluster) Cluster { return c }).(func(Cluster) In)
	}
	switch {
	case cy.Schedule == nil:
		return nil, missing("Schedule")
	case cy.Build == nil:
		return nil, fmt.Errorf("set Build to turn a cluster.Cluster into a %T", *new(In))
	case (cy.Arrive == nil) != (cy.Leave == nil):
		return nil, errors.New("set both of the suite's Arrive and Leave, or neither")
	}
	in := inputs[Cluster]{scenario: sc, shape: cy.Shape, adjust: cy.Adjust}
	judge := func(t *props.Trial[Cluster, []Decision], check func(history) error) error {
		h := replay(t.In, t.Out)
		h.trial = t
		return check(h)
	}
	return plan(in, props.Model[Cluster, Cluster, []Decision]{
		Name: name, Rules: rules(in.features(), laws, judge), Call: cy.run,
		Ties:  func(c Cluster, a, b []Decision) bool { return alike(c, merged(a), merged(b)) },
		Timed: func(c Cluster) func() error { return deciding(cy.Schedule)(cy.Build(c)) },
	})
}

// merged has all that the decisions do.
func merged(decisions []Decision) (all Decision) {
	for _, d := range decisions {
		all.Evict, all.Bind = append(all.Evict, d.Evict...), append(all.Bind, d.Bind...)
	}
	return all
}

// run gives the decisions, less the idle ones at the end.
func (cy Cycle[In]) run(c, _ Cluster, step func()) (decisions []Decision, err error) {
	var state In
	simulate(c, func(now Cluster, arrived []Job, left []Pod) (Decision, bool) {
		step()
		if cy.Leave == nil || len(decisions) == 0 {
			state, arrived, left = cy.Build(now.clone()), nil, nil
		}
		for _, pod := range edited(left, (*Pod).unshare) {
			cy.Leave(state, pod)
		}
		for _, job := range edited(arrived, (*Job).unshare) {
			cy.Arrive(state, job)
		}
		var d Decision
		d, err = cy.Schedule(state)
		decisions = append(decisions, d.clone())
		return d, err == nil
	})
	for len(decisions) > 0 && decisions[len(decisions)-1].empty() {
		decisions = decisions[:len(decisions)-1]
	}
	return decisions, err
}

// inCycles applies laws to those cycles of a run that pass a test.
func inCycles(laws []law[turn], test func(turn) bool) (lifted []law[history]) {
	for _, l := range laws {
		lifted = append(lifted, law[history]{name: l.name, claim: l.claim, about: l.about, says: l.says, needs: l.needs, check: func(h history) error {
			return each(h.cycles, func(c cycle) error {
				if !test(c.turn) {
					return props.ErrNotExercised
				}
				err := l.check(c.turn)
				if broken(err) {
					return fmt.Errorf("at second %d, %w", c.second, err)
				}
				return err
			})
		}})
	}
	return lifted
}

func (h history) rests() error {
	if h.restless {
		last := h.cycles[len(h.cycles)-1]
		return fmt.Errorf("at second %d it still acts, long after the last job came or went: %+v", last.second, last.Decision)
	}
	return exercisedIf(len(h.trial.Out) > 0)
}

func (h history) noStarvation() error {
	if !h.atRest || !every(h.end.Jobs, func(j Job) bool { return count(j.Pods, Pod.runs) == 0 }) {
		return props.ErrNotExercised
	}
	if h.end.mustProgress() {
		return fmt.Errorf("%s waits for ever, though no pod runs and it fits", h.end.Pending().Name)
	}
	return nil
}

func (h history) evictsForUse() error {
	wasOn := map[string]string{} // the pods evicted since another was last bound
	return each(h.cycles, func(c cycle) error {
		for _, name := range c.Evict {
			_, pod := c.before.pod(name)
			wasOn[name] = pod.Node
		}
		if len(c.Bind) > 0 && every(c.Bind, func(b Binding) bool { return wasOn[b.Pod] == b.Node }) && len(c.Bind) == len(wasOn) {
			return fmt.Errorf("at second %d, %s is put back on %s, from which it was evicted for nothing", c.second, c.Bind[0].Pod, c.Bind[0].Node)
		}
		if len(c.Bind) > 0 {
			clear(wasOn)
		}
		return exercisedIf(len(c.Evict) > 0)
	})
}
