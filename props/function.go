package props

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
)

// A Function is the suite for any function from In to Out.
//
// By default it checks [CallKeepsInput], [CallRepeatable] and its Rules. Given
// Reorder, you may claim [CallAnyOrder].
type Function[In, Out any] struct {
	Call  func(In) (Out, error)
	Rules []Rule[In, Out]

	// Gen draws an input. The default fills an In; see [draw.Fill].
	Gen func(*draw.Source) In

	// Reorder, if set, returns the input with its lists in another order, such
	// as reversed. It may change its argument.
	Reorder func(In) In
}

// Plan implements [Suite].
func (f Function[In, Out]) Plan() (*Plan, error) {
	if f.Call == nil {
		return nil, missing("Call")
	}
	return Model[In, In, Out]{
		Name: "function", Gen: generatorOf(f.Gen), Reorder: f.Reorder, Rules: f.Rules, drawsInputs: true,
		Call:  func(_, in In, _ func()) (Out, error) { return f.Call(in) },
		Timed: func(in In) func() error { return func() error { return errorOf(f.Call(in)) } },
	}.Plan()
}

// A Model is a [Function] whose laws are stated over a model M, while the code
// under test takes a type of its own, In. It is what a new kind of suite is made
// of: give that suite's type a Plan method which fills in a Model.
//
// A failure is printed as an In.
type Model[M, In, Out any] struct {
	Name  string // of the kind of suite, such as "spread"
	Rules []Rule[M, Out]

	// Gen draws a model, and Build turns it into an input. Build is not needed
	// if In is M. For a [Benchmark] to have sizes, Gen reads [draw.Source.Size].
	Gen   func(*draw.Source) M
	Build func(M) In

	// Call runs the code under test on in, and gives its answer in the terms of
	// m, which it must not change. The code may call step on each turn of its
	// loops, so that an endless one is found at once.
	Call func(m M, in In, step func()) (Out, error)

	// MaxSteps, if set, is the budget of steps. The default is 100,000.
	MaxSteps func(M) int

	// Reorder is as for a [Function]. Out must then not depend on positions.
	Reorder func(M) M

	// Mutates says that Call changes its input on purpose. Each call then gets a
	// new one, and [CallKeepsInput] is not checked.
	Mutates bool

	// Ties, if set, says which answers are taken to be equally good unless the
	// user says otherwise; see the option [Ties].
	Ties func(m M, a, b Out) bool

	// Margin, if set, is by how much numbers in two answers to m may differ and
	// still be equal, also around zero, where a relative tolerance is no help.
	Margin func(m M, tolerance float64) float64

	// Timed, if set, returns what a [Benchmark] times in place of Call: the code
	// under test, without the work of putting its answer in the terms of the model.
	// The call returns [ErrNotExercised] if that code found nothing to do.
	Timed func(In) (call func() error)

	drawsInputs bool // Gen is the user's, so fields that never vary are reported
}

// Plan implements [Suite].
func (m Model[M, In, Out]) Plan() (*Plan, error) {
	m.Build = orItself(m.Build)
	switch {
	case m.Gen == nil || m.Call == nil:
		return nil, missing("Gen or Call")
	case m.Build == nil:
		return nil, fmt.Errorf("set Build to turn a %T into a %T", *new(M), *new(In))
	}
	f := function[M, In, Out]{
		name: cmp.Or(m.Name, "model"), invoke: m.invoke, mutates: m.Mutates, ties: m.Ties, margin: m.Margin,
		source: source[M, In]{draw: m.draw, build: m.Build, built: !m.drawsInputs, lacksOrder: "Reorder"},
		byName: func(t *trial, _ M, out Out) *snapshot { return take(t, out) },
	}
	if m.Reorder != nil {
		f.lacksOrder, f.orders = "", []reordering[M]{{"reordered", m.Reorder}}
	}
	p, err := f.plan()
	if err != nil {
		return nil, err
	}
	return extended(*p.timing(m.ready), m.Rules)
}

func (m Model[M, In, Out]) draw(t *trial) []input[M, In] {
	model, freshModel := pick(t, "model", m.Gen)
	fresh := func() In { return m.Build(freshModel()) }
	return []input[M, In]{{model, fresh(), freshModel, fresh}}
}

func (m Model[M, In, Out]) invoke(t *trial, model M, in In) (Out, error) {
	budget := 100_000
	if m.MaxSteps != nil {
		budget = m.MaxSteps(model)
	}
	return m.Call(model, in, t.stepper(budget))
}

func (m Model[M, In, Out]) ready(s *draw.Source) readyCall {
	if m.Timed != nil {
		in := m.Build(m.Gen(s))
		return readyCall{m.Timed(in), in, m.Mutates}
	}
	// The input may share memory with the model that it is built from.
	first, second := (*stream.Stream)(s).Bias().Copies()
	model, in := m.Gen((*draw.Source)(first)), m.Build(m.Gen((*draw.Source)(second)))
	return readyCall{func() error { return errorOf(m.Call(model, in, func() {})) }, in, m.Mutates}
}
