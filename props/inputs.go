package props

import (
	"errors"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
)

// A source makes the inputs of a [function].
type source[M, In any] struct {
	err   error // why it cannot
	draw  func(*trial) []input[M, In]
	build func(M) In // may be nil
	built bool       // inputs are made from models, and not drawn themselves

	// drawOne is for a benchmark, which saves and replays nothing.
	drawOne func(*draw.Source) (M, In)

	orders     []reordering[M]
	lacksOrder string // the field without which there are no orders
}

// An input is a model and the value that it stands for, with the ways to make each anew.
type input[M, In any] struct {
	model      M
	in         In
	freshModel func() M
	fresh      func() In
}

type reordering[M any] struct {
	how   string
	apply func(M) M
}

// inputs are the fields by which a suite of this package says where its inputs come from.
type inputs[M model[M], In any] struct {
	shape    Shape
	adjust   func(*M)
	build    func(M) In
	gen      func(*draw.Source) In
	describe func(In) M
}

// from returns the source of inputs. vary, unless nil, gives most cases a second
// input, which is often like the first.
func (in inputs[M, In]) from(generate func(Shape, *draw.Source) M, vary func(Shape, *draw.Source, M) M) source[M, In] {
	src := source[M, In]{err: in.complete(), built: in.gen == nil, lacksOrder: "Build"}
	if in.build != nil {
		src.lacksOrder, src.build = "", func(m M) In { return in.build(m.arranged(asListed)) }
	}
	src.orders = []reordering[M]{
		{"reversed", func(m M) M { return m.arranged(reversed) }},
		{"starting from their second item", func(m M) M { return m.arranged(rotated) }},
	}
	add := func(given []input[M, In], m M, v In, fresh func() In) []input[M, In] {
		return append(given, input[M, In]{m, v, func() M { return m.arranged(asListed) }, fresh})
	}
	src.draw = func(t *trial) (given []input[M, In]) {
		if in.gen != nil {
			values, fresh := pick(t, "input", oneOrTwo(in.gen, vary != nil, in.nudged))
			for i, v := range values {
				given = add(given, mustBeValid("Describe", in.describe(v).arranged(asListed)), v, func() In { return fresh()[i] })
			}
			return given
		}
		gen := func(s *draw.Source) M { return in.adjusted(generate(in.shape, s)) }
		models, _ := pick(t, "model", oneOrTwo(gen, vary != nil, func(s *draw.Source, first M, _ []uint64) M {
			return in.adjusted(vary(in.shape, s, first))
		}))
		for _, m := range models {
			given = add(given, m, src.build(m), func() In { return src.build(m) })
		}
		return given
	}
	src.drawOne = func(s *draw.Source) (M, In) {
		if in.gen != nil {
			v := in.gen(s)
			return in.describe(v), v
		}
		m := in.adjusted(generate(in.shape, s))
		return m, src.build(m)
	}
	return src
}

// oneOrTwo draws a value and, for most pairs, another: a new one, or one like the first.
func oneOrTwo[T any](gen func(*draw.Source) T, pairs bool, like func(s *draw.Source, first T, choices []uint64) T) func(*draw.Source) []T {
	return func(s *draw.Source) []T {
		start := len((*stream.Stream)(s).Choices())
		first := gen(s)
		switch choices := (*stream.Stream)(s).Choices()[start:]; {
		case !pairs || !s.Chance(0.8):
			return []T{first}
		case s.Chance(0.4):
			return []T{first, gen(s)}
		default:
			return []T{first, like(s, first, choices)}
		}
	}
}

// nudged raises one of the choices. That varies a value while keeping it one
// that its generator gives, which editing its model would not.
func (in inputs[M, In]) nudged(s *draw.Source, _ In, choices []uint64) In {
	choices = slices.Clone(choices)
	if len(choices) > 0 {
		choices[s.Index(len(choices))] += uint64(s.Int64(1, ordinaryMax))
	}
	return in.gen((*draw.Source)((*stream.Stream)(s).Replay(choices)))
}

// complete checks that the fields make sense together, and fills in the
// conversions if In is the model itself.
func (in *inputs[M, In]) complete() error {
	in.build, in.describe = orItself(in.build), orItself(in.describe)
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

// orItself returns convert or, if that is nil and A is B, the identity.
func orItself[A, B any](convert func(A) B) func(A) B {
	if convert == nil {
		convert, _ = any(itself[A]).(func(A) B)
	}
	return convert
}

func mustBeValid[M model[M]](maker string, m M) M {
	if err := m.validate(); err != nil {
		panic(fmt.Sprintf("%s gave a %T in which %v: %s", maker, m, err, brief(m)))
	}
	return m
}

func (in inputs[M, In]) adjusted(m M) M {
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
	if in.build = orItself(in.build); in.gen == nil && in.build == nil {
		return fmt.Errorf("set Build to turn a %T into a %T, or else Gen", *new(M), *new(In))
	}
	return in.shape.validate()
}

// A start is a first state as it is drawn: a model, or else Gen's value.
type start[M, S any] struct {
	Model M
	State S
}

// key is what a start is saved under.
func (in inputs[M, In]) key() string {
	if in.gen != nil {
		return "input"
	}
	return "model"
}

func (in inputs[M, In]) show(t *trial, state In) {
	if in.gen != nil {
		showDrawn(t, "state", state)
	} else {
		show(t, "state", state)
	}
}

func (in inputs[M, In]) drawStart(s *draw.Source, generate func(*draw.Source) M) start[M, In] {
	if in.gen != nil {
		return start[M, In]{State: in.gen(s)}
	}
	return start[M, In]{Model: in.adjusted(generate(s))}
}

func (in inputs[M, In]) state(first start[M, In]) In {
	if in.gen != nil {
		return first.State
	}
	return in.build(first.Model.arranged(asListed))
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
