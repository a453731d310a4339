package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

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
