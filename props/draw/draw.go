// Package draw is what generators are written with.
//
// A generator is a plain function from a [Source] to a value. It may branch on
// what it has drawn, so later parts can depend on earlier ones. It needs no
// shrinker: a failing value is shrunk by editing the choices that made it and
// running the generator again, so every shrunk value is one that the generator
// could have given. A native fuzzer's bytes are the same choices.
//
// Draws lean toward what breaks schedulers: 0, 1, the ends of a range, ties and
// exact fits with earlier numbers, 2³¹, 2⁵³ and 2⁶³, empty lists, repeated
// items, and lists just longer than a customary size.
//
// A generator must take all its randomness from the Source, so it must not
// range over a map while it draws. It must also end when every draw gives its
// simplest value, so it should repair a value that it dislikes and not redraw it.
package draw

import (
	"fmt"
	"math"

	"github.com/schedkern/schedkern/internal/engine/stream"
)

// A Source is the stream of choices behind one generated value. It is not for
// use by several goroutines at once.
type Source stream.Stream

// NewSource returns a random source, for trying out a generator.
func NewSource(seed uint64) *Source { return (*Source)(stream.Random(seed, "", 0)) }

// Size returns the size of input that a benchmark asks for, and 0 in a test. A
// generator that calls it is timed at each of the benchmark's sizes. This list
// has up to 24 items in a test, and as many as are asked for in a benchmark:
//
//	draw.List(s, s.Size(), cmp.Or(s.Size(), 24), item)
//
// A benchmark's draws do not lean toward edges. A number from a wide range is
// among its first 1,000 above 0, a list has 1 to 4 items unless it must have
// more, and names seldom repeat.
func (s *Source) Size() int { return s.bias().Size() }

func (s *Source) stream() *stream.Stream { return (*stream.Stream)(s) }

// bias is nil unless the source is random.
func (s *Source) bias() *stream.Bias { return s.stream().Bias() }

func (s *Source) choose(limit uint64, propose func(*stream.Bias) uint64) uint64 {
	return s.stream().Choose(limit, propose)
}

// decide records a choice that a random source has already made.
func (s *Source) decide(limit, proposal uint64) uint64 {
	return s.choose(limit, func(*stream.Bias) uint64 { return proposal })
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Bool draws true or false, equally often. It shrinks toward false.
func (s *Source) Bool() bool { return s.Chance(0.5) }

// Chance draws true with a probability of about p. It shrinks toward false.
func (s *Source) Chance(p float64) bool {
	return s.choose(1, func(b *stream.Bias) uint64 { return bit(b.Chance(p)) }) == 1
}

// Index draws from 0 to n-1 without bias, and shrinks toward 0. An index into a
// list that was drawn earlier follows its item while that list shrinks.
func (s *Source) Index(n int) int {
	if n <= 0 {
		panic(fmt.Sprintf("draw: Index(%d): nothing to choose from", n))
	}
	return int(s.choose(uint64(n-1), func(b *stream.Bias) uint64 { return b.Uint64N(uint64(n)) }))
}

// Int is [Source.Int64] for an int.
func (s *Source) Int(lo, hi int) int { return int(s.Int64(int64(lo), int64(hi))) }

// Int64 draws from lo to hi, both included. It shrinks toward 0.
func (s *Source) Int64(lo, hi int64) int64 {
	if lo > hi {
		panic(fmt.Sprintf("draw: empty range %d to %d", lo, hi))
	}
	var proposal int64
	if s.bias() != nil {
		proposal = s.bias().Int(lo, hi)
	}
	switch {
	case lo >= 0:
		return lo + int64(s.decide(uint64(hi-lo), uint64(proposal-lo)))
	case hi <= 0:
		return hi - int64(s.decide(uint64(hi-lo), uint64(hi-proposal)))
	}
	size := s.decide(max(absolute(lo), absolute(hi)), absolute(proposal))
	if s.decide(1, bit(proposal < 0)) == 1 {
		return -int64(min(size, absolute(lo)))
	}
	return int64(min(size, absolute(hi)))
}

func absolute(v int64) uint64 {
	if v < 0 {
		return -uint64(v)
	}
	return uint64(v)
}

// Float draws a finite number from lo to hi, never -0: whole numbers, tenths and
// thousandths, neighbours of earlier draws, and arbitrary ones of any size. It
// shrinks toward small whole numbers.
func (s *Source) Float(lo, hi float64) float64 {
	if !(lo <= hi) || math.IsInf(lo, 0) || math.IsInf(hi, 0) {
		panic(fmt.Sprintf("draw: bad range %v to %v", lo, hi))
	}
	if lo < 0 && (hi <= 0 || (!s.bias().Typical() && s.Chance(0.3))) {
		return 0 - s.nonNegative(max(0, -hi), -lo)
	}
	return s.nonNegative(max(0, lo), hi)
}

func (s *Source) nonNegative(lo, hi float64) float64 {
	denominators := [...]float64{1, 10, 1000}
	form := s.choose(uint64(len(denominators)), func(b *stream.Bias) uint64 {
		switch {
		case b.Crowded():
			return uint64(len(denominators))
		case hi-lo <= 1:
			return [...]uint64{0, 1, 1, 2, 3}[b.IntN(5)]
		}
		return [...]uint64{0, 0, 0, 0, 1, 2, 3}[b.IntN(7)]
	})
	var v float64
	if form < uint64(len(denominators)) {
		d := denominators[form]
		v = float64(s.Int64(int64(min(lo*d, 1<<62)), int64(min(hi*d, 1<<62)))) / d
	} else {
		// Non-negative floats are in the order of their bits.
		base := math.Float64bits(lo)
		v = math.Float64frombits(base + s.choose(math.Float64bits(hi)-base, func(b *stream.Bias) uint64 {
			return math.Float64bits(b.Float(lo, hi)) - base
		}))
	}
	v = min(max(v, lo), hi)
	if s.bias() != nil {
		s.bias().SawFloat(v)
	}
	return v
}

// OneOf draws one of the values, and shrinks toward the first. List a value
// twice to make it likelier.
func OneOf[T any](s *Source, values ...T) T { return values[s.Index(len(values))] }
