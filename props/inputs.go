package props

import (
	"errors"
	"fmt"

	"github.com/schedkern/schedkern/props/draw"
)

// inputs are the fields by which a suite with a model says where its inputs come from.
type inputs[M model[M], In any] struct {
	shape    Shape
	adjust   func(*M)
	build    func(M) In
	gen      func(*draw.Source) In
	describe func(In) M
}

// complete checks that the fields make sense together, and fills in the
// conversions if In is the model itself.
func (in *inputs[M, In]) complete() error {
	in.buildItself()
	if describe, ok := any(itself[M]).(func(In) M); ok && in.describe == nil {
		in.describe = describe
	}
	switch {
	case in.gen == nil && in.build == nil:
		return fmt.Errorf("set Build to turn a %T into a %T, or else Gen and Describe", *new(M), *new(In))
	case in.gen != nil && in.describe == nil:
		return fmt.Errorf("with Gen, set Describe to turn a %T into a %T", *new(In), *new(M))
	case in.gen != nil && in.adjust != nil:
		return errors.New("set Gen or Adjust, not both")
	}
	return in.shape.validate()
}

func (in *inputs[M, In]) buildItself() {
	if build, ok := any(itself[M]).(func(M) In); ok && in.build == nil {
		in.build = build
	}
}

func mustBeValid[M model[M]](maker string, m M) M {
	if err := m.validate(); err != nil {
		panic(fmt.Sprintf("%s gave a %T in which %v: %s", maker, m, err, brief(m)))
	}
	return m
}

func (in *inputs[M, In]) adjusted(m M) M {
	if in.adjust == nil {
		return m
	}
	m = m.arranged(asListed) // a variation shares maps with its original
	in.adjust(&m)
	return mustBeValid("Adjust", m)
}

// completeState is complete for a suite that draws a first state, and needs no Describe.
func (in *inputs[M, In]) completeState() error {
	if in.gen != nil && (in.build != nil || in.adjust != nil) {
		return errors.New("with Gen, set neither Build nor Adjust")
	}
	if in.buildItself(); in.gen == nil && in.build == nil {
		return fmt.Errorf("set Build to turn a %T into a %T, or else Gen", *new(M), *new(In))
	}
	return in.shape.validate()
}

// drawState draws a first state. The model is zero if the state is Gen's.
func (in *inputs[M, In]) drawState(s *draw.Source, generate func(*draw.Source) M) (m M, state In) {
	if in.gen != nil {
		return m, in.gen(s)
	}
	m = in.adjusted(generate(s))
	return m, in.build(m.arranged(asListed))
}

// generatorOf returns gen or, if that is nil, the generator of a type of this
// package, or else one that fills a T.
func generatorOf[T any](gen func(*draw.Source) T) func(*draw.Source) T {
	var sh Shape
	for _, g := range []any{gen, sh.Usage, sh.Admission, sh.Node, sh.Offer, sh.Task, sh.Tasks, sh.Preemption, sh.Batch, sh.Pool, sh.Pools} {
		if g, ok := g.(func(*draw.Source) T); ok && g != nil {
			return g
		}
	}
	return draw.Fill[T]()
}
