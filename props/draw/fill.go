package draw

import (
	"reflect"
	"sync"
)

// Fill returns a generator that fills a T with gofuzz. The stream of choices is
// gofuzz's source, so values lean toward edges and shrink like any other.
//
//   - Integers cover their type, negative ones included. Floats are finite.
//   - Strings come from [Source.Name], and times are whole seconds in UTC.
//   - A pointer in a field is sometimes nil; T itself and the items of slices
//     and maps never are.
//   - Unexported fields are filled in the structs of T's own package, and left
//     zero in those of others. Locks are left zero.
//   - A type with a gofuzz Fuzz method fills itself.
//
// Rules narrow this to the values that a function is meant for. An interface,
// channel or function, or another package's struct with no exported field,
// needs a rule. Without one, or if a rule matches nothing, the generator panics
// with a message that names the field; a suite reports that as an error.
func Fill[T any](rules ...Rule) func(*Source) T {
	// A gofuzz Fuzzer is costly to make and serves one goroutine at a time.
	fillers := sync.Pool{New: func() any { return newFiller(reflect.TypeFor[T](), rules) }}
	return func(s *Source) (v T) {
		f := fillers.Get().(*filler)
		f.source, f.depth, f.items = s, 0, 0
		clear(f.taken)
		f.fillItem(reflect.ValueOf(&v).Elem())
		fillers.Put(f)
		return v
	}
}

// A Rule tells [Fill] how to fill some part of a value.
type Rule struct {
	apply func(*filler)
}

// Within keeps the numbers that no other rule covers from lo to hi, as far as
// their types allow. Within(0, 1<<40) suits most amounts.
func Within(lo, hi int64) Rule {
	return Rule{func(f *filler) { f.lo, f.hi = lo, hi }}
}

// NoNil fills every pointer, except deep within a type that contains itself.
func NoNil() Rule {
	return Rule{func(f *filler) { f.noNil = true }}
}

// Type draws every value of type V, which may be an interface, from gen.
func Type[V any](gen func(*Source) V) Rule {
	return Rule{func(f *filler) { f.types[reflect.TypeFor[V]()] = setter(gen) }}
}

// Field draws every field of that name, at any depth, from gen. The name may be
// qualified by its struct's, as in "Queue.Weight".
func Field[V any](name string, gen func(*Source) V) Rule {
	return Rule{func(f *filler) { f.fields[name] = &fieldRule{typ: reflect.TypeFor[V](), set: setter(gen)} }}
}

// Leave leaves the fields of those names zero. Names are as for [Field].
func Leave(names ...string) Rule {
	return Rule{func(f *filler) {
		for _, name := range names {
			f.fields[name] = &fieldRule{set: func(*Source, reflect.Value) {}}
		}
	}}
}

// Unique gives the string fields of those names values that no other such field
// of the same value has, as the names of pods and nodes must. Names are as for [Field].
func Unique(names ...string) Rule {
	return Rule{func(f *filler) {
		for _, name := range names {
			Field(name, func(s *Source) string { return s.UniqueName(f.taken) }).apply(f)
		}
	}}
}

func setter[V any](gen func(*Source) V) func(*Source, reflect.Value) {
	return func(s *Source, v reflect.Value) {
		drawn := gen(s)
		v.Set(reflect.ValueOf(&drawn).Elem().Convert(v.Type()))
	}
}

type fieldRule struct {
	typ  reflect.Type // nil if any will do
	set  func(*Source, reflect.Value)
	used bool
}
