package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // avo reads as assembly this way
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // as above
	"github.com/mmcloughlin/avo/reg"
)

// The layout of volcanoasm.Stake.
const (
	deserved = 32 * iota
	guarantee
	ceiling
	request

	stakeSizeLog2 = 7
)

// Predicates of VCMPPD.
const (
	notEqual = U8(0x0c)
	atLeast  = U8(0x1d)
)

func pour() {
	TEXT("pourAVX2", NOSPLIT, "func(given, remainder *[4]float64, stakes *float64, open []int32, parts *float64, moved, wanting *byte, negligible float64)")
	Pragma("noescape")
	stakes, parts, moved, wanting := pointer("stakes"), pointer("parts"), pointer("moved"), pointer("wanting")
	open, n := Load(Param("open").Base(), GP64()), Load(Param("open").Len(), GP64())

	given, remainder, negligible, j := YMM(), YMM(), YMM(), GP64()
	VXORPD(given, given, given)
	VMOVUPD(Mem{Base: pointer("remainder")}, remainder)
	VBROADCASTSD(Load(Param("negligible"), XMM()), negligible)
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
	VSUBPD(before, after, scratch)
	VADDPD(scratch, given, given)

	VCMPPD(notEqual, before, after, scratch)
	mark(scratch, Mem{Base: moved, Index: j, Scale: 1})
	VMOVUPD(stake.Offset(request), scratch)
	VSUBPD(after, scratch, scratch)
	VCMPPD(atLeast, negligible, scratch, scratch)
	mark(scratch, Mem{Base: wanting, Index: j, Scale: 1})

	INCQ(j)
	CMPQ(j, n)
	JLT(LabelRef("queue"))

	VMOVUPD(given, Mem{Base: pointer("given")})
	VZEROUPPER()
	RET()
}

// mark sets a bit of flag for each lane in which a comparison held.
func mark(comparison reg.VecVirtual, flag Mem) {
	lanes := GP32()
	VMOVMSKPD(comparison, lanes)
	ORB(lanes.As8(), flag)
}
