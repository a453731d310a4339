package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

type avx2 struct{ unlimited, highPower, lowPower, powers vector }

func newAVX2() arithmetic {
	float := func(x float64) vector { return constant(math.Float64bits(x)) }
	return avx2{constant(math.MaxInt64), float(0x1p84), float(0x1p52), float(0x1p84 + 0x1p52)}
}

func (a avx2) plus(sum vector, term Op) {
	VPADDQ(term, sum, sum)
	VBLENDVPD(sum, a.unlimited, sum, sum) // an overflow shows in the sign
}

func (a avx2) beyond(amount vector, limit Mem) vector {
	over, mask := YMM(), YMM()
	VPSUBQ(limit, amount, over)
	VPCMPEQQ(a.unlimited, amount, mask)
	VBLENDVPD(mask, a.unlimited, over, over)
	VPCMPGTQ(limit, amount, mask)
	VPAND(mask, over, over)
	return over
}

// AVX2 has no instruction for toFloat. The halves go into the mantissas of 2⁸⁴ and 2⁵².
// Taking both powers from the upper half is exact, so the final addition is the only rounding.
func (a avx2) toFloat(amount vector) vector {
	high, low := YMM(), YMM()
	VPSRLQ(U8(32), amount, high)
	VPOR(a.highPower, high, high)
	VPBLENDD(U8(0b10101010), a.lowPower, amount, low)
	VSUBPD(a.powers, high, high)
	VADDPD(low, high, high)
	return high
}

func (avx2) takeIfGreater(candidate, ratio, dominant vector, resource Mem) {
	wins := YMM()
	VCMPPD(greater, ratio, candidate, wins)
	VBLENDVPD(wins, broadcast(resource), dominant, dominant)
}

type avx512 struct{ unlimited vector }

func newAVX512() arithmetic { return avx512{constant(math.MaxInt64)} }

func (a avx512) plus(sum vector, term Op) {
	VPADDQ(term, sum, sum)
	VPMINUQ(a.unlimited, sum, sum)
}

func (a avx512) beyond(amount vector, limit Mem) vector {
	over, exceeds, finite := YMM(), K(), K()
	VPCMPGTQ(limit, amount, exceeds)
	VPCMPGTQ(amount, a.unlimited, exceeds, finite)
	VMOVDQA64_Z(amount, exceeds, over)
	VPSUBQ(limit, amount, finite, over)
	return over
}

func (avx512) toFloat(amount vector) vector {
	v := YMM()
	VCVTQQ2PD(amount, v)
	return v
}

func (avx512) takeIfGreater(candidate, ratio, dominant vector, resource Mem) {
	wins := K()
	VCMPPD(greater, ratio, candidate, wins)
	VPBROADCASTQ(resource, wins, dominant)
}
