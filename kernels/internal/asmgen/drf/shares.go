package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

// margin covers the two roundings in each of two estimates, and its own.
const margin = 1 + 0x1p-50

const sliceSize = 24

// A batch is the registers of a routine that gives each job a lane.
type batch struct {
	vector                                  func() reg.VecVirtual
	held, resources, divisors, factors, job reg.Register
}

func shares(name string, vector func() reg.VecVirtual) {
	TEXT(name, NOSPLIT, "func(shares []float64, held [][]float64, divisors, factors *float64)")
	shares, jobs := emit.Slice("shares")
	b := batch{vector: vector, divisors: emit.Word("divisors"), factors: emit.Word("factors"), job: GP64()}
	b.held, b.resources = emit.Slice("held")
	one, widen, finite := b.constant(1), b.constant(margin), b.constant(math.MaxFloat64)
	share := vector()
	XORQ(b.job, b.job)

	Label("jobs")
	first, second, amount, divisor := b.zero(), b.zero(), b.zero(), vector()
	VMOVAPD(one, divisor)
	b.eachResource("estimate", func(r reg.Register, amounts reg.VecVirtual) {
		estimate, lesser := b.broadcast(element(b.factors, r)), vector()
		VMULPD(amounts, estimate, estimate)
		choose := b.whereGreater(estimate, first)
		choose(amounts, amount)
		choose(b.broadcast(element(b.divisors, r)), divisor)
		VMINPD(estimate, first, lesser)
		VMAXPD(second, lesser, second)
		VMAXPD(first, estimate, first)
	})
	VDIVPD(divisor, amount, share)
	VMULPD(widen, second, second)
	VMINPD(finite, first, first) // so that two estimates that overflow are too close
	b.jumpIfAnyGreater(second, first, "too_close")

	Label("store")
	VMOVUPD(share, element(shares, b.job))
	ADDQ(U8(share.Size()/floatSize), b.job)
	CMPQ(b.job, jobs)
	JNE(LabelRef("jobs"))
	emit.Leave()

	Label("too_close")
	b.eachResource("divide", func(r reg.Register, amounts reg.VecVirtual) {
		VDIVPD(b.broadcast(element(b.divisors, r)), amounts, amounts)
		VMAXPD(share, amounts, share)
	})
	JMP(LabelRef("store"))
}

// eachResource emits a loop over the current jobs' amounts of each resource.
func (b batch) eachResource(label string, body func(r reg.Register, amounts reg.VecVirtual)) {
	r, header, column, amounts := GP64(), GP64(), GP64(), b.vector()
	XORL(r.As32(), r.As32())
	MOVQ(b.held, header)
	Label(label)
	MOVQ(Mem{Base: header}, column)
	VMOVUPD(element(column, b.job), amounts)
	body(r, amounts)
	ADDQ(U8(sliceSize), header)
	INCQ(r)
	CMPQ(r, b.resources)
	JNE(LabelRef(label))
}

func (b batch) zero() reg.VecVirtual {
	v := b.vector()
	VXORPD(v.AsX(), v.AsX(), v.AsX())
	return v
}

func (b batch) broadcast(from Op) reg.VecVirtual {
	v := b.vector()
	VBROADCASTSD(from, v)
	return v
}

func (b batch) constant(value float64) reg.VecVirtual {
	bits, low := GP64(), XMM()
	MOVQ(U64(math.Float64bits(value)), bits)
	VMOVQ(bits, low)
	return b.broadcast(low)
}

func hasMasks(v reg.VecVirtual) bool { return v.Size() == 64 }

// whereGreater returns a function that copies the lanes in which x is greater than y.
func (b batch) whereGreater(x, y reg.VecVirtual) func(from, to reg.VecVirtual) {
	if hasMasks(x) {
		mask := K()
		VCMPPD(greater, y, x, mask)
		return func(from, to reg.VecVirtual) { VMOVAPD(from, mask, to) }
	}
	mask := b.vector()
	VCMPPD(greater, y, x, mask)
	return func(from, to reg.VecVirtual) { VBLENDVPD(mask, from, to, to) }
}

func (b batch) jumpIfAnyGreater(x, y reg.VecVirtual, label string) {
	if hasMasks(x) {
		mask := K()
		VCMPPD(greater, y, x, mask)
		KORTESTB(mask, mask)
	} else {
		mask := b.vector()
		VCMPPD(greater, y, x, mask)
		VTESTPD(mask, mask)
	}
	JNZ(LabelRef(label))
}
