// Command kueue generates the vector routine of package kueueasm. Each lane is
// one node, and the routine follows Tree.score of package kueue step by step.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

// scoreSize is that of a kueueasm.Score, whose four fields fill one vector.
const scoreSize = 32

const greater = U8(0x1e) // a predicate of VCMPPD

type vector = reg.VecVirtual

func main() { emit.File(score) }

func score() {
	emit.Routine("scoreAVX2", "func(scores, groups *float64, n int, usages, slots *int64, request []int64, lendable *float64)")
	scores, groups, n, usages := emit.Word("scores"), emit.Word("groups"), emit.Word("n"), emit.Word("usages")
	unlimited, thousand, toFloat := constant(math.MaxInt64), constant(math.Float64bits(1000)), converter()

	Label("group")
	ratio, dominant, borrowing, borrowed := zero(), YMM(), zero(), zero()
	VPCMPEQQ(ratio, ratio, dominant)
	var rows [4]reg.Register
	for lane := range rows {
		rows[lane] = emit.Word("lendable")
		start := GP64()
		MOVQ(emit.Field(groups, "Group_Lendable").Offset(8*lane), start)
		LEAQ(Mem{Base: rows[lane], Index: start, Scale: 8}, rows[lane])
	}
	slot := emit.Word("slots")
	request, left := emit.Slice("request")

	Label("slot")
	wanted := broadcast(Mem{Base: request})
	plus(wanted, emit.Field(usages, "SlotUsage_Usage"), unlimited)
	over := beyond(wanted, emit.Field(usages, "SlotUsage_Limit"), unlimited)
	VPOR(over, borrowing, borrowing)
	VPAND(broadcast(emit.Field(slot, "Slot_Carry")), borrowed, borrowed)
	plus(borrowed, over, unlimited)

	candidate, wins := toFloat(borrowed), YMM()
	VMULPD(thousand, candidate, candidate)
	VDIVPD(gather(rows, emit.Field(slot, "Slot_Resource")), candidate, candidate)
	VCMPPD(greater, ratio, candidate, wins)
	VMAXPD(candidate, ratio, ratio)
	VBLENDVPD(wins, broadcast(emit.Field(slot, "Slot_Resource")), dominant, dominant)

	emit.Named("ADDQ", "SlotUsage__size", usages)
	emit.Named("ADDQ", "Slot__size", slot)
	ADDQ(U8(8), request)
	DECQ(left)
	JNZ(LabelRef("slot"))

	weight := emit.Vector(emit.Field(groups, "Group_Weight"))
	VPCMPGTQ(zero(), borrowing, borrowing)
	VPSRLQ(U8(63), borrowing, borrowing)
	storeTransposed(scores, ratio, weight, dominant, borrowing)
	ADDQ(U32(4*scoreSize), scores)
	emit.Named("ADDQ", "Group__size", groups)
	DECQ(n)
	JNZ(LabelRef("group"))
	emit.Leave()
}

func zero() vector {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

func broadcast(from Op) vector {
	v := YMM()
	VPBROADCASTQ(from, v)
	return v
}

func constant(bits uint64) vector {
	scalar, low := GP64(), XMM()
	MOVQ(U64(bits), scalar)
	VMOVQ(scalar, low)
	return broadcast(low)
}

// plus adds term to sum, stopping at unlimited. An overflow shows in the sign.
func plus(sum vector, term Op, unlimited vector) {
	VPADDQ(term, sum, sum)
	VBLENDVPD(sum, unlimited, sum, sum)
}

// beyond returns how far amount exceeds limit: 0 if not at all, and otherwise
// unlimited if amount is.
func beyond(amount vector, limit Mem, unlimited vector) vector {
	over, mask := YMM(), YMM()
	VPSUBQ(limit, amount, over)
	VPCMPEQQ(unlimited, amount, mask)
	VBLENDVPD(mask, unlimited, over, over)
	VPCMPGTQ(limit, amount, mask)
	VPAND(mask, over, over)
	return over
}

// converter returns what converts amounts to floats, which AVX2 has no
// instruction for. The halves go into the mantissas of 2⁸⁴ and 2⁵². Taking both
// powers from the upper half is exact, so the final addition is the only rounding.
func converter() func(vector) vector {
	highPower, lowPower := constant(math.Float64bits(0x1p84)), constant(math.Float64bits(0x1p52))
	powers := constant(math.Float64bits(0x1p84 + 0x1p52))
	return func(amount vector) vector {
		high, low := YMM(), YMM()
		VPSRLQ(U8(32), amount, high)
		VPOR(highPower, high, high)
		VPBLENDD(U8(0b10101010), lowPower, amount, low)
		VSUBPD(powers, high, high)
		VADDPD(low, high, high)
		return high
	}
}

// gather loads one column of four rows. Plain loads beat VGATHERQPD on AMD.
func gather(rows [4]reg.Register, column Mem) vector {
	index, v, upper := GP64(), YMM(), XMM()
	MOVQ(column, index)
	for half, to := range []reg.Register{v.AsX(), upper} {
		VMOVSD(Mem{Base: rows[2*half], Index: index, Scale: 8}, to)
		VMOVHPD(Mem{Base: rows[2*half+1], Index: index, Scale: 8}, to, to)
	}
	VINSERTF128(U8(1), upper, v, v)
	return v
}

// storeTransposed stores four records, each with one lane of the four fields.
func storeTransposed(to reg.Register, a, b, c, d vector) {
	for lane, unpack := range []func(...Op){VUNPCKLPD, VUNPCKHPD} {
		front, back, record := YMM(), YMM(), YMM()
		unpack(b, a, front)
		unpack(d, c, back)
		VPERM2F128(U8(0x20), back, front, record)
		VMOVUPD(record, Mem{Base: to, Disp: lane * scoreSize})
		VPERM2F128(U8(0x31), back, front, record)
		VMOVUPD(record, Mem{Base: to, Disp: (lane + 2) * scoreSize})
	}
}
