package stream

import "math"

// A crowd puts the numbers of a case a few small steps apart. An order that
// takes near values for equal fails only on three whose ends are not near, and
// numbers that are drawn independently are never placed so.
type crowd struct {
	floatBase, floatStep float64
	intBase, intStep     int64
	level                uint64 // its bits say which ranges of integers hold one value
	names                bool
}

// crowdSteps is how many steps wide a crowd is. A step is about a third of a
// customary epsilon, so that two steps are near and four are not.
const crowdSteps = 7

// Crowd makes the coming list several items long, and its numbers lie close together.
func (b *Bias) Crowd() {
	epsilon := oneOf(b.Rand, 1e-12, 1e-10, 1e-9, 1e-9, 1e-8, 1e-7, 1e-6, 1e-6, 1e-5, 1e-4, 1e-3, 1e-3, 0.01, 0.1, 1, 10)
	b.imitation = 0
	b.crowd = &crowd{
		floatBase: oneOf(b.Rand, 0, 0.5, 1), floatStep: 0.3 * epsilon,
		intBase: oneOf[int64](b.Rand, 0, 100, 1000, 1e4, 1e6, 1e6, 1e9, 1e9, 1e12),
		intStep: oneOf[int64](b.Rand, 1, 1, 1, 3, 20, 300, 3<<20),
		level:   b.Uint64(),
		names:   b.Chance(0.5),
	}
}

// Crowded reports whether [Bias.Crowd] has been called.
func (b *Bias) Crowded() bool { return b.crowd != nil }

// CrowdedNames reports whether the case's names, too, are to be near neighbours.
func (b *Bias) CrowdedNames() bool { return b.crowd != nil && b.crowd.names }

// crowdedInt gives some ranges one value throughout, since the key that is near
// decides only where the keys before it tie.
func (b *Bias) crowdedInt(lo, hi int64) (v int64, ok bool) {
	if b.crowd == nil {
		return 0, false
	}
	if v = b.crowd.intBase; v < lo || v > hi {
		v = min(max(0, lo), hi)
	}
	if hi <= math.MaxInt32 && b.crowd.level>>(uint64(hi-lo)%61)&1 == 1 {
		return v, true
	}
	v += b.crowd.intStep * b.Int64N(crowdSteps)
	return v, lo <= v && v <= hi
}

func (b *Bias) crowdedFloat(lo, hi float64) (v float64, ok bool) {
	if b.crowd == nil {
		return 0, false
	}
	offset := float64(b.crowd.floatStep * float64(b.IntN(crowdSteps)))
	if v = max(b.crowd.floatBase, lo) + offset; v > hi {
		v = hi - offset
	}
	return v, v >= lo
}
