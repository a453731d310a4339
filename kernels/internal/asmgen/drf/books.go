package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of drfasm.Books, in bytes.
const (
	booksTotal      = 0
	booksCeiling    = 512
	booksHeld       = 1024
	booksRemainders = booksHeld + 24
	booksShares     = booksHeld + 48
	booksWeights    = booksHeld + 72
	booksStride     = booksHeld + 96
)

// The layout of drfasm.Task, in bytes.
const (
	taskBooks    = 0
	taskRequest  = 8
	taskAccounts = 16 // an int32 for each level
	taskSize     = 24
)

// The signatures say *byte for *Books and *Task, which this module cannot name.

// A posting is the registers of postAVX2.
type posting struct {
	books, request, a, b, heldA, heldB reg.Register
	direction, shareA, shareB          reg.VecVirtual
}

func post() {
	TEXT("postAVX2", NOSPLIT, "func(books *byte, request *float64, a, b int, direction float64) (done bool)")
	p := posting{
		books: Load(Param("books"), GP64()), request: Load(Param("request"), GP64()),
		a: Load(Param("a"), GP64()), b: Load(Param("b"), GP64()),
		direction: broadcast("direction", YMM()), shareA: zero(), shareB: zero(),
	}
	stride, held := field(p.books, booksStride), field(p.books, booksHeld)
	p.heldA, p.heldB = row(held, p.a, stride), row(held, p.b, stride)
	CMPQ(stride, U8(p.direction.Size()/floatSize))
	JNE(LabelRef("wide"))

	Comment("One vector of resources stays in registers between check and store.")
	first := func(base reg.Register) Mem { return Mem{Base: base} }
	newA, newB := p.moved(first)
	refuseNegative(newA, newB)
	p.store(first, newA, newB)
	p.finish()

	Label("wide")
	eachVector("check", stride, p.direction.Size(), func(at func(reg.Register) Mem) { refuseNegative(p.moved(at)) })
	eachVector("move", stride, p.direction.Size(), func(at func(reg.Register) Mem) {
		newA, newB := p.moved(at)
		p.store(at, newA, newB)
	})
	p.finish()

	Label("refuse")
	returnZeroFlag()
}

// moved reads both holdings before either is written, so they may be one.
func (p posting) moved(at func(reg.Register) Mem) (newA, newB reg.VecVirtual) {
	change, newA, newB := YMM(), YMM(), YMM()
	VMULPD(at(p.request), p.direction, change)
	VADDPD(at(p.heldA), change, newA)
	VADDPD(at(p.heldB), change, newB)
	return newA, newB
}

func refuseNegative(a, b reg.VecVirtual) {
	signs := YMM()
	VORPD(a, b, signs)
	VTESTPD(signs, signs)
	JNZ(LabelRef("refuse"))
}

func (p posting) store(at func(reg.Register) Mem, newA, newB reg.VecVirtual) {
	VMOVUPD(newA, at(p.heldA))
	VMOVUPD(newB, at(p.heldB))
	raiseShare(p.shareA, newA, at(p.books))
	raiseShare(p.shareB, newB, at(p.books))
}

// finish sets the shares. The check or the loop before it left the zero flag set.
func (p posting) finish() {
	shares, both := field(p.books, booksShares), largestOfEach(p.shareA, p.shareB)
	VMOVLPD(both, element(shares, p.a))
	VMOVHPD(both, element(shares, p.b))
	returnZeroFlag()
}

func lower() {
	TEXT("lowerAVX2", NOSPLIT, "func(books, first *byte, kept []float64, level int, exempt int32) (done bool)")
	books, task := Load(Param("books"), GP64()), Load(Param("first"), GP64())
	kept, left := Load(Param("kept").Base(), GP64()), Load(Param("kept").Len(), GP64())
	level, exempt := Load(Param("level"), GP64()), Load(Param("exempt"), GP64())
	stride, remainders, weights := field(books, booksStride), field(books, booksRemainders), field(books, booksWeights)
	signs := zero()

	Label("task")
	account := GP64()
	MOVLQSX(Mem{Base: task, Index: level, Scale: 4, Disp: taskAccounts}, account)
	CMPQ(books, Mem{Base: task, Disp: taskBooks})
	JNE(LabelRef("pass"))
	CMPQ(account, exempt)
	JEQ(LabelRef("pass"))

	remainder, request, share := row(remainders, account, stride), field(task, taskRequest), zero()
	eachVector("take", stride, share.Size(), func(at func(reg.Register) Mem) {
		amounts := YMM()
		VMOVUPD(at(remainder), amounts)
		VSUBPD(at(request), amounts, amounts)
		VMOVUPD(amounts, at(remainder))
		VORPD(amounts, signs, signs)
		raiseShare(share, amounts, at(books))
	})
	weighted := largest(share)
	VDIVSD(element(weights, account), weighted, weighted)
	VMOVSD(weighted, Mem{Base: kept})

	Label("next")
	ADDQ(U8(taskSize), task)
	ADDQ(U8(floatSize), kept)
	DECQ(left)
	JNZ(LabelRef("task"))
	VTESTPD(signs, signs)
	returnZeroFlag()

	Label("pass")
	nan := GP64()
	MOVQ(U64(math.Float64bits(math.NaN())), nan)
	MOVQ(nan, Mem{Base: kept})
	JMP(LabelRef("next"))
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

// raiseShare lifts share to held/total, capped by the ceiling. It destroys held.
// books is the address of the Books, advanced to the current resources.
func raiseShare(share, held reg.VecVirtual, books Mem) {
	ceiling := YMM()
	VMOVUPD(books.Offset(booksCeiling), ceiling)
	VDIVPD(books.Offset(booksTotal), held, held)
	VMINPD(held, ceiling, held)
	VMAXPD(share, held, share)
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

func returnZeroFlag() {
	SETEQ(address(Return("done")))
	VZEROUPPER()
	RET()
}
