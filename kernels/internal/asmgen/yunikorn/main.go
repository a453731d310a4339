// Command yunikorn generates the vector routine of package yunikornasm.
//
// It works on four applications at once, one in each lane, so that ranking their
// shares takes only minima and maxima between registers.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

const (
	lanes      = 4
	wordSize   = 8
	vectorSize = lanes * wordSize // also that of a yunikornasm.Prefix
	lenOffset  = wordSize         // in a slice header
)

type block = [lanes]reg.VecVirtual

func main() { emit.File(prefixes) }

func prefixes() {
	emit.Routine("prefixesAVX2", "func(prefixes *[4]int64, keys *uint64, vectors *[]float64, stride uintptr, blocks int, divisors *[64]float64) (length int)")
	prefixes, keys := emit.Word("prefixes"), emit.Word("keys")
	vectors, stride := emit.Word("vectors"), emit.Word("stride")
	blocks, divisors := emit.Word("blocks"), emit.Word("divisors")
	length, thrice := GP64(), GP64()
	XORQ(length, length)
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, thrice)
	headers := [lanes]Mem{
		{Base: vectors},
		{Base: vectors, Index: stride, Scale: 1},
		{Base: vectors, Index: stride, Scale: 2},
		{Base: vectors, Index: thrice, Scale: 1},
	}
	columns := columnNumbers()

	Label("block")
	width := GP64() // of the block's longest vector
	XORQ(width, width)
	for _, header := range headers {
		ADDQ(header.Offset(lenOffset), length)
		CMPQ(width, header.Offset(lenOffset))
		CMOVQLT(header.Offset(lenOffset), width)
	}
	first, second, third, r := emit.Zero(), emit.Zero(), emit.Zero(), GP64()
	XORQ(r, r)

	Label("resources")
	for _, shares := range transpose(quotients(headers, divisors, columns, r)) {
		VMAXPD(third, admit(second, admit(first, shares)), third)
	}
	ADDQ(U8(lanes), r)
	CMPQ(r, width)
	JLT(LabelRef("resources"))

	for lane, prefix := range transpose(block{first, second, third, emit.Zero()}) {
		VMOVUPD(prefix, Mem{Base: prefixes, Disp: lane * vectorSize})
	}
	VPSRLQ(U8(32), second, second)
	VPBLENDD(U8(0b01010101), second, first, first)
	VMOVDQU(first, Mem{Base: keys})

	ADDQ(U32(lanes*vectorSize), prefixes)
	ADDQ(U8(vectorSize), keys)
	LEAQ(Mem{Base: vectors, Index: stride, Scale: lanes}, vectors)
	DECQ(blocks)
	JNZ(LabelRef("block"))
	Store(length, Return("length"))
	emit.Leave()
}

// columnNumbers returns the address of a table of the numbers from 0 to 63.
func columnNumbers() reg.Register {
	table := GLOBL("columns", RODATA|NOPTR)
	for r := range 64 {
		DATA(r*wordSize, U64(r))
	}
	address := GP64()
	LEAQ(table, address)
	return address
}

// quotients returns, for each vector, the shares of the four resources from r on.
// A masked load gives 0, and touches no memory, past the end of a vector.
func quotients(headers [lanes]Mem, divisors, columns, r reg.Register) (rows block) {
	at := func(base reg.Register) Mem { return Mem{Base: base, Index: r, Scale: wordSize} }
	for lane, header := range headers {
		amounts, row := GP64(), YMM()
		MOVQ(header, amounts)
		// QEMU 7.2 faults on a nil address even where the mask is empty.
		TESTQ(amounts, amounts)
		CMOVQEQ(divisors, amounts)
		VPBROADCASTQ(header.Offset(lenOffset), row)
		VPCMPGTQ(at(columns), row, row)
		VMASKMOVPD(at(amounts), row, row)
		VDIVPD(at(divisors), row, row)
		rows[lane] = row
	}
	return rows
}

// admit leaves the greater of each pair in kept and returns the lesser. Of two
// zeros VMAXPD returns its first operand, in Go's order, so kept never becomes -0.
func admit(kept, shares reg.VecVirtual) reg.VecVirtual {
	lesser := YMM()
	VMINPD(kept, shares, lesser)
	VMAXPD(kept, shares, kept)
	return lesser
}

func transpose(rows block) block {
	pairs, columns := block{YMM(), YMM(), YMM(), YMM()}, block{YMM(), YMM(), YMM(), YMM()}
	for i := 0; i < lanes; i += 2 {
		VUNPCKLPD(rows[i+1], rows[i], pairs[i])
		VUNPCKHPD(rows[i+1], rows[i], pairs[i+1])
	}
	for i := range 2 {
		VPERM2F128(U8(0x20), pairs[i+2], pairs[i], columns[i])
		VPERM2F128(U8(0x31), pairs[i+2], pairs[i], columns[i+2])
	}
	return columns
}
