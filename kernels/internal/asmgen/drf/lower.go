package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

// A lowering is the registers of lowerAVX2.
type lowering struct {
	tables
	task, kept, left, level, exempt, weights reg.Register
}

func lower() {
	TEXT("lowerAVX2", NOSPLIT, "func(tables, first *byte, kept []float64, level int, exempt int32) (ok bool)")
	l := lowering{
		tables: loadTables(), task: emit.Word("first"),
		kept: Load(Param("kept").Base(), GP64()), left: Load(Param("kept").Len(), GP64()),
		level: emit.Word("level"), exempt: emit.Word("exempt"),
	}
	l.weights = field(l.base, "Tables_Weights")
	remainders := field(l.base, "Tables_Remainders")
	l.eachWidth(func() {
		l.eachTask("narrow", func(account, request reg.Register) reg.VecVirtual {
			return l.take(firstVector, request, narrowRow(remainders, account))
		})
	}, func(stride reg.Register) {
		l.eachTask("wide", func(account, request reg.Register) reg.VecVirtual {
			remainder, share := row(remainders, account, stride), emit.Zero()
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
	MOVLQSX(emit.Field(l.task, "Task_Job").Idx(l.level, 4), account) // or Namespace, which follows
	CMPQ(l.base, emit.Field(l.task, "Task_Tables"))
	JNE(LabelRef(name + "_pass"))
	CMPQ(account, l.exempt)
	JEQ(LabelRef(name + "_pass"))
	share := largest(ratiosLeft(account, field(l.task, "Task_request")))
	VDIVSD(element(l.weights, account), share, share)
	VMOVSD(share, Mem{Base: l.kept})

	Label(name + "_next")
	emit.Named("ADDQ", "Task__size", l.task)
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
	taken, left := emit.Vector(at(request)), emit.Vector(remainder)
	VSUBPD(taken, left, left)
	VMOVUPD(left, remainder)
	l.refuseOverdraft(at, taken, left)
	return l.ratios(at, left)
}
