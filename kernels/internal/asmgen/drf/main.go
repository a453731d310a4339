// Command drf generates the vector routines of package drfasm.
//
// The routines lean on how VMAXPD treats NaN and two zeros: it returns its first
// operand, in Go's order of operands. So neither a NaN nor -0 raises a share,
// just as in the portable loops.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

const floatSize = 8

func main() {
	emit.File(func() {
		shares("sharesAVX2", YMM)
		shares("sharesAVX512", ZMM)
	}, give, take, lower)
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

const lanes = 4

// The predicates of VCMPPD that are used.
const (
	lessOrEqual = U8(0x12)
	notEqual    = U8(0x04)
	greater     = U8(0x1e)
)

// tables are the registers through which a routine reads a drfasm.Tables. The
// signatures say *byte for *Tables and *Task, which this module cannot name.
type tables struct {
	base reg.Register
	zero reg.VecVirtual
}

func loadTables() tables { return tables{emit.Word("tables"), emit.Zero()} }

// eachWidth emits a routine's body twice: without loops for rows of one vector,
// which are the rule, and then for any. Each must end in a return.
func (t tables) eachWidth(narrow func(), wide func(stride reg.Register)) {
	CMPQ(emit.Field(t.base, "Tables_Stride"), U8(lanes))
	JNE(LabelRef("wide"))
	narrow()
	Label("wide")
	wide(field(t.base, "Tables_Stride"))
}

// ratios turns amounts into their ratios, none of which is below +0 or NaN.
func (t tables) ratios(at cursor, amounts reg.VecVirtual) reg.VecVirtual {
	least := YMM()
	VCMPPD(notEqual, t.zero, amounts, least)
	VANDPD(emit.FieldAt(at(t.base), "Tables_ifHeld"), least, least)
	VDIVPD(emit.FieldAt(at(t.base), "Tables_divisor"), amounts, amounts)
	VMAXPD(least, amounts, amounts)
	return amounts
}

// refuseOverdraft jumps to the label "refuse" if a request may not leave so little.
func (t tables) refuseOverdraft(at cursor, request, left reg.VecVirtual) {
	matters, overdrawn := YMM(), YMM()
	VCMPPD(greater, emit.FieldAt(at(t.base), "Tables_negligible"), request, matters)
	VCMPPD(lessOrEqual, emit.FieldAt(at(t.base), "Tables_refusedAt"), left, overdrawn)
	VTESTPD(matters, overdrawn)
	JNZ(LabelRef("refuse"))
}

// field loads the first word of a field: a number, or the address of a slice's elements.
func field(base reg.Register, name string) reg.Register {
	word := GP64()
	MOVQ(emit.Field(base, name), word)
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

func leaveWith(ok U8) {
	MOVB(ok, address(Return("ok")))
	emit.Leave()
}

func give() {
	TEXT("giveAVX2", NOSPLIT, "func(tables *byte, request *float64, a, b int)")
	post(VADDPD, false, emit.Leave)
}

func take() {
	TEXT("takeAVX2", NOSPLIT, "func(tables *byte, request *float64, a, b int) (ok bool)")
	post(VSUBPD, true, func() { leaveWith(1) })
	Label("refuse")
	leaveWith(0)
}

// A posting moves the holdings of the accounts a and b, which may be one.
type posting struct {
	tables
	request, a, b reg.Register
	operation     func(...Op)
}

// A move is one vector of a request, and what both accounts hold after it.
type move struct{ request, a, b reg.VecVirtual }

func post(operation func(...Op), mayRefuse bool, succeed func()) {
	p := posting{loadTables(), emit.Word("request"), emit.Word("a"), emit.Word("b"), operation}
	held := field(p.base, "Tables_Held")
	p.eachWidth(func() {
		heldA, heldB := narrowRow(held, p.a), narrowRow(held, p.b)
		m := p.move(firstVector, heldA, heldB)
		if mayRefuse {
			p.check(firstVector, m)
		}
		m.store(heldA, heldB)
		p.setShares(p.ratios(firstVector, m.a), p.ratios(firstVector, m.b))
		succeed()
	}, func(stride reg.Register) {
		heldA, heldB, shareA, shareB := row(held, p.a, stride), row(held, p.b, stride), emit.Zero(), emit.Zero()
		if mayRefuse {
			eachVector("check", stride, shareA.Size(), func(at cursor) { p.check(at, p.move(at, at(heldA), at(heldB))) })
		}
		eachVector("move", stride, shareA.Size(), func(at cursor) {
			m := p.move(at, at(heldA), at(heldB))
			m.store(at(heldA), at(heldB))
			VMAXPD(p.ratios(at, m.a), shareA, shareA)
			VMAXPD(p.ratios(at, m.b), shareB, shareB)
		})
		p.setShares(shareA, shareB)
		succeed()
	})
}

func (p posting) move(at cursor, heldA, heldB Mem) move {
	m := move{emit.Vector(at(p.request)), emit.Vector(heldA), emit.Vector(heldB)}
	p.operation(m.request, m.a, m.a)
	p.operation(m.request, m.b, m.b)
	return m
}

func (p posting) check(at cursor, m move) {
	lesser := YMM()
	VMINPD(m.a, m.b, lesser)
	p.refuseOverdraft(at, m.request, lesser)
}

func (m move) store(heldA, heldB Mem) {
	VMOVUPD(m.a, heldA)
	VMOVUPD(m.b, heldB)
}

func (p posting) setShares(ratiosA, ratiosB reg.VecVirtual) {
	shares, both := field(p.base, "Tables_Shares"), largestOfEach(ratiosA, ratiosB)
	VMOVLPD(both, element(shares, p.a))
	VMOVHPD(both, element(shares, p.b))
}

// A lowering is the registers of lowerAVX2.
type lowering struct {
	tables
	task, kept, left, level, exempt, weights, snapshot reg.Register
}

func lower() {
	TEXT("lowerAVX2", NOSPLIT, "func(tables, first *byte, kept []float64, level int, exempt int32) (ok bool)")
	l := lowering{
		tables: loadTables(), task: emit.Word("first"),
		kept: Load(Param("kept").Base(), GP64()), left: Load(Param("kept").Len(), GP64()),
		level: emit.Word("level"), exempt: emit.Word("exempt"),
	}
	l.weights, l.snapshot = field(l.base, "Tables_Weights"), field(l.base, "Tables_snapshot")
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
	CMPQ(l.snapshot, emit.Field(l.task, "Task_snapshot"))
	JNE(LabelRef(name + "_pass"))
	MOVLQSX(emit.Field(l.task, "Task_Job"), account)
	TESTQ(l.level, l.level)
	JZ(LabelRef(name + "_account"))
	MOVLQSX(Mem{Base: field(l.base, "Tables_NamespaceOf"), Index: account, Scale: 4}, account)
	Label(name + "_account")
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
