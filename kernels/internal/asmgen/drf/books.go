package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of drfasm.Books, in bytes. The signatures say *byte for *Books and
// *Task, which this module cannot name.
const (
	booksDivisor    = 0
	booksIfHeld     = 512
	booksRefusedAt  = 1024
	booksNegligible = 1536
	booksHeld       = 2048
	booksRemainders = booksHeld + 24
	booksShares     = booksHeld + 48
	booksWeights    = booksHeld + 72
	booksStride     = booksHeld + 96
)

const lanes = 4

// The predicates of VCMPPD that are used.
const (
	lessOrEqual = U8(0x12)
	notEqual    = U8(0x04)
	greater     = U8(0x1e)
)

// books are the registers through which a routine reads a drfasm.Books.
type books struct {
	base reg.Register
	zero reg.VecVirtual
}

func loadBooks() books { return books{Load(Param("books"), GP64()), zero()} }

// eachWidth emits a routine's body twice: without loops for rows of one vector,
// which are the rule, and then for any. Each must end in a return.
func (b books) eachWidth(narrow func(), wide func(stride reg.Register)) {
	CMPQ(Mem{Base: b.base, Disp: booksStride}, U8(lanes))
	JNE(LabelRef("wide"))
	narrow()
	Label("wide")
	wide(field(b.base, booksStride))
}

// ratios turns amounts into their ratios, none of which is below +0 or NaN.
func (b books) ratios(at cursor, amounts reg.VecVirtual) reg.VecVirtual {
	least := YMM()
	VCMPPD(notEqual, b.zero, amounts, least)
	VANDPD(at(b.base).Offset(booksIfHeld), least, least)
	VDIVPD(at(b.base).Offset(booksDivisor), amounts, amounts)
	VMAXPD(least, amounts, amounts)
	return amounts
}

// refuseOverdraft jumps to the label "refuse" if a request may not leave so little.
func (b books) refuseOverdraft(at cursor, request, left reg.VecVirtual) {
	matters, overdrawn := YMM(), YMM()
	VCMPPD(greater, at(b.base).Offset(booksNegligible), request, matters)
	VCMPPD(lessOrEqual, at(b.base).Offset(booksRefusedAt), left, overdrawn)
	VTESTPD(matters, overdrawn)
	JNZ(LabelRef("refuse"))
}

// field loads the word at an offset: a number, or the address of a slice's elements.
func field(base reg.Register, offset int) reg.Register {
	word := GP64()
	MOVQ(Mem{Base: base, Disp: offset}, word)
	return word
}

func element(floats, index reg.Register) Mem {
	return Mem{Base: floats, Index: index, Scale: floatSize}
}

// row returns the address of an account's amounts in a table.
func row(table, account, stride reg.Register) reg.Register {
	address := GP64()
	MOVQ(account, address)
	IMULQ(stride, address)
	LEAQ(element(table, address), address)
	return address
}

// narrowRow is row for a stride of one vector.
func narrowRow(table, account reg.Register) Mem {
	first := GP64()
	IMUL3Q(U8(lanes), account, first)
	return element(table, first)
}

func load(m Mem) reg.VecVirtual {
	v := YMM()
	VMOVUPD(m, v)
	return v
}

// largest returns a register with the largest of four lanes in its lowest.
func largest(v reg.VecVirtual) reg.Register {
	other := XMM()
	VEXTRACTF128(U8(1), v, other)
	VMAXPD(other, v.AsX(), v.AsX())
	VPERMILPD(U8(1), v.AsX(), other)
	VMAXPD(other, v.AsX(), v.AsX())
	return v.AsX()
}

// largestOfEach returns a register with the largest lane of a, then that of b.
func largestOfEach(a, b reg.VecVirtual) reg.Register {
	even, odd := YMM(), YMM()
	VUNPCKLPD(b, a, even)
	VUNPCKHPD(b, a, odd)
	VMAXPD(odd, even, even)
	VEXTRACTF128(U8(1), even, odd.AsX())
	VMAXPD(odd.AsX(), even.AsX(), even.AsX())
	return even.AsX()
}

func zero() reg.VecVirtual {
	v := YMM()
	VXORPD(v, v, v)
	return v
}

func leave() {
	VZEROUPPER()
	RET()
}

func leaveWith(ok U8) {
	MOVB(ok, address(Return("ok")))
	leave()
}
