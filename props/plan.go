package props

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/schedkern/schedkern/internal/search"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/inspect"
)

// A Suite is a function under test, with what is needed to call it and to judge
// its answers. The suites are the struct types that the package's documentation lists.
type Suite interface {
	plan() (*plan, error)
}

// ErrNotExercised is what a law of a [Custom] suite returns for an input that
// it has nothing to say about.
var ErrNotExercised = errors.New("the input does not exercise the law")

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

// A trial is one case being run.
type trial struct {
	tolerance float64
	margin    float64 // answers this near are equal, even around zero, where a relative tolerance is no help
	repeats   int     // how often a call is repeated to see whether its answer varies
	pulse     *atomic.Uint64

	inputs   []shownInput
	called   bool
	panicked error
	overran  error
}

type shownInput struct {
	label string
	take  func() *inspect.Value
}

// show adds a value to those that a report of the trial prints.
func show[T any](t *trial, label string, v T) {
	t.inputs = append(t.inputs, shownInput{label, func() *inspect.Value { return inspect.Take(v) }})
}

// printInputs is for a trial that has been drawn and not run.
func (t *trial) printInputs() (text string, size int) {
	lines := make([]string, len(t.inputs))
	for i, input := range t.inputs {
		value := input.take()
		lines[i], size = input.label+" = "+value.String(), size+value.Size()
	}
	return strings.Join(lines, "\n"), size
}

// guard is the verdict on a law for which isGuard holds.
func (t *trial) guard(law Law) error {
	switch {
	case !t.called:
		return ErrNotExercised
	case law == CallNoPanic:
		return t.panicked
	}
	return t.overran
}

// A crash is a call that panicked or ran out of steps.
type crash struct{ error }

func crashed(err error) bool {
	_, ok := err.(crash) //nolint:errorlint // a user's error may wrap anything
	return ok
}

// refused reports whether the function turned its input down, which is its right.
func refused(err error) bool { return err != nil && !crashed(err) }

// call runs code under test. It returns that code's error, or a crash.
func (t *trial) call(f func() error) (refusal error) {
	t.pulse.Add(1)
	t.called = true
	overran := t.overran
	panicked := search.Protect(func() error {
		refusal = f()
		return nil
	})
	switch {
	case t.overran != overran: //nolint:errorlint // identity is meant
		return crash{t.overran}
	case panicked != nil:
		t.panicked = panicked
		return crash{panicked}
	}
	return refusal
}

// do is call for code that returns no error.
func (t *trial) do(f func()) error {
	return t.call(func() error {
		f()
		return nil
	})
}

// stepper returns the function by which one call reports its steps. Past the
// budget it panics, which is the only way out of someone else's loop.
func (t *trial) stepper(budget int) func() {
	steps := 0
	return func() {
		t.pulse.Add(1)
		if steps++; steps > budget {
			t.overran = fmt.Errorf("it was still running after %d steps", budget)
			panic(t.overran)
		}
	}
}

func (t *trial) likeness() inspect.Likeness {
	return inspect.Likeness{Tolerance: t.tolerance, Margin: t.margin}
}

// below reports whether a is less than b by more than the tolerance and the margin.
func (t *trial) below(a, b float64) bool { return a < b-t.margin && !inspect.Close(a, b, t.tolerance) }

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

func brief[T any](v T) string { return inspect.Take(v).Brief() }

func differ[T any](a, b T) bool {
	return inspect.Likeness{}.Diff(inspect.Take(a), inspect.Take(b)) != nil
}

// changed describes how a value called name differs from what it was.
func changed(name string, d *inspect.Difference) error {
	if d == nil {
		return nil
	}
	return fmt.Errorf("%s%s was %s, and is now %s", name, d.Path, d.A, d.B)
}

func missing(field string) error { return fmt.Errorf("the suite's %s is not set", field) }
