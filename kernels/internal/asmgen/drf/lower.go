package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of drfasm.Task, in bytes.
const (
	taskBooks    = 0
	taskRequest  = 8
	taskAccounts = 16 // an int32 for each level
	taskSize     = 24
)

// A lowering is the registers of lowerAVX2.
type lowering struct {
	books
	task, kept, left, level, exempt, weights reg.Register
}

func lower() {
	TEXT("lowerAVX2", NOSPLIT, "func(books, first *byte, kept []float64, level int, exempt int32) (ok bool)")
	l := lowering{
		books: loadBooks(), task: Load(Param("first"), GP64()),
		kept: Load(Param("kept").Base(), GP64()), left: Load(Param("kept").Len(), GP64()),
		level: Load(Param("level"), GP64()), exempt: Load(Param("exempt"), GP64()),
	}
	l.weights = field(l.base, booksWeights)
	remainders := field(l.base, booksRemainders)
	l.eachWidth(func() {
		l.eachTask("narrow", func(account, request reg.Register) reg.VecVirtual {
			return l.take(firstVector, request, narrowRow(remainders, account))
		})
	}, func(stride reg.Register) {
		l.eachTask("wide", func(account, request reg.Register) reg.VecVirtual {
			remainder, share := row(remainders, account, stride), zero()
			eachVector("take", stride, share.Size(), func(at cursor) { VMAXPD(l.take(at, request, at(remainder)), share, share) })
			return share
		})
	})
	Label("refuse")
	leaveWith(0)
}

// eachTask emits the loop over the tasks, with labels that start with name.
func (l lowering) eachTask(name string, ratiosLeft func(account, request reg.Register) reg.VecVirtual) {
	Label(name + "_task")
	account := GP64()
	MOVLQSX(Mem{Base: l.task, Index: l.level, Scale: 4, Disp: taskAccounts}, account)
	CMPQ(l.base, Mem{Base: l.task, Disp: taskBooks})
	JNE(LabelRef(name + "_pass"))
	CMPQ(account, l.exempt)
	JEQ(LabelRef(name + "_pass"))
	share := largest(ratiosLeft(account, field(l.task, taskRequest)))
	VDIVSD(element(l.weights, account), share, share)
	VMOVSD(share, Mem{Base: l.kept})

	Label(name + "_next")
	ADDQ(U8(taskSize), l.task)
	ADDQ(U8(floatSize), l.kept)
	DECQ(l.left)
	JNZ(LabelRef(name + "_task"))
	leaveWith(1)

	Label(name + "_pass")
	nan := GP64()
	MOVQ(U64(math.Float64bits(math.NaN())), nan)
	MOVQ(nan, Mem{Base: l.kept})
	JMP(LabelRef(name + "_next"))
}

// take takes one vector of a request from a remainder, and returns the ratios left.
func (l lowering) take(at cursor, request reg.Register, remainder Mem) reg.VecVirtual {
	taken, left := load(at(request)), load(remainder)
	VSUBPD(taken, left, left)
	VMOVUPD(left, remainder)
	l.refuseOverdraft(at, taken, left)
	return l.ratios(at, left)
}
