package props

import (
	"errors"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/engine"
)

// A Suite is a function under test, with what is needed to call it and to judge
// its answers. To make a suite of your own, return the plan of a [Model] or of a
// [Function].
type Suite interface {
	// Plan checks the suite's fields, and readies it to be run.
	Plan() (*Plan, error)
}

// ErrNotExercised is what a law returns for an input that it has nothing to say about.
var ErrNotExercised = engine.ErrSkip

// A Plan is a suite that is ready to be run.
type Plan struct {
	name  string
	laws  []Law
	texts map[Law]lawText
	lacks map[Law]string // what the adapter would have to give for a law to apply

	// trialTypes has a nil *Trial[In, Out] for each kind of [Rule] that can be added.
	trialTypes []any

	// draw makes a case without calling the function under test.
	draw func(*trial) drawnCase

	// ready makes a call for a [Benchmark]. It is nil if there is no function to time.
	ready generator[readyCall]
}

func (p *Plan) timing(ready generator[readyCall]) *Plan {
	p.ready = ready
	return p
}

// A drawnCase is a testCase with its type erased, and with its laws.
type drawnCase struct {
	testCase
	check func(Law) error
}

// A testCase is the input of one case and, once it has run, the answers.
type testCase interface {
	run()

	// trials gives the calls that were made, each as a *Trial[In, Out].
	trials() []any
}

// A rule checks one law on a case of type C. It returns nil if the law held,
// ErrNotExercised if the case says nothing about it, or else what went wrong.
type rule[C any] struct {
	law   Law
	check func(C) error
	lacks string
}

// needing turns the rule off unless the adapter has given what it needs.
func (r rule[C]) needing(given bool, what string) rule[C] {
	if !given {
		r.lacks = what
	}
	return r
}

func newRule[C any](law Law, check func(C) error) rule[C] { return rule[C]{law: law, check: check} }

// newPlan makes the plan of a suite to which a Rule[In, Out] can be added.
func newPlan[In, Out any, C testCase](name string, gen func(*trial) C, rules ...rule[C]) *Plan {
	p := &Plan{name: name, laws: []Law{CallNoPanic, CallEnds}, lacks: map[Law]string{}, trialTypes: []any{(*Trial[In, Out])(nil)}}
	checks := map[Law]func(C) error{}
	for _, r := range rules {
		p.laws, p.lacks[r.law], checks[r.law] = append(p.laws, r.law), r.lacks, r.check
	}
	_, concurrent := any(*new(C)).(repeater)
	if concurrent {
		p.laws = append(p.laws, CallConcurrent)
	}
	p.draw = func(t *trial) drawnCase {
		c := gen(t)
		var bothAtOnce func() error
		if concurrent && t.asksFor(CallConcurrent) {
			other := t.second()
			second := gen(other)
			t.adopt(other)
			bothAtOnce = func() error { return concurrently(any(c).(repeater), any(second).(repeater), [2]*trial{t, other}) }
		}
		return drawnCase{c, func(law Law) error {
			if law == CallConcurrent {
				return bothAtOnce()
			}
			return checks[law](c)
		}}
	}
	return p
}

func planOf(suite Suite) (*Plan, error) {
	if suite == nil {
		return nil, errors.New("the suite is nil")
	}
	p, err := suite.Plan()
	if err == nil && (p == nil || p.draw == nil) {
		err = fmt.Errorf("the Plan of %T is empty; return that of a Model or a Function", suite)
	}
	return p, err
}

func (p *Plan) has(law Law) bool { return slices.Contains(p.laws, law) }

func (p *Plan) textOf(law Law) lawText {
	if text, own := p.texts[law]; own {
		return text
	}
	return lawTexts[law]
}

// isGuard reports whether a law is judged around every call, and not by a rule.
func isGuard(law Law) bool { return law == CallNoPanic || law == CallEnds }

// exercisedIf is the verdict of a rule that found nothing wrong.
func exercisedIf(exercised bool) error {
	if exercised {
		return nil
	}
	return ErrNotExercised
}

// judgeAll joins the verdicts on the parts of a case.
func judgeAll[T any](parts []T, judge func(T) error) error {
	return judgeEach(len(parts), func(i int) error { return judge(parts[i]) })
}

// judgeEach joins n verdicts: the first fault, or else whether any part was exercised.
func judgeEach(n int, judge func(i int) error) error {
	verdict := ErrNotExercised
	for i := range n {
		switch err := judge(i); {
		case err == nil:
			verdict = nil
		case engine.Broken(err):
			return err
		}
	}
	return verdict
}

func missing(field string) error { return fmt.Errorf("the suite's %s is not set", field) }
