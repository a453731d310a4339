package props

import (
	"fmt"

	"github.com/schedkern/schedkern/props/internal/inspect"
)

// A probe is one call of the function under test, and the laws of any call.
type probe[In, Out any] struct {
	*trial
	f     func(In) (Out, error)
	in    In
	fresh func() In // makes in anew

	out     Out
	err     error // a refusal or a crash
	changed error
	mutates bool // on purpose, so there is no need to look
}

func unrefusing[In, Out any](f func(In) Out) func(In) (Out, error) {
	return func(in In) (Out, error) { return f(in), nil }
}

func (p *probe[In, Out]) run() {
	if p.mutates {
		p.out, p.err = p.ask(p.in)
		return
	}
	before := inspect.Take(p.in)
	p.out, p.err = p.ask(p.in)
	p.changed = changed("input", p.sameness().Diff(before, inspect.Take(p.in)))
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
	first := outcomeOf(p.out, p.err, snapshotOf)
	for range p.repeats {
		out, err := p.ask(p.pristine())
		if d := first.diff(p.likeness(), outcomeOf(out, err, snapshotOf)); d != nil && !crashed(err) {
			return fmt.Errorf("answer%s was %s, and on another call %s", d.Path, d.A, d.B)
		}
	}
	return exercisedIf(p.err == nil)
}

// An outcome is an answer or a refusal. Refusals are alike whatever they say.
type outcome struct {
	answer *inspect.Value
	err    error
}

func snapshotOf[T any](v T) *inspect.Value { return inspect.Take(v) }

func outcomeOf[Out any](out Out, err error, view func(Out) *inspect.Value) outcome {
	if err != nil {
		return outcome{err: err}
	}
	return outcome{answer: view(out)}
}

func (o outcome) diff(likeness inspect.Likeness, other outcome) *inspect.Difference {
	switch {
	case o.err == nil && other.err == nil:
		return likeness.Diff(o.answer, other.answer)
	case o.err == nil || other.err == nil:
		return &inspect.Difference{A: o.String(), B: other.String()}
	}
	return nil
}

func (o outcome) String() string {
	if o.err != nil {
		return fmt.Sprintf("the error %q", o.err)
	}
	return o.answer.Brief()
}
