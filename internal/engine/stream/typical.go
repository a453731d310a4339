package stream

import "math"

// A typical bias is a benchmark's. Where any other seeks the edges, it proposes
// what a healthy cluster holds, so that the function does its usual work.
type typical struct {
	size  int
	asked *bool // whether a generator has read the size
}

const (
	typicalTop    = 1000 // of a number whose range is wide
	typicalLength = 4    // the longest list, unless it must be longer
)

// Typical is [Random] for a benchmark's input of some size. Such a stream cannot
// be replayed from its choices, but the same arguments give it again.
func Typical(seed uint64, index, size int) *Stream {
	return newTypical(seed, index, typical{size, new(bool)})
}

func newTypical(seed uint64, index int, t typical) *Stream {
	s := Random(seed, "", index)
	s.most = math.MaxInt
	s.bias = &Bias{Rand: s.bias.Rand, typical: &t}
	return s
}

// Typical reports whether the stream is a benchmark's. b may be nil.
func (b *Bias) Typical() bool { return b != nil && b.typical != nil }

// Size returns the size of a typical stream, and 0 for any other. b may be nil.
func (b *Bias) Size() int {
	if !b.Typical() {
		return 0
	}
	*b.typical.asked = true
	return b.typical.size
}

// SizeAsked reports whether Size has been called on a typical stream or its copies.
func (b *Bias) SizeAsked() bool { return *b.typical.asked }

// Copies returns two equal streams that go on from a typical one.
func (b *Bias) Copies() (*Stream, *Stream) {
	seed := b.Uint64()
	return newTypical(seed, 0, *b.typical), newTypical(seed, 0, *b.typical)
}

// Unsized returns a stream of size 0 that goes on from a typical one, for one of
// the items that the size counts.
func (b *Bias) Unsized() *Stream { return Typical(b.Uint64(), 0, 0) }

// typicalInt takes a narrow range as meant, and of a wide one the small positive numbers.
func (b *Bias) typicalInt(lo, hi int64) int64 {
	switch {
	case uint64(hi-lo) <= typicalTop:
		return lo + int64(b.UpTo(uint64(hi-lo)))
	case hi <= 0:
		return hi - 1 - b.Int64N(typicalTop)
	}
	lo = max(lo, 1)
	return lo + b.Int64N(min(hi-lo+1, typicalTop))
}
