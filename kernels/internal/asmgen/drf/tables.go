package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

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
