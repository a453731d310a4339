package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

const stakeSizeLog2 = 7 // package volcanoasm asserts it

func pour() {
	emit.Routine("pourAVX2", "func(given, remainder *[4]float64, stakes *float64, open []int32, parts *float64, moved, wanting *byte)")
	stakes, parts, moved, wanting := emit.Word("stakes"), emit.Word("parts"), emit.Word("moved"), emit.Word("wanting")
	open, n := emit.Slice("open")

	given, remainder, j := YMM(), YMM(), GP64()
	VXORPD(given, given, given)
	VMOVUPD(Mem{Base: emit.Word("remainder")}, remainder)
	XORQ(j, j)

	Label("queue")
	stake := GP64()
	MOVLQSX(Mem{Base: open, Index: j, Scale: 4}, stake)
	SHLQ(U8(stakeSizeLog2), stake)
	ADDQ(stakes, stake)

	before, after, scratch := YMM(), YMM(), YMM()
	VMOVUPD(emit.Field(stake, "Stake_Deserved"), before)
	VBROADCASTSD(Mem{Base: parts, Index: j, Scale: 8}, after)
	VMULPD(remainder, after, after)
	VADDPD(before, after, after)
	VMINPD(emit.Field(stake, "Stake_Ceiling"), after, after)
	VMAXPD(emit.Field(stake, "Stake_Guarantee"), after, after)
	VMOVUPD(after, emit.Field(stake, "Stake_Deserved"))

	// Both differences are negative exactly where the flag is due.
	VSUBPD(after, before, scratch)
	VSUBPD(scratch, given, given)
	mark(scratch, Mem{Base: moved, Index: j, Scale: 1})
	VSUBPD(emit.Field(stake, "Stake_Enough"), after, scratch)
	mark(scratch, Mem{Base: wanting, Index: j, Scale: 1})

	INCQ(j)
	CMPQ(j, n)
	JLT(LabelRef("queue"))

	VMOVUPD(given, Mem{Base: emit.Word("given")})
	emit.Leave()
}

// mark sets a bit of flag for each lane that is negative.
func mark(difference reg.VecVirtual, flag Mem) {
	lanes := GP32()
	VMOVMSKPD(difference, lanes)
	ORB(lanes.As8(), flag)
}
