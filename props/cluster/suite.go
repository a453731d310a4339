package cluster

import (
	"errors"
	"fmt"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/typical"
)

// This file holds what the suites have in common.

// inputs are the fields by which every suite makes its inputs.
type inputs[In any] struct {
	scenario scenario
	shape    Shape
	adjust   func(*Cluster)
	build    func(Cluster) In
}

// plan completes a model with its inputs.
func plan[In, Out any](in inputs[In], m props.Model[Cluster, In, Out]) (*props.Plan, error) {
	if err := in.shape.validate(); err != nil {
		return nil, err
	}
	m.Gen, m.Build, m.Mutates = in.draw, in.build, true
	return m.Plan()
}

func (in inputs[In]) features() Feature { return in.shape.features(in.scenario) }

func (in inputs[In]) draw(s *draw.Source) Cluster {
	c := in.shape.draw(s, in.scenario)
	if in.adjust == nil {
		return c
	}
	in.adjust(&c)
	if typical.Wanted(s) {
		return c // to validate it would take n² steps
	}
	err := c.validate()
	if n := count(c.Jobs, Job.waits); err == nil && in.scenario.onePending() && n != 1 {
		err = fmt.Errorf("%d jobs have pods that wait; want 1", n)
	}
	if err != nil {
		panic(fmt.Errorf("after Adjust, %w", err))
	}
	return c
}

func missing(field string) error { return fmt.Errorf("the suite's %s is not set", field) }

// A law is a [props.Rule] that applies if one of some features is on.
type law[T any] struct {
	name  props.Law
	claim bool
	about Feature // 0 if it always applies
	says  string
	needs string
	check func(T) error

	onRefusal bool // an error from the function counts as doing nothing
}

// rules makes rules of the laws that apply. Judge runs a check on a call.
func rules[T, Out any](on Feature, laws []law[T], judge func(t *props.Trial[Cluster, Out], check func(T) error) error) (rules []props.Rule[Cluster, Out]) {
	for _, l := range laws {
		if l.about == 0 || l.about&on != 0 {
			rules = append(rules, props.Rule[Cluster, Out]{
				Law: l.name, Claim: l.claim, Says: l.says, Needs: l.needs, OnRefusal: l.onRefusal,
				Check: func(t *props.Trial[Cluster, Out]) error { return judge(t, l.check) },
			})
		}
	}
	return rules
}

// onTrial is the judge for checks that take the call as it is.
func onTrial[Out any](t *props.Trial[Cluster, Out], check func(*props.Trial[Cluster, Out]) error) error {
	return check(t)
}

func broken(verdict error) bool { return verdict != nil && !errors.Is(verdict, props.ErrNotExercised) }

// each joins the verdicts on some parts: the first fault, or else whether any was exercised.
func each[T any](parts []T, check func(T) error) error {
	verdict := props.ErrNotExercised
	for _, part := range parts {
		if err := check(part); broken(err) {
			return err
		} else if err == nil {
			verdict = nil
		}
	}
	return verdict
}

// exercisedIf is the verdict of a check that found nothing wrong.
func exercisedIf(exercised bool) error {
	if exercised {
		return nil
	}
	return props.ErrNotExercised
}

// deciding is the Timed of a function that returns a decision.
func deciding[In any](decide func(In) (Decision, error)) func(In) func() error {
	return func(in In) func() error {
		return func() error {
			d, err := decide(in)
			return typical.Busy(len(d.Evict)+len(d.Bind), err)
		}
	}
}
