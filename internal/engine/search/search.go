// Package search looks for a generated value on which a property fails, and
// shrinks it. gopter runs the cases and the shrinking loop; the values that it
// sees are streams of choices.
package search

import (
	"context"
	"fmt"
	"iter"
	"math"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"

	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
)

// A Property draws a value and returns an error if the value shows a fault. A
// panic is a fault too.
type Property func(*draw.Source) error

// Cases picks the random streams to try: Count of them, numbered First,
// First+Stride and so on. A case depends on Seed, Name and its number alone.
type Cases struct {
	Seed   uint64
	Name   string
	First  int
	Stride int // 0 means 1
	Count  int
}

// A Result says how a search ended.
type Result struct {
	Tried   int      // cases run, not counting those tried while shrinking
	Failure *Failure // nil if none failed
	Halted  error    // what ended the search early: the context's error, or that given to [Halt]
}

// A Failure is the simplest failing value found.
type Failure struct {
	Case    int      // the number of the case that it was shrunk from
	Choices []uint64 // replay them with [Replay]
	Err     error
}

// Halt wraps an error so that a property that returns it ends the search at
// once. It is for a run that cannot go on, as opposed to a fault to shrink.
func Halt(err error) error { return haltError{err} }

type haltError struct{ error }

// Run tries the cases until one fails, and shrinks that one.
func Run(ctx context.Context, cases Cases, property Property) Result {
	number := func(i int) int { return cases.First + i*max(cases.Stride, 1) }
	result := run(ctx, cases.Count, property, func(i int) *stream.Stream {
		return stream.Random(cases.Seed, cases.Name, number(i))
	})
	if result.Failure != nil {
		result.Failure.Case = number(result.Tried - 1)
	}
	return result
}

// Shrink tries the given choices, and shrinks them if they fail.
func Shrink(ctx context.Context, choices []uint64, property Property) Result {
	return run(ctx, 1, property, func(int) *stream.Stream { return stream.Replay(choices) })
}

// Replay returns the source that gives a generator the choices again.
func Replay(choices []uint64) *draw.Source { return (*draw.Source)(stream.Replay(choices)) }

// Choices returns the choices that the source has made so far.
func Choices(s *draw.Source) []uint64 { return (*stream.Stream)(s).Choices() }

// A trial is one run of the property.
type trial struct {
	stream *stream.Stream
	err    error
}

// String spares gopter, which formats every value that it tries, the work.
func (*trial) String() string { return "choices" }

// A searcher is the state that the generator, property and shrinker given to gopter share.
type searcher struct {
	property Property
	result   Result
	best     *trial // the simplest failure so far
}

func run(ctx context.Context, count int, property Property, source func(i int) *stream.Stream) Result {
	if count <= 0 {
		return Result{}
	}
	s := &searcher{property: property}

	// gopter asks for a new shrinker after each success. Ours learns as it
	// goes, so it is one coroutine that every request resumes.
	next, stop := iter.Pull(s.candidates)
	defer stop()
	shrinker := func(any) gopter.Shrink {
		return func() (any, bool) { return next() }
	}
	generator := func(*gopter.GenParameters) *gopter.GenResult {
		return gopter.NewGenResult(&trial{stream: source(s.result.Tried)}, shrinker)
	}
	condition := func(value any) (any, error) { return s.holds(ctx, value.(*trial)), nil }
	prop.ForAll1(generator, condition).Check(&gopter.TestParameters{
		MinSuccessfulTests: count,
		MaxShrinkCount:     math.MaxInt32,
		Workers:            1,
		Rng:                unusedRand(),
	})
	if s.best != nil {
		s.result.Failure = &Failure{Choices: s.best.stream.Choices(), Err: s.best.err}
	}
	return s.result
}

// holds runs a trial. While shrinking, only a simpler failure counts as one.
func (s *searcher) holds(ctx context.Context, t *trial) bool {
	if s.result.Halted = ctx.Err(); s.result.Halted != nil {
		return false
	}
	t.err = Protect(func() error { return s.property((*draw.Source)(t.stream)) })
	if halt, ok := t.err.(haltError); ok { //nolint:errorlint // only the property's own return value halts
		s.result.Halted = halt.error
		return false
	}
	if s.best == nil {
		s.result.Tried++
	}
	if t.err == nil || (s.best != nil && !simpler(t.stream.Choices(), s.best.stream.Choices())) {
		return true
	}
	s.best = t
	return false
}

// A PanicError is a panic that [Protect] recovered.
type PanicError struct {
	Value string
}

func (e *PanicError) Error() string { return "panic: " + e.Value }

// Protect calls f, and returns its error or its panic as a [*PanicError].
func Protect(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &PanicError{Value: fmt.Sprint(value) + panicSite()}
		}
	}()
	return f()
}
