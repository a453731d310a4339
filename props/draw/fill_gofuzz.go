package draw

import (
	"math"
	"reflect"

	fuzz "github.com/google/gofuzz"

	"github.com/schedkern/schedkern/internal/engine/stream"
)

// This file runs the Fuzz methods that users have written for gofuzz.

func fillsItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[fuzz.Interface]())
}

type gofuzzState struct {
	fuzzer *fuzz.Fuzzer // costly to make, so it serves one value after another
	inUse  bool         // by the value now being filled
}

func (f *filler) callFuzz(v reflect.Value, _ float64) {
	if f.gofuzz.fuzzer == nil {
		f.gofuzz.fuzzer = f.newFuzzer()
	}
	if !f.gofuzz.inUse {
		// A rand.Rand keeps the bytes that Read has left over. They must not
		// reach the next value, whose choices would not account for them.
		f.gofuzz.fuzzer.RandSource(randSource{f.Source})
		f.gofuzz.inUse = true
	}
	defer f.bias().Leave(f.bias().Enter())
	f.gofuzz.fuzzer.Fuzz(v.Addr().Interface())
}

// newFuzzer returns a Fuzzer that hands the types of the plan back to their recipes.
func (f *filler) newFuzzer() *fuzz.Fuzzer {
	fuzzer := fuzz.New()
	for t, r := range f.recipes {
		if f.types[t] == nil && fillsItself(t) {
			continue
		}
		signature := reflect.FuncOf([]reflect.Type{reflect.PointerTo(t), reflect.TypeFor[fuzz.Continue]()}, nil, false)
		fuzzer.Funcs(reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
			f.follow(r, args[0].Elem(), usefulRoom)
			return nil
		}).Interface())
	}
	return fuzzer
}

// A randSource makes the stream the source of what gofuzz draws.
type randSource struct{ *Source }

func (s randSource) Int63() int64 {
	return int64(s.choose(math.MaxInt64, func(b *stream.Bias) uint64 { return b.UpTo(math.MaxInt64) }))
}

// Seed does nothing: the stream has its own.
func (randSource) Seed(int64) {}
