package kueue

import (
	"math"
	"math/bits"
)

// Unlimited is the amount that stands for no bound. Sums stop at it, and taking
// anything smaller from it leaves it whole. As a limit it is the same as none.
const Unlimited = math.MaxInt64

// plus returns a + b, stopping at Unlimited. Neither is negative.
func plus(a, b int64) int64 { return int64(min(uint64(a)+uint64(b), Unlimited)) }

// beyond returns how far a exceeds b, or 0. Neither is negative.
func beyond(a, b int64) int64 {
	if a == Unlimited && b != Unlimited {
		return Unlimited
	}
	return max(a-b, 0)
}

// A sum128 is a sum of amounts, exact in 128 bits. A sum that stopped at
// Unlimited would forget its terms; from a sum128 one can be taken back.
type sum128 struct{ high, low uint64 }

// add changes the sum by delta, which must not take it below 0.
func (t *sum128) add(delta int64) {
	low, carry := bits.Add64(t.low, uint64(delta), 0)
	t.high, t.low = t.high+uint64(delta>>63)+carry, low
}

// amount returns the sum, stopping at Unlimited.
func (t *sum128) amount() int64 {
	if t.high != 0 {
		return Unlimited
	}
	return int64(min(t.low, Unlimited))
}
