package stream

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// A Bias proposes the choices of a random stream.
//
// Its temperament is drawn once for each case. Ties need all numbers small and
// overflow needs several large, and independent draws would seldom give either.
// This is swarm testing (Groce et al., ISSTA 2012).
type Bias struct {
	*rand.Rand

	magnitude magnitude
	edges     float64 // chance that a number is an edge of its range or of a machine type
	relatives float64 // chance that a number is made from earlier ones
	imitation float64 // chance that a list item imitates an earlier one
	usualLen  int     // a list of ordinary size has up to this many optional items
	stretched bool    // whether any list may be long
	crowd     *crowd
	copies    *copies
	typical   *typical

	depth  int // lists now open
	inLong int // how many of them are long
	ints   []int64
	floats []float64
	echo   []uint64
}

type magnitude int

const (
	tiny      magnitude = iota // up to 3
	small                      // up to 12
	round                      // a digit times a power of ten or two
	anyLength                  // every bit length equally often
	uniform
	nearTop
	magnitudes
)

func newBias(r *rand.Rand) *Bias {
	return &Bias{
		Rand:      r,
		magnitude: oneOf(r, tiny, tiny, small, small, small, round, round, anyLength, uniform, nearTop),
		edges:     oneOf(r, 0, 0.05, 0.15, 0.4),
		relatives: oneOf(r, 0, 0.1, 0.25, 0.5),
		imitation: oneOf(r, 0, 0, 0.15, 0.5),
		usualLen:  oneOf(r, 2, 3, 4, 6, 10),
		stretched: r.IntN(4) == 0,
	}
}

func oneOf[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// Chance reports true with probability p.
func (b *Bias) Chance(p float64) bool { return b.Float64() < p }

// UpTo returns a uniform number from 0 to limit.
func (b *Bias) UpTo(limit uint64) uint64 {
	if limit == math.MaxUint64 {
		return b.Uint64()
	}
	return b.Uint64N(limit + 1)
}

// Int proposes a number from lo to hi.
func (b *Bias) Int(lo, hi int64) int64 {
	if b.Typical() {
		return b.typicalInt(lo, hi)
	}
	if v, ok := b.crowdedInt(lo, hi); ok {
		return v
	}
	for range 4 {
		var v int64
		switch {
		case b.Chance(b.edges):
			v = b.edge(lo, hi)
		case len(b.ints) > 0 && b.Chance(b.relatives):
			v = b.relative()
		default:
			v = b.ordinary(lo, hi)
		}
		if lo <= v && v <= hi {
			return b.remember(v)
		}
	}
	return b.remember(lo + int64(b.UpTo(uint64(hi-lo))))
}

func (b *Bias) remember(v int64) int64 {
	if v > 1 || v < 0 {
		b.ints = append(b.ints, v)
	}
	return v
}

// edge gives an end of the range, or a number where a narrower type gives out.
func (b *Bias) edge(lo, hi int64) int64 {
	if b.Chance(0.5) {
		return oneOf(b.Rand, lo, lo, lo+1, hi-1, hi, hi, 0, 1)
	}
	v := int64(1)<<oneOf(b.Rand, 7, 8, 15, 16, 24, 30, 31, 31, 32, 32, 53, 53, 62) + b.Int64N(3) - 1
	if lo < 0 && b.Chance(0.5) {
		return -v
	}
	return v
}

// relative gives a tie with an earlier number, a near miss, or an exact fit.
func (b *Bias) relative() int64 {
	recent := b.ints[max(0, len(b.ints)-24):]
	x, y := oneOf(b.Rand, recent...), oneOf(b.Rand, b.ints...)
	return oneOf(b.Rand, x, x, x, y, y, x+1, x-1, y+1, y-1, x+y, y-x, 2*x, x/2)
}

func (b *Bias) ordinary(lo, hi int64) int64 {
	origin := min(max(0, lo), hi)
	if origin == hi || (origin > lo && b.Chance(0.3)) {
		return origin - int64(b.distance(uint64(origin-lo)))
	}
	return origin + int64(b.distance(uint64(hi-origin)))
}

func (b *Bias) distance(limit uint64) uint64 {
	m := b.magnitude
	if b.Chance(b.edges / 2) {
		m = magnitude(b.IntN(int(magnitudes)))
	}
	switch m {
	case tiny:
		return b.UpTo(min(limit, 3))
	case small:
		return b.UpTo(min(limit, 12))
	case round:
		unit := oneOf[uint64](b.Rand, 10, 100, 100, 1000, 1000, 1024, 1<<20, 1<<30)
		for unit > 1 && unit > limit/8 {
			unit = max(unit/10, 1)
		}
		return unit * b.UpTo(min(limit/unit, 10))
	case anyLength:
		return b.UpTo(limit >> b.IntN(max(bits.Len64(limit), 1)))
	case nearTop:
		return limit>>b.IntN(3) - b.UpTo(min(limit>>2, 3))
	default:
		return b.UpTo(limit)
	}
}

// Float proposes a number from lo to hi, where 0 ≤ lo ≤ hi, that need not be round.
func (b *Bias) Float(lo, hi float64) float64 {
	if b.Typical() {
		return lo + float64(b.Float64()*min(hi-lo, typicalTop))
	}
	v, crowded := b.crowdedFloat(lo, hi)
	if crowded {
		return v
	}
	switch n := b.IntN(8); {
	case n < 3 && len(b.floats) > 0:
		v = oneOf(b.Rand, b.floats...)
		v = oneOf(b.Rand, v, v, math.Nextafter(v, 0), math.Nextafter(v, hi))
	case n == 3:
		v = oneOf(b.Rand, lo, hi, math.Nextafter(lo, hi), math.Nextafter(hi, lo), 1e-9, 1e-6, 1.0/3, 1<<63)
	case n == 4:
		v = math.Float64frombits(math.Float64bits(lo) + b.UpTo(math.Float64bits(hi)-math.Float64bits(lo)))
	default:
		v = lo + float64(b.Float64()*min(hi-lo, oneOf(b.Rand, 1, 10, 1e4, 1e12)))
	}
	return min(max(v, lo), hi)
}

// SawFloat offers v to later proposals as a value to tie with.
func (b *Bias) SawFloat(v float64) { b.floats = append(b.floats, v) }

// Nest proposes the length of a list of lo to hi items, given how many choices
// the case has drawn, and returns the function to call when the list ends.
func (b *Bias) Nest(lo, hi, drawn int) (length int, leave func()) {
	const caseBudget = 4000 // choices, past which no list is long
	chance := 0.4
	if b.depth > 0 {
		chance = 0.1
	}
	long := 0
	switch {
	case b.Typical():
		length = 1 + b.IntN(typicalLength)
	case b.crowd != nil && b.depth == 0:
		length = crowdSteps
	case b.stretched && b.inLong == 0 && drawn < caseBudget && b.Chance(chance):
		long, length = 1, b.longLength(lo, hi)
	case !b.Chance(0.08):
		length = lo + 1 + b.IntN(b.usualLen) - min(lo, 1)
	}
	if b.copies != nil && b.depth == 0 {
		length = max(length, fewestCopies)
	}
	b.depth++
	b.inLong += long
	return min(max(length, lo), hi), func() { b.depth--; b.inLong -= long }
}

// longLength favours lengths just past the sizes that programs cut lists at.
func (b *Bias) longLength(lo, hi int) int {
	if b.Chance(0.25) {
		return lo + b.IntN((hi-lo)>>b.IntN(3)+1)
	}
	return oneOf(b.Rand, 8, 10, 16, 16, 20, 32, 32, 50, 64, 64, 100, 128, 256, 1024) + b.IntN(4)
}

// Imitate sometimes makes the coming choices follow those of one of the earlier
// items, with a few left free. It returns the function that ends the imitation.
func (b *Bias) Imitate(choices []uint64, earlier []Item) (stop func()) {
	const longest = 100
	if len(earlier) > 0 && len(b.echo) == 0 && b.Chance(b.imitation) {
		if item := oneOf(b.Rand, earlier...); item.End-item.Start <= longest {
			b.echo = choices[item.Start:item.End]
			return func() { b.echo = nil }
		}
	}
	return func() {}
}

// next proposes the coming choice: that of an earlier item, or else a fresh one.
func (b *Bias) next(limit uint64, fresh func(*Bias) uint64) uint64 {
	if b.copies != nil && b.copies.inItem {
		return b.nextOfCopy(limit, fresh)
	}
	if choice, ok := b.nextEcho(); ok {
		return choice
	}
	return fresh(b)
}

func (b *Bias) nextEcho() (choice uint64, ok bool) {
	if len(b.echo) == 0 {
		return 0, false
	}
	choice, b.echo = b.echo[0], b.echo[1:]
	return choice, b.Chance(0.85)
}
