package draw

import (
	"fmt"
	"reflect"
)

// A Rule tells [Fill] how to fill some part of a value.
type Rule struct {
	apply func(*rules)
}

// Within keeps the numbers that no other rule covers from lo to hi, as far as
// their types allow. Within(0, 1<<40) suits most amounts.
func Within(lo, hi int64) Rule {
	return Rule{func(r *rules) { r.lo, r.hi = lo, hi }}
}

// NoNil fills every pointer, except deep within a type that contains itself.
func NoNil() Rule {
	return Rule{func(r *rules) { r.noNil = true }}
}

// Type draws every value of type V, which may be an interface, from gen.
func Type[V any](gen func(*Source) V) Rule {
	return Rule{func(r *rules) { r.types[reflect.TypeFor[V]()] = reflected(gen) }}
}

// Field draws every field of that name, at any depth, from gen. The name may be
// qualified by its struct's, as in "Queue.Weight". For an atomic, gen may draw
// the value to store, and for a [sync.Map] a map of the entries.
func Field[V any](name string, gen func(*Source) V) Rule {
	return Rule{func(r *rules) { r.fields[name] = &fieldRule{typ: reflect.TypeFor[V](), draw: reflected(gen)} }}
}

// Leave leaves the fields of those names zero. Names are as for [Field].
func Leave(names ...string) Rule {
	return Rule{func(r *rules) {
		for _, name := range names {
			r.fields[name] = &fieldRule{}
		}
	}}
}

// Unique gives the string fields of those names values that no other such field
// of the same value has, as the names of pods and nodes must. Names are as for [Field].
func Unique(names ...string) Rule {
	return Rule{func(r *rules) {
		for _, name := range names {
			r.fields[name] = &fieldRule{typ: reflect.TypeFor[string](), draw: func(f *filler) reflect.Value {
				return reflect.ValueOf(f.UniqueName(f.taken))
			}}
		}
	}}
}

func reflected[V any](gen func(*Source) V) func(*filler) reflect.Value {
	return func(f *filler) reflect.Value {
		drawn := gen(f.Source)
		return reflect.ValueOf(&drawn).Elem()
	}
}

// rules is what the Rules of one generator say.
type rules struct {
	lo, hi int64
	noNil  bool
	types  map[reflect.Type]func(*filler) reflect.Value
	fields map[string]*fieldRule
}

// A fieldRule with no type leaves its field zero.
type fieldRule struct {
	typ  reflect.Type
	draw func(*filler) reflect.Value
	used bool
}

func (r *rules) forField(owner reflect.Type, field reflect.StructField) *fieldRule {
	if rule := r.fields[owner.Name()+"."+field.Name]; rule != nil {
		return rule
	}
	return r.fields[field.Name]
}

// recipe applies the rule to a field of type t.
func (rule *fieldRule) recipe(t reflect.Type, path string) *recipe {
	rule.used = true
	switch {
	case rule.typ == nil:
		return &recipe{}
	case fits(rule.typ, t):
		return leaf(func(f *filler, v reflect.Value) { v.Set(rule.draw(f).Convert(t)) })
	}
	if set := storer(t, rule.typ); set != nil {
		return leaf(func(f *filler, v reflect.Value) { set(v, rule.draw(f)) })
	}
	panic(fmt.Sprintf("draw.Fill: %s is a %v, but its rule draws a %v", path, t, rule.typ))
}

func fits(from, to reflect.Type) bool {
	return from.AssignableTo(to) || (from.Kind() == to.Kind() && from.ConvertibleTo(to))
}
