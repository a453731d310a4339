package props

import (
	"errors"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/engine/search"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/inspect"
)

// A function is a function under test whose laws are stated over a model.
type function[M model[M], In, Out any] struct {
	inputs[M, In]
	name     string
	generate func(Shape, *draw.Source) M
	invoke   func(*trial, M, In) (Out, error)

	// vary, if set, gives some cases a second input like the first.
	vary func(Shape, *draw.Source, M) M

	// margin, if set, is the trial's margin for answers to a model.
	margin func(m M, tolerance float64) float64

	// byName, if set, is an answer in a form that does not depend on the order of lists.
	byName func(M, Out) *inspect.Value
}

// An answer is what the function gave for one input.
type answer[M, Out any] struct {
	model M
	out   Out
	err   error // a refusal or a crash
}

// A judgement is a law's view of a case: one answer, or two if inputs vary.
type judgement[M, Out any] struct {
	*trial
	answers []answer[M, Out]
}

var pairLabels = [...]string{"first", "second"}

// A lawOf is a rule for a function with model M and answer Out.
type lawOf[M, Out any] = rule[judgement[M, Out]]

// onAnswers makes a rule of a check of each answer that is no refusal.
func onAnswers[M, Out any](law Law, check func(*trial, M, Out) error) lawOf[M, Out] {
	return onCalls(law, func(t *trial, a answer[M, Out]) error {
		if a.err != nil {
			return ErrNotExercised
		}
		return check(t, a.model, a.out)
	})
}

// onCalls makes a rule of a check of each answer, refusal or crash.
func onCalls[M, Out any](law Law, check func(*trial, answer[M, Out]) error) lawOf[M, Out] {
	return newRule(law, func(j judgement[M, Out]) error {
		return judgeEach(len(j.answers), func(i int) error {
			a := j.answers[i]
			err := check(j.trial, a)
			switch {
			case err == nil || a.err != nil || errors.Is(err, ErrNotExercised):
				return err
			case len(j.answers) > 1:
				return fmt.Errorf("answer to %s = %s\n%w", pairLabels[i], brief(a.out), err)
			}
			return fmt.Errorf("answer = %s\n%w", brief(a.out), err)
		})
	})
}

// onPairs makes a rule of a check of two answers, which it gets in both orders.
func onPairs[M, Out any](law Law, check func(t *trial, a, b answer[M, Out]) error) lawOf[M, Out] {
	return newRule(law, func(j judgement[M, Out]) error {
		if len(j.answers) < 2 || j.answers[0].err != nil || j.answers[1].err != nil {
			return ErrNotExercised
		}
		return judgeEach(2, func(i int) error { return check(j.trial, j.answers[i], j.answers[1-i]) })
	})
}

// A functionCase is the one or two inputs of a case.
type functionCase[M model[M], In, Out any] struct {
	*function[M, In, Out]
	judgement[M, Out]
	probes []*probe[In, Out]
}

func (f *function[M, In, Out]) plan(laws ...lawOf[M, Out]) (*plan, error) {
	if err := f.complete(); err != nil {
		return nil, err
	}
	type thisCase = *functionCase[M, In, Out]
	rules := []rule[thisCase]{
		newRule(CallKeepsInput, func(c thisCase) error { return judgeAll(c.probes, (*probe[In, Out]).keepsInput) }),
		newRule(CallRepeatable, func(c thisCase) error { return judgeAll(c.probes, (*probe[In, Out]).repeatable) }),
	}
	if f.byName != nil {
		rules = append(rules, newRule(CallAnyOrder, thisCase.anyOrder).needing(f.build != nil, "Build"))
	}
	for _, law := range laws {
		rules = append(rules, rule[thisCase]{law.law, func(c thisCase) error { return law.check(c.judgement) }, law.lacks})
	}
	return newPlan(f.name, f.draw, rules...), nil
}

func (f *function[M, In, Out]) draw(t *trial, s *draw.Source) *functionCase[M, In, Out] {
	c := &functionCase[M, In, Out]{function: f, judgement: judgement[M, Out]{trial: t}}
	c.addDrawn(s)
	if f.margin != nil {
		t.margin = f.margin(c.answers[0].model, t.tolerance)
	}
	first := search.Choices(s)
	switch {
	case f.vary == nil || !s.Chance(0.8):
		show(t, "input", c.probes[0].in)
		return c
	case s.Chance(0.4):
		c.addDrawn(s)
	case f.gen == nil:
		c.addModel(f.vary(f.shape, s, c.answers[0].model))
	default:
		c.addDrawn(search.Replay(nudged(s, first)))
	}
	for i, label := range pairLabels {
		show(t, label, c.probes[i].in)
	}
	return c
}

// nudged raises one of the choices. That varies a value while keeping it one
// that its generator gives, which editing its model would not.
func nudged(s *draw.Source, choices []uint64) []uint64 {
	choices = slices.Clone(choices)
	if len(choices) > 0 {
		choices[s.Index(len(choices))] += uint64(s.Int64(1, ordinaryMax))
	}
	return choices
}

func (c *functionCase[M, In, Out]) addDrawn(s *draw.Source) {
	if c.gen == nil {
		c.addModel(c.generate(c.shape, s))
		return
	}
	in, fresh := drawInput(s, c.gen)
	c.add(mustBeValid("Describe", c.describe(in).arranged(asListed)), in, fresh)
}

func (c *functionCase[M, In, Out]) addModel(m M) {
	m = c.adjusted(m)
	fresh := func() In { return c.build(m.arranged(asListed)) }
	c.add(m, fresh(), fresh)
}

func (c *functionCase[M, In, Out]) add(m M, in In, fresh func() In) {
	c.answers = append(c.answers, answer[M, Out]{model: m})
	c.probes = append(c.probes, c.newProbe(m, in, fresh))
}

func (c *functionCase[M, In, Out]) newProbe(m M, in In, fresh func() In) *probe[In, Out] {
	call := func(in In) (Out, error) { return c.invoke(c.trial, m, in) }
	return &probe[In, Out]{trial: c.trial, f: call, in: in, fresh: fresh}
}

func (c *functionCase[M, In, Out]) run() {
	for i, p := range c.probes {
		p.run()
		c.answers[i].out, c.answers[i].err = p.out, p.err
	}
}

// anyOrder builds even the listed order anew, since Build may leave out what Gen put in.
func (c *functionCase[M, In, Out]) anyOrder() error {
	listed := c.answers[0].model
	want := c.askArranged(listed, asListed)
	for _, o := range []order{reversed, rotated} {
		got := c.askArranged(listed, o)
		if d := want.diff(c.likeness(), got); d != nil && !crashed(want.err) && !crashed(got.err) {
			how := map[order]string{reversed: "reversed", rotated: "starting from their second item"}[o]
			return fmt.Errorf("answer%s is %s, but with the lists %s it is %s", d.Path, d.A, how, d.B)
		}
	}
	return exercisedIf(want.err == nil && differ(c.trial, listed, listed.arranged(reversed)))
}

func (c *functionCase[M, In, Out]) askArranged(listed M, o order) outcome {
	m := listed.arranged(o)
	p := c.newProbe(m, c.build(listed.arranged(o)), nil)
	out, err := p.ask(p.in)
	return outcomeOf(out, err, func(out Out) *inspect.Value { return c.byName(m, out) })
}

// plain adapts a function that needs neither the trial nor the model.
func plain[M, In, Out any](f func(In) (Out, error)) func(*trial, M, In) (Out, error) {
	return func(_ *trial, _ M, in In) (Out, error) { return f(in) }
}
