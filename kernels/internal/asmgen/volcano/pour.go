package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

// Package volcanoasm asserts these.
const (
	entitlementSize = 128
	poolSize        = 96
)

// The offset of a slice's length.
const length = 8

// pour follows Filling.pourPortable of package volcanoasm. With a fixed number of pools
// it keeps their sums in registers. With 0 it takes any number, and keeps them in memory.
func pour(name string, fixed int) {
	emit.Routine(name, "func(f *float64) (closed float64, done bool)")
	f := emit.Word("f")
	field := func(name string, offset int) reg.Register {
		r := GP64()
		MOVQ(emit.Field(f, name).Offset(offset), r)
		return r
	}
	pools, entitlements, parts := field("Filling_Pools", 0), field("Filling_Entitlements", 0), field("Filling_Parts", 0)
	next, kept, end := field("Filling_Open", 0), field("Filling_Open", 0), field("Filling_Open", length)
	LEAQ(Mem{Base: next, Index: end, Scale: 4}, end)
	closed := emit.Zero().AsX()
	remainders, given := make([]reg.VecVirtual, fixed), make([]reg.VecVirtual, fixed)
	for k := range fixed {
		remainders[k], given[k] = emit.Vector(emit.Field(pools, "Pool_Remainder").Offset(k*poolSize)), emit.Zero()
	}

	Label("queue")
	queue, entitlement, part := GP64(), GP64(), YMM()
	MOVLQSX(Mem{Base: next}, queue)
	if fixed == 0 {
		MOVQ(emit.Field(f, "Filling_Pools").Offset(length), entitlement)
		IMULQ(queue, entitlement)
		IMUL3Q(U32(entitlementSize), entitlement, entitlement)
	} else {
		IMUL3Q(U32(fixed*entitlementSize), queue, entitlement)
	}
	ADDQ(entitlements, entitlement)
	VBROADCASTSD(Mem{Base: parts, Index: queue, Scale: 8}, part)
	var moved, wanting reg.VecVirtual
	if fixed == 0 {
		moved, wanting = emit.Zero(), emit.Zero()
		eachPool(f, "offer", func(pool reg.Register) {
			sum := emit.Vector(emit.Field(pool, "Pool_Given"))
			m, w := offer(Mem{Base: entitlement}, emit.Field(pool, "Pool_Remainder"), part, sum)
			VMOVUPD(sum, emit.Field(pool, "Pool_Given"))
			VORPD(m, moved, moved)
			VORPD(w, wanting, wanting)
			ADDQ(U32(entitlementSize), entitlement)
		})
	} else {
		moved, wanting = offer(Mem{Base: entitlement}, remainders[0], part, given[0])
		for k := 1; k < fixed; k++ {
			m, w := offer(Mem{Base: entitlement, Disp: k * entitlementSize}, remainders[k], part, given[k])
			VORPD(m, moved, moved)
			VORPD(w, wanting, wanting)
		}
	}
	ADDQ(U8(4), next)
	jumpUnlessNegative(moved, "close")
	jumpUnlessNegative(wanting, "close")
	MOVL(queue.As32(), Mem{Base: kept})
	ADDQ(U8(4), kept)
	CMPQ(next, end)
	JCS(LabelRef("queue"))
	JMP(LabelRef("served"))

	Label("close")
	VADDSD(Mem{Base: field("Filling_Weights", 0), Index: queue, Scale: 8}, closed, closed)
	CMPQ(next, end)
	JCS(LabelRef("queue"))

	Label("served")
	SUBQ(emit.Field(f, "Filling_Open"), kept)
	SHRQ(U8(2), kept)
	MOVQ(kept, emit.Field(f, "Filling_Open").Offset(length))
	result, _ := ReturnIndex(0).Resolve()
	VMOVSD(closed, result.Addr)
	for k := range fixed {
		VMOVUPD(given[k], emit.Field(pools, "Pool_Given").Offset(k*poolSize))
	}
	Store(drain(f), ReturnIndex(1))
	emit.Leave()
}

// offer gives a queue its part of one pool, and adds the increase to given. The results are
// negative in the lanes where the entitlement changed, and where it is still not enough.
func offer(entitlement Mem, remainder Op, part, given reg.VecVirtual) (moved, wanting reg.VecVirtual) {
	before, after := emit.Vector(emit.FieldAt(entitlement, "Entitlement_Deserved")), YMM()
	VMULPD(remainder, part, after)
	VADDPD(before, after, after)
	VMINPD(emit.FieldAt(entitlement, "Entitlement_Ceiling"), after, after)
	VMAXPD(emit.FieldAt(entitlement, "Entitlement_Guarantee"), after, after)
	VMOVUPD(after, emit.FieldAt(entitlement, "Entitlement_Deserved"))
	moved, wanting = YMM(), YMM()
	VSUBPD(after, before, moved)
	VSUBPD(moved, given, given)
	VSUBPD(emit.FieldAt(entitlement, "Entitlement_Enough"), after, wanting)
	return moved, wanting
}

// drain takes what was given from the remainders, and returns whether filling is done.
func drain(f reg.Register) (done reg.Register) {
	zero, shrunk, spent := emit.Zero(), emit.Zero(), YMM()
	VPCMPEQQ(zero, zero, spent)
	eachPool(f, "drain", func(pool reg.Register) {
		before, after, difference := emit.Vector(emit.Field(pool, "Pool_Remainder")), YMM(), YMM()
		VSUBPD(emit.Field(pool, "Pool_Given"), before, after)
		VMAXPD(zero, after, after)
		VMOVUPD(after, emit.Field(pool, "Pool_Remainder"))
		VMOVUPD(zero, emit.Field(pool, "Pool_Given"))
		VSUBPD(before, after, difference)
		VORPD(difference, shrunk, shrunk)
		VSUBPD(emit.Field(pool, "Pool_Spent"), after, difference)
		VANDPD(difference, spent, spent)
	})
	lanes, stuck := GP32(), GP8()
	done = GP8()
	VMOVMSKPD(spent, lanes)
	CMPL(lanes, U8(0b1111))
	SETEQ(done)
	VTESTPD(shrunk, shrunk)
	SETEQ(stuck)
	ORB(stuck, done)
	return done
}

func eachPool(f reg.Register, label string, body func(pool reg.Register)) {
	pool, left := GP64(), GP64()
	MOVQ(emit.Field(f, "Filling_Pools"), pool)
	MOVQ(emit.Field(f, "Filling_Pools").Offset(length), left)
	Label(label)
	body(pool)
	ADDQ(U8(poolSize), pool)
	DECQ(left)
	JNZ(LabelRef(label))
}

// jumpUnlessNegative jumps if no lane is negative.
func jumpUnlessNegative(v reg.VecVirtual, label string) {
	VTESTPD(v, v)
	JZ(LabelRef(label))
}
