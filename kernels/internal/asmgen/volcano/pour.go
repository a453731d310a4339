package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of volcanoasm.Stake.
const (
	deserved = 32 * iota
	guarantee
	ceiling
	enough

	stakeSizeLog2 = 7
)

func pour() {
	TEXT("pourAVX2", NOSPLIT, "func(given, remainder *[4]float64, stakes *float64, open []int32, parts *float64, moved, wanting *byte)")
	Pragma("noescape")
	stakes, parts, moved, wanting := pointer("stakes"), pointer("parts"), pointer("moved"), pointer("wanting")
	open, n := Load(Param("open").Base(), GP64()), Load(Param("open").Len(), GP64())

	given, remainder, j := YMM(), YMM(), GP64()
	VXORPD(given, given, given)
	VMOVUPD(Mem{Base: pointer("remainder")}, remainder)
	XORQ(j, j)

	Label("queue")
	at := GP64()
	MOVLQSX(Mem{Base: open, Index: j, Scale: 4}, at)
	SHLQ(U8(stakeSizeLog2), at)
	ADDQ(stakes, at)
	stake := Mem{Base: at}

	before, after, scratch := YMM(), YMM(), YMM()
	VMOVUPD(stake.Offset(deserved), before)
	VBROADCASTSD(Mem{Base: parts, Index: j, Scale: 8}, after)
	VMULPD(remainder, after, after)
	VADDPD(before, after, after)
	VMINPD(stake.Offset(ceiling), after, after)
	VMAXPD(stake.Offset(guarantee), after, after)
	VMOVUPD(after, stake.Offset(deserved))

	// Both differences are negative exactly where the flag is due.
	VSUBPD(after, before, scratch)
	VSUBPD(scratch, given, given)
	mark(scratch, Mem{Base: moved, Index: j, Scale: 1})
	VSUBPD(stake.Offset(enough), after, scratch)
	mark(scratch, Mem{Base: wanting, Index: j, Scale: 1})

	INCQ(j)
	CMPQ(j, n)
	JLT(LabelRef("queue"))

	VMOVUPD(given, Mem{Base: pointer("given")})
	VZEROUPPER()
	RET()
}

// mark sets a bit of flag for each lane that is negative.
func mark(difference reg.VecVirtual, flag Mem) {
	lanes := GP32()
	VMOVMSKPD(difference, lanes)
	ORB(lanes.As8(), flag)
}
