package amounts

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// An operation is one of a vector type's, with its law.
type operation[V any] struct {
	name  string
	law   props.Law
	says  string
	call  func(Operands[V]) answer // nil if V lacks it
	judge func(operands, answer) error

	// given, if set, turns the case's operands into those of the call.
	given func(operands) operands
}

func (v Vectors[V]) operations() []operation[V] {
	var scale func(Operands[V]) answer
	if v.Scale != nil {
		scale = func(in Operands[V]) answer { return v.read(v.Scale(in.A, in.Factor)) }
	}
	var isZero func(a, _ V) bool
	if v.IsZero != nil {
		isZero = func(a, _ V) bool { return v.IsZero(a) }
	}
	absent := 0.0
	if v.Unlimited {
		absent = math.Inf(1)
	}
	less := func(a, b float64) bool { return a < b }
	atMost := func(a, b float64) bool { return a <= b }
	equal := func(a, b float64) bool { return a == b }
	both := [2]float64{absent, absent}
	all := []operation[V]{
		{"Add", VectorsAdd, "A sum holds the sum of each resource.", v.vector(v.Add),
			v.each("Add", 0, func(a, b float64) float64 { return a + b }), nil},
		{"Sub", VectorsSub, "Subtracting undoes adding, in each resource.", v.vector(v.Sub), v.judgeSub, v.minuend},
		{"Min", VectorsMin, "A minimum holds the lesser amount of each resource.", v.vector(v.Min), v.each("Min", absent, math.Min), nil},
		{"Max", VectorsMax, "A maximum holds the greater amount of each resource.", v.vector(v.Max), v.each("Max", 0, math.Max), nil},
		{"Scale", VectorsScale, "Scaling multiplies each resource, to within one unit.", scale, v.judgeScale, nil},
		{"Equal", VectorsEqual, "Vectors are equal exactly when every resource is.", verdict(v.Equal), v.inEvery("Equal(A, B)", both, equal), nil},
		{"LessEqual", VectorsLessEqual, "A vector is at most another exactly when every resource is.", verdict(v.LessEqual),
			v.inEvery("LessEqual(A, B)", both, atMost), nil},
		{"Fits", VectorsFits, "A request fits exactly when every resource is within the limit.", verdict(v.Fits),
			v.inEvery("Fits(A, B)", [2]float64{0, absent}, atMost), nil},
		{"IsZero", VectorsIsZero, "A vector is zero exactly when every resource is.", verdict(isZero),
			v.inEvery("IsZero(A)", [2]float64{}, func(a, _ float64) bool { return a == 0 }), nil},
		{"AnyLess", VectorsAnyLess, "A vector is partly less exactly when some resource is less.", verdict(v.AnyLess),
			func(m operands, got answer) error {
				return wantVerdict("AnyLess(A, B)", got, v.count(m, both, less) > 0)
			}, nil},
		{"Less", VectorsLess, "A vector is less if every resource is, and is not if some resource is greater or all are equal.", verdict(v.Less),
			func(m operands, got answer) error {
				n, lesser := len(v.Shape.Resources), v.count(m, both, less)
				if 0 < lesser && lesser < n && v.count(m, both, atMost) == n {
					return props.ErrNotExercised
				}
				return wantVerdict("Less(A, B)", got, lesser == n)
			}, nil},
	}
	return slices.DeleteFunc(all, func(op operation[V]) bool { return op.call == nil })
}

func (v Vectors[V]) vector(f func(a, b V) V) func(Operands[V]) answer {
	if f == nil {
		return nil
	}
	return func(in Operands[V]) answer { return v.read(f(in.A, in.B)) }
}

func verdict[V any](f func(a, b V) bool) func(Operands[V]) answer {
	if f == nil {
		return nil
	}
	return func(in Operands[V]) answer { return answer{verdict: f(in.A, in.B)} }
}

func (v Vectors[V]) read(vector V) answer {
	amounts := map[string]float64{}
	for _, name := range v.Shape.Resources {
		amounts[name] = v.Amount(vector, name)
	}
	return answer{amounts: amounts}
}

// apply gives each operation its own operands, so that none is blamed for what another changed.
func (v Vectors[V]) apply(op operation[V], m operands) answer {
	if op.given != nil {
		m = op.given(m)
	}
	in, before := v.build(m), v.build(m)
	got := op.call(in)
	switch {
	case !reflect.DeepEqual(in.A, before.A):
		got.changed = "A"
	case !reflect.DeepEqual(in.B, before.B):
		got.changed = "B"
	}
	return got
}

func amountOf(r props.Resources, name string, absent float64) float64 {
	if amount, ok := r[name]; ok {
		return float64(amount)
	}
	return absent
}

// count returns the number of resources in which a relation holds. absent has
// what a lacking resource stands for, in A and in B.
func (v Vectors[V]) count(m operands, absent [2]float64, holds func(a, b float64) bool) (n int) {
	for _, name := range v.Shape.Resources {
		if holds(amountOf(m.A, name, absent[0]), amountOf(m.B, name, absent[1])) {
			n++
		}
	}
	return n
}

func (v Vectors[V]) inEvery(call string, absent [2]float64, holds func(a, b float64) bool) func(operands, answer) error {
	return func(m operands, got answer) error {
		return wantVerdict(call, got, v.count(m, absent, holds) == len(v.Shape.Resources))
	}
}

func wantVerdict(call string, got answer, want bool) error {
	if got.verdict != want {
		return fmt.Errorf("%s is %v", call, got.verdict)
	}
	return nil
}

func (v Vectors[V]) each(name string, absent float64, exact func(a, b float64) float64) func(operands, answer) error {
	return func(m operands, got answer) error {
		return v.wantAmounts(name+"(A, B)", got, 0, func(resource string) float64 {
			return exact(amountOf(m.A, resource, absent), amountOf(m.B, resource, absent))
		})
	}
}

// wantAmounts passes over an amount that should be unlimited, which has no one way to be written.
func (v Vectors[V]) wantAmounts(call string, got answer, slack float64, exact func(resource string) float64) error {
	for _, name := range v.Shape.Resources {
		amount, want := got.amounts[name], exact(name)
		if !math.IsInf(want, 1) && !(math.Abs(amount-want) <= slack) {
			return fmt.Errorf("%s has %s %s, not %s", call, decimal(amount), name, decimal(want))
		}
	}
	return nil
}

// minuend puts A+B in the place of A, unless Sub may overdraw.
func (v Vectors[V]) minuend(m operands) operands {
	if !v.Overdraw {
		m.A = maps.Clone(m.A)
		add(m.A, m.B)
	}
	return m
}

func (v Vectors[V]) judgeSub(m operands, got answer) error {
	if !v.Overdraw {
		return v.wantAmounts("Sub(A+B, B)", got, 0, func(name string) float64 { return float64(m.A[name]) })
	}
	if v.each("Sub", 0, func(a, b float64) float64 { return max(a-b, 0) })(m, got) == nil {
		return nil
	}
	return v.each("Sub", 0, func(a, b float64) float64 { return a - b })(m, got)
}

func (v Vectors[V]) judgeScale(m operands, got answer) error {
	const oneUnitAndRounding = 1.5
	return v.wantAmounts("Scale(A, Factor)", got, oneUnitAndRounding, func(name string) float64 { return float64(m.A[name]) * m.Factor })
}

func (v Vectors[V]) rules(operations []operation[V]) (rules []props.Rule[operands, answers]) {
	rule := func(law props.Law, claim bool, says string, check func(*vectorTrial) error) {
		rules = append(rules, props.Rule[operands, answers]{Law: law, Claim: claim, Says: says, Check: check, Terse: true})
	}
	for _, op := range operations {
		rule(op.law, false, op.says, func(t *vectorTrial) error { return op.judge(t.In, t.Out[op.name]) })
	}
	rule(VectorsKeepOperands, false, "An operation leaves its operands as they were.", keepsOperands)
	if !v.Unlimited {
		rule(VectorsAbsentIsZero, true, "Writing 0 for an absent resource changes no answer.", v.absentIsZero)
	}
	if v.Add != nil || v.Scale != nil {
		rule(VectorsNoWrap, true, "A sum or product too large for 64 bits saturates; it does not wrap.", v.noWrap)
	}
	return rules
}

func keepsOperands(t *vectorTrial) error {
	for _, name := range slices.Sorted(maps.Keys(t.Out)) {
		if operand := t.Out[name].changed; operand != "" {
			return fmt.Errorf("%s changed %s. If it works in place, give it a clone", name, operand)
		}
	}
	return nil
}

func (v Vectors[V]) absentIsZero(t *vectorTrial) error {
	full := operands{props.Resources{}, props.Resources{}, t.In.Factor}
	for _, name := range v.Shape.Resources {
		full.A[name], full.B[name] = t.In.A[name], t.In.B[name]
	}
	again, err := t.Ask(full)
	for _, name := range slices.Sorted(maps.Keys(again)) {
		if a, b := t.Out[name], again[name]; a.verdict != b.verdict || !maps.Equal(a.amounts, b.amounts) {
			return fmt.Errorf("%s answers otherwise once A and B list every resource, with 0 for those that they lack", name)
		}
	}
	return err
}

func (v Vectors[V]) noWrap(t *vectorTrial) error {
	const half = 1 << 62
	huge := operands{maps.Clone(t.In.A), maps.Clone(t.In.B), 2 + t.In.Factor}
	for name, amount := range t.In.A {
		huge.A[name], huge.B[name] = half+amount, half
	}
	got, err := t.Ask(huge)
	for _, op := range []string{"Add", "Scale"} {
		for _, name := range slices.Sorted(maps.Keys(t.In.A)) {
			if amount, ok := got[op].amounts[name]; ok && !(amount >= math.MaxInt64) {
				return fmt.Errorf("with A = %v, B = %v and Factor = %v, %s gives %s %s", huge.A, huge.B, huge.Factor, op, decimal(amount), name)
			}
		}
	}
	if len(t.In.A) == 0 {
		return props.ErrNotExercised
	}
	return err
}
