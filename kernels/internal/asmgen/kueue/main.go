// Command kueue generates the vector routines of package kueueasm. Each lane is
// one node, and the routines give the bits of Tree.score of package kueue. Both have
// four lanes: with AVX-512 the divisions bound the time, and wider ones are no faster.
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

func main() {
	emit.File(func() { score("scoreAVX2", newAVX2) }, func() { score("scoreAVX512", newAVX512) })
}

// An arithmetic emits the steps in which the instruction sets differ.
type arithmetic interface {
	// plus adds term to sum, stopping at Unlimited.
	plus(sum vector, term Op)

	// beyond returns how far amount exceeds limit: 0 if not at all, and otherwise
	// Unlimited if amount is.
	beyond(amount vector, limit Mem) vector

	toFloat(amount vector) vector

	// takeIfGreater sets dominant to resource in the lanes where candidate exceeds ratio.
	takeIfGreater(candidate, ratio, dominant vector, resource Mem)
}

func score(name string, begin func() arithmetic) {
	emit.Routine(name, "func(scores, groups *float64, n int, usages, slots *int64, request []int64, lendable *float64)")
	scores, groups, n, usages := emit.Word("scores"), emit.Word("groups"), emit.Word("n"), emit.Word("usages")
	thousand, a := constant(math.Float64bits(1000)), begin()

	Label("group")
	ratio, dominant, borrowing, borrowed := zero(), YMM(), zero(), zero()
	VPCMPEQQ(ratio, ratio, dominant)
	var rows [4]reg.Register
	for lane := range rows {
		rows[lane] = GP64()
		MOVQ(emit.Field(groups, "Group_Lendable").Offset(8*lane), rows[lane])
	}
	slot := emit.Word("slots")
	request, left := emit.Slice("request")

	Label("slot")
	wanted := broadcast(Mem{Base: request})
	a.plus(wanted, emit.Field(usages, "SlotUsage_Usage"))
	a.plus(borrowed, a.beyond(wanted, emit.Field(usages, "SlotUsage_Limit")))
	CMPB(emit.Field(slot, "Slot_Last"), U8(0))
	JEQ(LabelRef("next"))

	candidate, resource := a.toFloat(borrowed), emit.Field(slot, "Slot_Resource")
	VPOR(borrowed, borrowing, borrowing)
	VPXOR(borrowed, borrowed, borrowed)
	VMULPD(thousand, candidate, candidate)
	VDIVPD(gather(rows, resource), candidate, candidate)
	a.takeIfGreater(candidate, ratio, dominant, resource)
	VMAXPD(candidate, ratio, ratio)

	Label("next")
	emit.Named("ADDQ", "SlotUsage__size", usages)
	emit.Named("ADDQ", "Slot__size", slot)
	ADDQ(U8(8), request)
	DECQ(left)
	JNZ(LabelRef("slot"))

	weight := emit.Vector(emit.Field(groups, "Group_Weight"))
	VPCMPGTQ(zero(), borrowing, borrowing)
	VPSRLQ(U8(63), borrowing, borrowing)
	for lane, record := range transposed(ratio, weight, dominant, borrowing) {
		VMOVUPD(record, Mem{Base: scores, Disp: lane * scoreSize})
		DECQ(n)
		JZ(LabelRef("done"))
	}
	ADDQ(U32(4*scoreSize), scores)
	emit.Named("ADDQ", "Group__size", groups)
	JMP(LabelRef("group"))

	Label("done")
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

// gather loads one column of four rows of Lendable. Plain loads beat VGATHERQPD on AMD.
func gather(rows [4]reg.Register, column Mem) vector {
	index, base, v, upper := GP64(), emit.Word("lendable"), YMM(), XMM()
	MOVQ(column, index)
	LEAQ(Mem{Base: base, Index: index, Scale: 8}, base)
	for half, to := range []reg.Register{v.AsX(), upper} {
		VMOVSD(Mem{Base: base, Index: rows[2*half], Scale: 8}, to)
		VMOVHPD(Mem{Base: base, Index: rows[2*half+1], Scale: 8}, to, to)
	}
	VINSERTF128(U8(1), upper, v, v)
	return v
}

// transposed returns four records, each with one lane of the four fields.
func transposed(a, b, c, d vector) (records [4]vector) {
	for lane, unpack := range []func(...Op){VUNPCKLPD, VUNPCKHPD} {
		front, back := YMM(), YMM()
		unpack(b, a, front)
		unpack(d, c, back)
		records[lane], records[lane+2] = YMM(), YMM()
		VPERM2F128(U8(0x20), back, front, records[lane])
		VPERM2F128(U8(0x31), back, front, records[lane+2])
	}
	return records
}
