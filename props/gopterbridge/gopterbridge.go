// Package gopterbridge joins this project's generators with those of gopter, in
// both directions. It stands apart so that importing package props does not
// bring gopter in.
package gopterbridge

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/rand"
	"reflect"

	"github.com/leanovate/gopter"

	"github.com/schedkern/schedkern/internal/engine/shrink"
	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
)

// From turns a gopter generator of T into one for a suite. Its values shrink by
// the random numbers behind them, and not by gopter's shrinker.
func From[T any](gen gopter.Gen) func(*draw.Source) T {
	const attempts = 100
	return func(s *draw.Source) T {
		parameters := &gopter.GenParameters{MaxSize: 100, Rng: rand.New(randSource{s})}
		for range attempts {
			if value, ok := gen(parameters).Retrieve(); ok {
				return value.(T)
			}
		}
		panic(fmt.Sprintf("gopterbridge.From: the generator discarded %d values in a row", attempts))
	}
}

type randSource struct{ *draw.Source }

func (r randSource) Int63() int64 {
	return int64((*stream.Stream)(r.Source).Choose(math.MaxInt64, func(b *stream.Bias) uint64 { return b.UpTo(math.MaxInt64) }))
}

func (randSource) Seed(int64) {}

// To turns a generator, such as props.Shape.Preemption, into one for a gopter
// property. Its values shrink as they do in a suite, and so stay valid.
func To[T any](gen func(*draw.Source) T) gopter.Gen {
	return func(parameters *gopter.GenParameters) *gopter.GenResult {
		s := stream.Random(parameters.NextUint64(), "", 0)
		sh := &shrinker[T]{gen: gen, best: s, offered: gen((*draw.Source)(s))}
		result := gopter.NewGenResult(sh.offered, sh.shrinks)
		result.ResultType = reflect.TypeFor[T]()
		return result
	}
}

// A shrinker runs our shrinking as a coroutine. gopter asks for a new list of
// shrinks whenever a value fails, which is how it learns of each failure.
type shrinker[T any] struct {
	gen     func(*draw.Source) T
	best    *stream.Stream
	offered T    // the value that gopter was given last
	failed  bool // whether it has asked to shrink that one
	next    func() (T, bool)
}

func (sh *shrinker[T]) shrinks(value any) gopter.Shrink {
	// A generator of slices asks one item's shrinker about all the items.
	if !reflect.DeepEqual(value, sh.offered) {
		return gopter.NoShrink
	}
	if sh.failed = true; sh.next == nil {
		sh.next, _ = iter.Pull(sh.candidates)
	}
	return func() (any, bool) { return sh.next() }
}

func (sh *shrinker[T]) candidates(yield func(T) bool) {
	shrink.Stream(context.Background(), sh.best, func(s *stream.Stream) (keep func()) {
		sh.offered, sh.failed = sh.gen((*draw.Source)(s)), false
		if !shrink.Simpler(s.Choices(), sh.best.Choices()) || !yield(sh.offered) || !sh.failed {
			return nil
		}
		return func() { sh.best = s }
	})
}
