package draw

import (
	"reflect"
	"sync"
)

// Fill returns a generator that fills a T, whatever its type. Values lean toward
// edges and shrink like any other.
//
//   - Integers cover their type, negative ones included. Floats are finite.
//     Strings come from [Source.Name], and times are whole seconds in UTC. A
//     field called Name or PodName also has names from [Source.PodName].
//   - A Kubernetes quantity is whole or in thousandths, from 0 to 2⁶³-1. A map of
//     quantities, or one keyed by a ResourceName, has keys such as "cpu" and
//     "memory". Other maps from strings to numbers have those keys among others.
//   - A type that parses itself from text or from a JSON scalar, such as a big
//     number, an address or an IntOrString, is given a text that it accepts.
//   - An atomic is given a value through its Store method. A [sync.Map] maps
//     strings to ints; if yours holds something else, give it a [Field] rule.
//   - A type with a gofuzz Fuzz method fills itself.
//   - A pointer in a field is sometimes nil, unless it points to a lock. T itself,
//     maps, and the items of slices and maps never are.
//   - Unexported fields are filled in the structs of T's own module. For a struct
//     of another module, add the rule Type(Fill[ThatStruct]()).
//   - The rest stays zero: locks, functions, channels, interfaces, an atomic.Value,
//     and pointers to structs that have nothing to fill.
//
// A value has a few hundred parts, so each value of a large type such as a Pod
// has only some of its lists and pointers filled, most often those that lead to
// resources. A type that contains itself gives a finite tree, never a cycle.
// Fields are drawn independently: a total is not the sum of its parts.
//
// Rules narrow this to the values that a function is meant for. If a rule matches
// nothing, or T as a whole is of a kind that stays zero, the generator panics with
// a message that says so; a suite reports that as an error.
func Fill[T any](rules ...Rule) func(*Source) T {
	plans := plansFor(reflect.TypeFor[T](), rules)
	return func(s *Source) (v T) {
		plan := plans.current
		if s.stream().V1() {
			plan = plans.v1
		}
		plan().fill(s, reflect.ValueOf(&v).Elem())
		return v
	}
}

// plans are made at their first use, where a suite can report a bad rule.
type plans struct{ current, v1 func() *plan }

var plansWithoutRules sync.Map // reflect.Type to plans

func plansFor(t reflect.Type, rules []Rule) plans {
	if known, ok := plansWithoutRules.Load(t); ok && len(rules) == 0 {
		return known.(plans)
	}
	p := plans{
		current: sync.OnceValue(func() *plan { return newPlan(t, rules) }),
		v1:      sync.OnceValue(func() *plan { return newPlanV1(t, rules) }),
	}
	if len(rules) == 0 {
		plansWithoutRules.Store(t, p)
	}
	return p
}
