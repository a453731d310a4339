package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // avo reads as assembly this way
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // as above
	"github.com/mmcloughlin/avo/reg"
)

// The layout of drfasm.Books, in bytes.
const (
	booksHeld       = 0
	booksRemainders = 24
	booksShares     = 48
	booksWeights    = 72
	booksStride     = 96
	booksTotal      = 104
	booksCeiling    = booksTotal + 64*floatSize
)

// The layout of drfasm.Task, in bytes.
const (
	taskBooks    = 0
	taskRequest  = 8
	taskAccounts = 16 // an int32 for each level
	taskSize     = 24
)

// The signatures say *byte for *Books and *Task, which this module cannot name.

func post() {
	TEXT("postAVX2", NOSPLIT, "func(books *byte, request *float64, a, b int, direction float64) (done bool)")
	books, request := Load(Param("books"), GP64()), Load(Param("request"), GP64())
	a, b := Load(Param("a"), GP64()), Load(Param("b"), GP64())
	stride, held := field(books, booksStride), field(books, booksHeld)
	heldA, heldB := row(held, a, stride), row(held, b, stride)
	direction := broadcast("direction", YMM())
	moved := func(at func(reg.Register) Mem) (newA, newB reg.VecVirtual) {
		change, newA, newB := YMM(), YMM(), YMM()
		VMULPD(at(request), direction, change)
		VADDPD(at(heldA), change, newA)
		VADDPD(at(heldB), change, newB)
		return newA, newB
	}

	Comment("Leave before any store if an amount would turn negative.")
	eachVector("check", stride, direction.Size(), func(at func(reg.Register) Mem) {
		newA, newB := moved(at)
		VORPD(newA, newB, newA)
		VTESTPD(newA, newA)
		JNZ(LabelRef("end"))
	})

	Comment("Both holdings are read before either is written, so they may be one.")
	shareA, shareB := zero(), zero()
	eachVector("move", stride, direction.Size(), func(at func(reg.Register) Mem) {
		newA, newB := moved(at)
		VMOVUPD(newA, at(heldA))
		VMOVUPD(newB, at(heldB))
		raiseShare(shareA, newA, at(books))
		raiseShare(shareB, newB, at(books))
	})
	shares := field(books, booksShares)
	both := largestOfEach(shareA, shareB)
	VMOVLPD(both, element(shares, a))
	VMOVHPD(both, element(shares, b))

	Comment("The zero flag is set only if the second loop ran to its end.")
	Label("end")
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
