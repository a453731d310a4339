// Command drf generates the vector routines of package drfasm.
//
// The routines lean on how VMAXPD and VMINPD treat NaN: they return their first
// operand, in Go's order of operands. So a NaN passes a ceiling unchanged, and
// then fails to raise a share, just as it does in the portable loops.
package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // avo reads as assembly this way
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // as above
	"github.com/mmcloughlin/avo/reg"
)

const (
	floatSize = 8

	// ceilingOffset is how far each ceiling lies behind its total in drfasm.Totals.
	ceilingOffset = 64 * floatSize
)

func main() {
	ConstraintExpr("!purego")
	raise("raiseAVX2", YMM)
	raise("raiseAVX512", ZMM)
	movePair()
	Generate()
}

func raise(name string, vector func() reg.VecVirtual) {
	TEXT(name, NOSPLIT, "func(shares, held []float64, total float64)")
	Pragma("noescape")
	shares, held := Load(Param("shares").Base(), GP64()), Load(Param("held").Base(), GP64())
	n := Load(Param("shares").Len(), GP64())
	total := broadcast("total", vector())

	TESTQ(n, n)
	JZ(LabelRef("end"))
	eachVector("raise", n, total.Size(), func(at func(reg.Register) Mem) {
		fraction := vector()
		VMOVUPD(at(held), fraction)
		VDIVPD(total, fraction, fraction)
		VMAXPD(at(shares), fraction, fraction)
		VMOVUPD(fraction, at(shares))
	})
	Label("end")
	VZEROUPPER()
	RET()
}

func movePair() {
	TEXT("movePairAVX2", NOSPLIT,
		"func(totals *float64, n int, a, b, request *float64, direction float64) (shareA, shareB float64, done bool)")
	Pragma("noescape")
	totals, n := Load(Param("totals"), GP64()), Load(Param("n"), GP64())
	a, b := Load(Param("a"), GP64()), Load(Param("b"), GP64())
	request := Load(Param("request"), GP64())
	direction := broadcast("direction", YMM())
	moved := func(at func(reg.Register) Mem) (newA, newB reg.VecVirtual) {
		change, newA, newB := YMM(), YMM(), YMM()
		VMULPD(at(request), direction, change)
		VADDPD(at(a), change, newA)
		VADDPD(at(b), change, newB)
		return newA, newB
	}
	shareA, shareB := zero(), zero()

	Comment("Leave before any store if an amount would turn negative.")
	eachVector("check", n, direction.Size(), func(at func(reg.Register) Mem) {
		newA, newB := moved(at)
		VORPD(newA, newB, newA)
		VTESTPD(newA, newA)
		JNZ(LabelRef("end"))
	})

	Comment("Both holdings are read before either is written, so they may be one.")
	eachVector("move", n, direction.Size(), func(at func(reg.Register) Mem) {
		newA, newB := moved(at)
		VMOVUPD(newA, at(a))
		VMOVUPD(newB, at(b))
		raiseShare(shareA, newA, at(totals))
		raiseShare(shareB, newB, at(totals))
	})
	reduceMax(shareA)
	reduceMax(shareB)

	Comment("The zero flag is set only if the second loop ran to its end.")
	Label("end")
	done := GP8()
	SETEQ(done)
	Store(done, Return("done"))
	storeFloat(shareA, "shareA")
	storeFloat(shareB, "shareB")
	VZEROUPPER()
	RET()
}

// eachVector emits a loop over n floats, a multiple of the vector size and not 0.
// The body finds the current vector of an array with at.
func eachVector(label string, n reg.Register, bytes uint, body func(at func(reg.Register) Mem)) {
	i := GP64()
	XORL(i.As32(), i.As32())
	Label(label)
	body(func(base reg.Register) Mem { return Mem{Base: base, Index: i, Scale: floatSize} })
	ADDQ(U8(bytes/floatSize), i)
	CMPQ(i, n)
	JNE(LabelRef(label))
}

// raiseShare lifts share to held/total, capped by the ceiling. It destroys held.
func raiseShare(share, held reg.VecVirtual, total Mem) {
	ceiling := YMM()
	VMOVUPD(total.Offset(ceilingOffset), ceiling)
	VDIVPD(total, held, held)
	VMINPD(held, ceiling, held)
	VMAXPD(share, held, share)
}

// reduceMax leaves the largest of four lanes in the lowest.
func reduceMax(v reg.VecVirtual) {
	other := XMM()
	VEXTRACTF128(U8(1), v, other)
	VMAXPD(other, v.AsX(), v.AsX())
	VPERMILPD(U8(1), v.AsX(), other)
	VMAXPD(other, v.AsX(), v.AsX())
}

func zero() reg.VecVirtual {
	v := YMM()
	VXORPD(v, v, v)
	return v
}

func broadcast(param string, v reg.VecVirtual) reg.VecVirtual {
	source, err := Param(param).Resolve()
	must(err)
	VBROADCASTSD(source.Addr, v)
	return v
}

// storeFloat sets a result with VMOVSD. Store would use MOVSD, and older
// processors stall when SSE follows AVX.
func storeFloat(v reg.VecVirtual, result string) {
	target, err := Return(result).Resolve()
	must(err)
	VMOVSD(v.AsX(), target.Addr)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
