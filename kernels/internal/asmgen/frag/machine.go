package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

type (
	op   = operand.Op
	mem  = operand.Mem
	vec  = reg.VecVirtual
	mask = reg.Register // a vector in AVX2, a mask register in AVX-512
)

// A machine emits one routine for one instruction set. Its operations take their
// operands in the order of arithmetic and return a new register.
type machine struct {
	*build.Context
	wide      bool // AVX-512
	constants map[uint32]mem
	labels    int
}

// begin starts a routine. Only the names and sizes in its signature matter.
func (m *machine) begin(name, signature string) {
	suffix := "AVX2"
	if m.wide {
		suffix = "AVX512"
	}
	m.Function(name + suffix)
	m.SignatureExpr(signature)
}

// eachVector runs body for each group of so many lanes of the blocks, and then
// returns. Body gets the block, the first lane of the group, and their sum for
// fields of 4 bytes.
func (m *machine) eachVector(lanes int, body func(block, lane, group reg.Register)) {
	block, n := m.Load(m.Param("blocks").Base(), m.GP64()), m.Load(m.Param("blocks").Len(), m.GP64())
	lane, group := m.GP64(), m.GP64()
	m.XORQ(lane, lane)
	m.loop(func(end operand.LabelRef) {
		m.TESTQ(n, n)
		m.JZ(end)
		m.LEAQ(mem{Base: block}.Idx(lane, 4), group)
		body(block, lane, group)
		m.ADDQ(operand.U8(lanes), lane)
		m.skippable(func(sameBlock operand.LabelRef) {
			m.ANDQ(operand.U8(blockLanes-1), lane)
			m.JNZ(sameBlock)
			m.LEAQ(emit.Field(block, "Block__size"), block)
			m.DECQ(n)
		})
	})
	m.VZEROUPPER()
	m.RET()
}

// eachAnswer stores in dst, one after another, the vector that answer returns for each group.
func (m *machine) eachAnswer(lanes int, answer func(group reg.Register) vec) {
	dst := m.Load(m.Param("dst").Base(), m.GP64())
	m.eachVector(lanes, func(_, _, group reg.Register) {
		m.VMOVUPS(answer(group), mem{Base: dst})
		m.ADDQ(operand.U8(m.size()), dst)
	})
}

// skippable emits body, which may jump to its own end.
func (m *machine) skippable(body func(end operand.LabelRef)) {
	end := m.label("end")
	body(operand.LabelRef(end))
	m.Label(end)
}

// loop repeats body until it jumps to the end.
func (m *machine) loop(body func(end operand.LabelRef)) {
	m.skippable(func(end operand.LabelRef) {
		top := m.label("loop")
		m.Label(top)
		body(end)
		m.JMP(operand.LabelRef(top))
	})
}

func (m *machine) label(kind string) string {
	m.labels++
	return fmt.Sprint(kind, m.labels)
}

// pointer loads a pointer, or the start of a slice.
func (m *machine) pointer(from op) reg.Register {
	p := m.GP64()
	m.MOVQ(from, p)
	return p
}

func (m *machine) vec() vec {
	if m.wide {
		return m.ZMM()
	}
	return m.YMM()
}

func (m *machine) size() int { return int(m.vec().Size()) }

func (m *machine) load(from op) vec {
	v := m.vec()
	m.VMOVUPS(from, v)
	return v
}

func (m *machine) broadcast(from op) vec {
	v := m.vec()
	m.VPBROADCASTD(from, v)
	return v
}

// constant returns where a 32-bit constant lies in memory.
func (m *machine) constant(bits uint32) mem {
	at, known := m.constants[bits]
	if !known {
		at = m.StaticGlobal(fmt.Sprintf("bits%08x", bits))
		m.DataAttributes(attr.RODATA | attr.NOPTR)
		m.AppendDatum(operand.U32(bits))
		m.constants[bits] = at
	}
	return at
}

func (m *machine) ints(i int32) vec     { return m.broadcast(m.constant(uint32(i))) }
func (m *machine) floats(f float32) vec { return m.broadcast(m.constant(math.Float32bits(f))) }

// apply emits an instruction of two operands.
func (m *machine) apply(instruction func(...op), a vec, b op) vec {
	v := m.vec()
	instruction(b, a, v)
	return v
}

func (m *machine) add(a vec, b op) vec      { return m.apply(m.VPADDD, a, b) }
func (m *machine) sub(a vec, b op) vec      { return m.apply(m.VPSUBD, a, b) }
func (m *machine) addFloat(a vec, b op) vec { return m.apply(m.VADDPS, a, b) }
func (m *machine) subFloat(a vec, b op) vec { return m.apply(m.VSUBPS, a, b) }
func (m *machine) mulFloat(a vec, b op) vec { return m.apply(m.VMULPS, a, b) }
func (m *machine) left(a vec, n int) vec    { return m.apply(m.VPSLLD, a, operand.U8(n)) }
func (m *machine) right(a vec, n int) vec   { return m.apply(m.VPSRLD, a, operand.U8(n)) }
func (m *machine) and(a vec, b op) vec      { return m.apply(m.VANDPS, a, b) }

func (m *machine) toFloat(a op) vec {
	v := m.vec()
	m.VCVTDQ2PS(a, v)
	return v
}

func (m *machine) mask() mask {
	if m.wide {
		return m.K()
	}
	return m.YMM()
}

// greater compares integers.
func (m *machine) greater(a vec, b op) mask {
	k := m.mask()
	m.VPCMPGTD(b, a, k)
	return k
}

// reaches is a >= b for floats.
func (m *machine) reaches(a vec, b op) mask {
	const greaterOrEqual = 0x1d
	k := m.mask()
	m.VCMPPS(operand.U8(greaterOrEqual), b, a, k)
	return k
}

func (m *machine) choose(k mask, yes, no vec) vec {
	v := m.vec()
	if m.wide {
		m.VBLENDMPS(yes, no, k, v)
	} else {
		m.VBLENDVPS(k, yes, no, v)
	}
	return v
}

// minusOneIf returns -1 in the lanes of a mask, and 0 in the others.
func (m *machine) minusOneIf(k mask) op {
	if !m.wide {
		return k
	}
	v := m.vec()
	m.VPMOVM2D(k, v)
	return v
}

func (m *machine) plusOneIf(k mask, a vec) vec { return m.sub(a, m.minusOneIf(k)) }

func (m *machine) jumpIfNone(k mask, to operand.LabelRef) {
	if m.wide {
		m.KORTESTW(k, k)
	} else {
		m.VTESTPS(k, k)
	}
	m.JZ(to)
}

// gather loads table[index] for elements of 4 bytes.
func (m *machine) gather(table mem, index vec) vec {
	return m.gatherWith(m.VPGATHERDD, table.Idx(index, 4), index)
}

// gatherWith emits a gather of all lanes. The instruction reads its destination
// and its mask, so both are first set from seed, which it must wait for anyway.
func (m *machine) gatherWith(instruction func(a, b, c op), from mem, seed vec) vec {
	v, all := m.load(seed), m.mask()
	if !m.wide {
		// QEMU 7.2 reads index register 4 as "no index". As the mask, it cannot be the index.
		all = reg.Y4
	}
	m.VPCMPEQD(seed, seed, all)
	if m.wide {
		instruction(from, all, v)
	} else {
		instruction(all, from, v)
	}
	return v
}
