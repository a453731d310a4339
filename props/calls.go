package props

import (
	"errors"
	"fmt"

	"github.com/schedkern/schedkern/props/draw"
)

// A function is a function under test whose laws are stated over a model. Every
// suite with a model is one.
type function[M, In, Out any] struct {
	source[M, In]
	name    string
	invoke  func(*trial, M, In) (Out, error)
	mutates bool

	// timed returns the bare call, with nothing of what invoke does for the laws.
	timed func(M, In) func() error

	// margin, if set, is the trial's margin for answers to a model.
	margin func(m M, tolerance float64) float64

	// ties, if set, is presumed to say which answers are equally good.
	ties func(m M, a, b Out) bool

	// positional says that an answer follows the order of the model's lists.
	positional bool

	// byName, if set, is an answer in a form that does not depend on the order of lists.
	byName func(*trial, M, Out) *snapshot
}

// An answer is what the function gave for one input.
type answer[M, Out any] struct {
	model M
	out   Out
	err   error // a refusal or a crash
	steps int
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
				return fmt.Errorf("answer to %s = %s\n%w", pairLabels[i], take(j.trial, a.out).Brief(), err)
			}
			return fmt.Errorf("answer = %s\n%w", take(j.trial, a.out).Brief(), err)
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
type functionCase[M, In, Out any] struct {
	*function[M, In, Out]
	judgement[M, Out]
	given  []input[M, In]
	probes []*probe[In, Out]
}

func (f *function[M, In, Out]) plan(laws ...lawOf[M, Out]) (*Plan, error) {
	if f.err != nil {
		return nil, f.err
	}
	type thisCase = *functionCase[M, In, Out]
	var rules []rule[thisCase]
	if !f.mutates {
		rules = append(rules, newRule(CallKeepsInput, func(c thisCase) error { return judgeAll(c.probes, (*probe[In, Out]).keepsInput) }))
	}
	rules = append(rules,
		newRule(CallRepeatable, thisCase.repeatable),
		newRule(CallExpectedErrors, func(c thisCase) error { return judgeAll(c.probes, (*probe[In, Out]).expectedErrors) }))
	if f.byName != nil {
		rules = append(rules, newRule(CallAnyOrder, thisCase.anyOrder).needing(f.lacksOrder == "", f.lacksOrder))
	}
	for _, law := range laws {
		rules = append(rules, rule[thisCase]{law.law, func(c thisCase) error { return law.check(c.judgement) }, law.lacks})
	}
	p := newPlan[M, Out](f.name, f.newCase, rules...)
	p.trialTypes = append(p.trialTypes, (*Trial[In, Out])(nil))
	return p.timing(f.ready), nil
}

func (f *function[M, In, Out]) ready(s *draw.Source) readyCall {
	m, in := f.drawOne(s)
	return readyCall{f.timed(m, in), in, f.mutates}
}

func (f *function[M, In, Out]) newCase(t *trial) *functionCase[M, In, Out] {
	c := &functionCase[M, In, Out]{function: f, judgement: judgement[M, Out]{trial: t}, given: f.draw(t)}
	if f.margin != nil {
		t.margin = f.margin(c.given[0].model, t.tolerance)
	}
	for i, in := range c.given {
		p := c.newProbe(in.model, in.in, in.fresh)
		if p.ties = statedTies[M, Out](t, in.freshModel); p.ties == nil {
			p.ties = statedTies[In, Out](t, in.fresh)
		}
		if f.ties != nil {
			p.presumeTies(func(a, b Out) bool { return f.ties(in.model, a, b) })
		}
		c.answers, c.probes = append(c.answers, answer[M, Out]{model: in.model}), append(c.probes, p)
		t.subjects = append(t.subjects, in.model)
		label := "input"
		if len(c.given) > 1 {
			label = pairLabels[i]
		}
		if f.built {
			show(t, label, p.in)
		} else {
			showDrawn(t, label, p.in)
		}
	}
	return c
}

func (c *functionCase[M, In, Out]) newProbe(m M, in In, fresh func() In) *probe[In, Out] {
	call := func(in In) (Out, error) { return c.invoke(c.trial, m, in) }
	return &probe[In, Out]{trial: c.trial, f: call, in: in, fresh: fresh, mutates: c.mutates}
}

func (c *functionCase[M, In, Out]) run() {
	for i, p := range c.probes {
		p.run()
		c.answers[i].out, c.answers[i].err = p.out, p.err
		c.answers[i].steps = c.steps
	}
}

func (c *functionCase[M, In, Out]) repeatable() error {
	return judgeAll(c.probes, (*probe[In, Out]).repeatable)
}

func (c *functionCase[M, In, Out]) burst() (run func(), check func() error) {
	return c.probes[0].burst()
}

// trials gives each call twice, on the model and on the input, unless those are one type.
func (c *functionCase[M, In, Out]) trials() (trials []any) {
	_, oneType := any(c.askModel).(func(In) (Out, error))
	for i, a := range c.answers {
		trials = append(trials, &Trial[M, Out]{In: a.model, Out: a.out, Err: a.err, trial: c.trial, ask: c.askModel})
		if !oneType {
			trials = append(trials, c.probes[i].trials()...)
		}
	}
	return trials
}

func (c *functionCase[M, In, Out]) askModel(m M) (Out, error) {
	if c.build == nil {
		panic("a follow-up call on a model needs the suite's Build")
	}
	p := c.newProbe(m, c.build(m), nil)
	return p.ask(p.in)
}

// anyOrder builds even the listed order anew, since Build may leave out what Gen put in.
func (c *functionCase[M, In, Out]) anyOrder() error {
	ask := func(m M) outcome[Out] {
		out, err := c.askModel(m)
		return outcomeOf(out, err, func(out Out) *snapshot { return c.byName(c.trial, m, out) })
	}
	given, moved := c.given[0], false
	want := ask(given.freshModel())
	for _, o := range c.orders {
		m := o.apply(given.freshModel())
		moved = moved || differ(c.trial, given.model, m)
		got := ask(m)
		d := want.diff(c.likeness(), got)
		if d == nil || crashed(want.err) || crashed(got.err) {
			continue
		}
		// The claim is that ties do not go by position, so only stated ones are excused.
		if c.positional || !c.probes[0].statedTie(want, got) {
			return fmt.Errorf("answer%s is %s, but with the lists %s it is %s", d.Path, d.A, o.how, d.B)
		}
	}
	return exercisedIf(want.err == nil && moved)
}

// plain adapts a function that needs neither the trial nor the model.
func plain[M, In, Out any](f func(In) (Out, error)) func(*trial, M, In) (Out, error) {
	return func(_ *trial, _ M, in In) (Out, error) { return f(in) }
}

// bare is the timed of a function that needs no more than its input.
func bare[M, In, Out any](f func(In) (Out, error)) func(M, In) func() error {
	return func(_ M, in In) func() error { return func() error { return errorOf(f(in)) } }
}

// stepless is bare for a function that reports its steps.
func stepless[M, In, Out any](f func(In, func()) (Out, error)) func(M, In) func() error {
	return func(_ M, in In) func() error { return func() error { return errorOf(f(in, func() {})) } }
}
