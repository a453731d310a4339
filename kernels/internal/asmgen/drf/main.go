// Command drf generates the vector routines of package drfasm.
//
// The routines lean on how VMAXPD treats NaN and two zeros: it returns its first
// operand, in Go's order of operands. So neither a NaN nor -0 raises a share,
// just as in the portable loops.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

const floatSize = 8

func main() {
	emit.File(func() {
		raise("raiseAVX2", YMM)
		raise("raiseAVX512", ZMM)
	}, give, take, lower)
}

func raise(name string, vector func() reg.VecVirtual) {
	TEXT(name, NOSPLIT, "func(shares, held []float64, total float64)")
	shares, held := Load(Param("shares").Base(), GP64()), Load(Param("held").Base(), GP64())
	n := Load(Param("shares").Len(), GP64())
	total := vector()
	VBROADCASTSD(address(Param("total")), total)

	TESTQ(n, n)
	JZ(LabelRef("end"))
	eachVector("raise", n, total.Size(), func(at cursor) {
		fraction := vector()
		VMOVUPD(at(held), fraction)
		VDIVPD(total, fraction, fraction)
		VMAXPD(at(shares), fraction, fraction)
		VMOVUPD(fraction, at(shares))
	})
	Label("end")
	emit.Leave()
}

// A cursor gives the address of the current vector in an array.
type cursor func(array reg.Register) Mem

func firstVector(array reg.Register) Mem { return Mem{Base: array} }

// eachVector emits a loop over n floats, a multiple of the vector size and not 0.
func eachVector(label string, n reg.Register, bytes uint, body func(at cursor)) {
	i := GP64()
	XORL(i.As32(), i.As32())
	Label(label)
	body(func(base reg.Register) Mem { return Mem{Base: base, Index: i, Scale: floatSize} })
	ADDQ(U8(bytes/floatSize), i)
	CMPQ(i, n)
	JNE(LabelRef(label))
}

func address(c gotypes.Component) Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}
