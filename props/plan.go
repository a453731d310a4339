package props

import (
	"errors"
	"fmt"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/props/draw"
)

// A Suite is a function under test, with what is needed to call it and to judge
// its answers. The suites are the struct types that the package's documentation lists.
type Suite interface {
	plan() (*plan, error)
}

// ErrNotExercised is what a law of a [Custom] suite returns for an input that
// it has nothing to say about.
var ErrNotExercised = engine.ErrSkip

// A plan is a suite with its types erased.
type plan struct {
	name  string
	laws  []Law
	lacks map[Law]string // what the adapter would have to give for a law to apply

	// draw makes a case without calling the function under test.
	draw func(*trial, *draw.Source) (run func(), check func(Law) error)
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

func newPlan[C interface{ run() }](name string, gen func(*trial, *draw.Source) C, rules ...rule[C]) *plan {
	p := &plan{name: name, laws: []Law{CallNoPanic, CallEnds}, lacks: map[Law]string{}}
	checks := map[Law]func(C) error{}
	for _, r := range rules {
		p.laws, p.lacks[r.law], checks[r.law] = append(p.laws, r.law), r.lacks, r.check
	}
	p.draw = func(t *trial, s *draw.Source) (func(), func(Law) error) {
		c := gen(t, s)
		return c.run, func(law Law) error { return checks[law](c) }
	}
	return p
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
		case !errors.Is(err, ErrNotExercised):
			return err
		}
	}
	return verdict
}

func missing(field string) error { return fmt.Errorf("the suite's %s is not set", field) }
