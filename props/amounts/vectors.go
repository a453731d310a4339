package amounts

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/bounds"
	"github.com/schedkern/schedkern/props/internal/typical"
)

// Laws of [Vectors]. Each operation has its own, and is held to exact arithmetic
// on each resource. So adding commutes, subtracting undoes it, equality is
// symmetric, and the orders agree with each other.
const (
	VectorsAdd       props.Law = "vectors.add"
	VectorsSub       props.Law = "vectors.sub"
	VectorsMin       props.Law = "vectors.min"
	VectorsMax       props.Law = "vectors.max"
	VectorsScale     props.Law = "vectors.scale"
	VectorsEqual     props.Law = "vectors.equal"
	VectorsLess      props.Law = "vectors.less"
	VectorsLessEqual props.Law = "vectors.less-equal"
	VectorsAnyLess   props.Law = "vectors.any-less"
	VectorsFits      props.Law = "vectors.fits"
	VectorsIsZero    props.Law = "vectors.is-zero"

	VectorsKeepOperands props.Law = "vectors.keep-operands"  // no operation changes an operand
	VectorsAbsentIsZero props.Law = "vectors.absent-is-zero" // claim: writing out zeros changes no answer
	VectorsNoWrap       props.Law = "vectors.no-wrap"        // claim: huge sums and products saturate
)

// Vectors is the suite for a resource vector type V. Set the operations that V
// has; each brings its law. For one that works in place, clone the operand first.
//
// By default it also checks [VectorsKeepOperands]. You may claim
// [VectorsAbsentIsZero] and [VectorsNoWrap].
type Vectors[V any] struct {
	// Build makes a vector. It should keep an absent resource apart from a zero,
	// if V can. It is not needed if V is [props.Resources].
	Build func(props.Resources) V

	// Amount reads one resource, and gives 0 for one that is absent. It is needed
	// by the operations that return a vector.
	Amount func(v V, resource string) float64

	Add, Sub, Min, Max func(a, b V) V
	Scale              func(a V, factor float64) V // it may round either way

	Equal     func(a, b V) bool
	LessEqual func(a, b V) bool // in every resource
	AnyLess   func(a, b V) bool // in some resource
	Fits      func(request, limit V) bool
	IsZero    func(a V) bool

	// Less is true if a is less in every resource, and false unless a is at most
	// b and differs from it. Between those, schedulers disagree, and either will do.
	Less func(a, b V) bool

	// Unlimited says that an absent resource is unlimited, and not zero, in Min, in
	// Equal and the orders, and in the limit of Fits.
	Unlimited bool

	// Always names the resources that V cannot lack, as when cpu is a field.
	Always []string

	// Overdraw lets Sub take more than there is. The result must then be negative
	// wherever that is so, or else 0 wherever that is so.
	Overdraw bool

	Shape props.Shape // its Resources, and its Max up to 2⁴⁰
}

// maxExact keeps sums and products exact in a float64. [VectorsNoWrap] goes beyond it.
const maxExact = 1 << 40

// Operands are what the operations of [Vectors] are given.
type Operands[V any] struct {
	A, B   V
	Factor float64 // for Scale
}

type operands = Operands[props.Resources]

// An answer is what one operation gave: a vector, or a verdict.
type answer struct {
	amounts map[string]float64
	verdict bool
	changed string // the operand that it changed, if any
}

// answers are by the name of the operation.
type answers map[string]answer

type vectorTrial = props.Trial[operands, answers]

// Plan implements [props.Suite].
func (v Vectors[V]) Plan() (_ *props.Plan, err error) {
	if v.Shape, err = bounds.Complete(v.Shape); err != nil {
		return nil, err
	}
	v.Shape.Max = min(v.Shape.Max, maxExact)
	for _, name := range v.Always {
		if !slices.Contains(v.Shape.Resources, name) {
			return nil, fmt.Errorf("the suite's Always names %q, which is not among the resources %q", name, v.Shape.Resources)
		}
	}
	if v.Build == nil {
		v.Build, _ = any(func(r props.Resources) props.Resources { return r }).(func(props.Resources) V)
	}
	operations := v.operations()
	switch {
	case v.Build == nil:
		return nil, fmt.Errorf("set Build to turn a props.Resources into a %T", *new(V))
	case len(operations) == 0:
		return nil, errors.New("set at least one of the suite's operations")
	case v.Amount == nil && (v.Add != nil || v.Sub != nil || v.Min != nil || v.Max != nil || v.Scale != nil):
		return nil, errors.New("the suite's Amount is not set")
	}
	return props.Model[operands, Operands[V], answers]{
		Name: "vectors", Gen: v.draw, Build: v.build, Rules: v.rules(operations), Mutates: true,
		Timed: typical.Never[Operands[V]]("it has several operations. Time one of them as a props.Function"),
		Call: func(m operands, _ Operands[V], _ func()) (answers, error) {
			all := answers{}
			for _, op := range operations {
				all[op.name] = v.apply(op, m)
			}
			return all, nil
		},
	}.Plan()
}

func (v Vectors[V]) build(m operands) Operands[V] {
	return Operands[V]{v.Build(maps.Clone(m.A)), v.Build(maps.Clone(m.B)), m.Factor}
}

// draw makes the two sides differ in few ways, for an order over several
// resources is settled by the first that differs.
func (v Vectors[V]) draw(s *draw.Source) operands {
	m := operands{A: props.Resources{}, B: props.Resources{}}
	for _, name := range v.Always {
		m.A[name], m.B[name] = 0, 0
	}
	draw.Map(s, v.Shape.Resources, func(name string) struct{} {
		way, x, y := s.Index(10), s.Int64(0, v.Shape.Max), s.Int64(0, v.Shape.Max)
		const absent = -1
		below := max(x-1, 0)
		pair := [...][2]int64{{absent, x}, {x, absent}, {absent, 0}, {0, absent}, {x, y}, {x, x}, {x, x}, {below, x}, {below, x}, {x, below}}[way]
		for i, side := range []props.Resources{m.A, m.B} {
			if pair[i] != absent {
				side[name] = pair[i]
			}
		}
		return struct{}{}
	})
	if v.Scale != nil {
		m.Factor = drawFactor(s)
	}
	return m
}

// drawFactor draws a ratio or a price as people write them: 3, 1.1, 0.07.
func drawFactor(s *draw.Source) float64 {
	return float64(s.Int64(0, 2000)) / draw.OneOf[float64](s, 1, 10, 100, 1000)
}
