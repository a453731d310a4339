package props

import (
	"errors"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/props/internal/inspect"
)

// A probe is one call of the function under test, and the laws of any call.
type probe[In, Out any] struct {
	*trial
	f       func(In) (Out, error)
	in      In
	fresh   func() In // makes in anew
	mutates bool      // on purpose, so there is no need to look

	// ties, if set, reports whether two answers that differ are equally good.
	ties func(a, b Out) bool

	out     Out
	err     error // a refusal or a crash
	changed error
}

// newProbe draws the input of a call.
func newProbe[In, Out any](t *trial, gen generator[In], f func(In) (Out, error)) probe[In, Out] {
	p := probe[In, Out]{trial: t, f: f}
	p.in, p.fresh = pick(t, "input", gen)
	p.ties = statedTies[In, Out](t, p.fresh)
	return p
}

func unrefusing[In, Out any](f func(In) Out) func(In) (Out, error) {
	return func(in In) (Out, error) { return f(in), nil }
}

func (p *probe[In, Out]) run() {
	if p.mutates {
		p.out, p.err = p.ask(p.in)
		return
	}
	before := take(p.trial, p.in)
	p.out, p.err = p.ask(p.in)
	p.changed = changed("input", p.sameness().Diff(before, take(p.trial, p.in)))
}

func (p *probe[In, Out]) ask(in In) (out Out, err error) {
	err = p.call(func() error {
		out, err = p.f(in)
		return err
	})
	return out, err
}

func (p *probe[In, Out]) trials() []any {
	return []any{&Trial[In, Out]{In: p.pristine(), Out: p.out, Err: p.err, trial: p.trial, ask: p.ask}}
}

func (p *probe[In, Out]) keepsInput() error {
	if crashed(p.err) {
		return ErrNotExercised
	}
	return p.changed
}

// pristine returns the input as it was before the call.
func (p *probe[In, Out]) pristine() In {
	if p.mutates || p.changed != nil {
		return p.fresh()
	}
	return p.in
}

func (p *probe[In, Out]) repeatable() error {
	if crashed(p.err) {
		return ErrNotExercised
	}
	view := viewOf[Out](p.trial)
	first := outcomeOf(p.out, p.err, view)
	for range p.repeats {
		out, err := p.ask(p.pristine())
		again := outcomeOf(out, err, view)
		if d := first.diff(p.likeness(), again); d != nil && !crashed(err) && !p.tied(first, again) {
			return fmt.Errorf("answer%s was %s, and on another call %s", d.Path, d.A, d.B)
		}
	}
	return exercisedIf(p.err == nil)
}

func (p *probe[In, Out]) tied(a, b outcome[Out]) bool {
	return p.ties != nil && a.err == nil && b.err == nil && p.ties(a.out, b.out)
}

// statedTie is like tied, but does not take the suite's word for it.
func (p *probe[In, Out]) statedTie(a, b outcome[Out]) bool {
	return p.trial.ties != nil && p.tied(a, b)
}

func (p *probe[In, Out]) expectedErrors() error {
	switch {
	case crashed(p.err) || errors.Is(p.err, ErrNotExercised):
		return ErrNotExercised
	case p.err == nil || slices.ContainsFunc(p.expected, func(e error) bool { return errors.Is(p.err, e) }):
		return nil
	}
	return fmt.Errorf("it returned the error: %s", p.err.Error())
}

// An outcome is an answer or a refusal. Refusals are alike whatever they say.
type outcome[Out any] struct {
	out  Out
	view *snapshot
	err  error
}

func viewOf[Out any](t *trial) func(Out) *snapshot {
	return func(out Out) *snapshot { return take(t, out) }
}

func outcomeOf[Out any](out Out, err error, view func(Out) *snapshot) outcome[Out] {
	if err != nil {
		return outcome[Out]{err: err}
	}
	return outcome[Out]{out: out, view: view(out)}
}

func (o outcome[Out]) diff(likeness inspect.Likeness, other outcome[Out]) *inspect.Difference {
	switch {
	case o.err == nil && other.err == nil:
		return likeness.Diff(o.view, other.view)
	case o.err == nil || other.err == nil:
		return &inspect.Difference{A: o.String(), B: other.String()}
	}
	return nil
}

func (o outcome[Out]) String() string {
	if o.err != nil {
		return fmt.Sprintf("the error %q", o.err)
	}
	return o.view.Brief()
}
