package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

// A summer emits the plain order of package frag, in AVX2, for one vector of
// nodes before and after a pod has taken CPU. A lane adds 0 where the portable code
// adds nothing, and nothing is fused, so the bits are the same.
type summer struct {
	*machine
	ties, list reg.Register
	wasted     mem // on the stack: by level, the thousandths in pools that are too small for it
	total      vec
}

// The predicates of VCMPPD.
const (
	equal = 0x00
	less  = 0x11
)

func gains(m *machine) {
	m.begin("gains", "func(dst, ties, list *byte, lane int)")
	s := summer{machine: m, list: m.Load(m.Param("list"), m.GP64()), wasted: m.AllocLocal(maxLevels * m.size())}
	lane, ties := m.Load(m.Param("lane"), m.GP64()), m.Load(m.Param("ties"), m.GP64())
	depth := m.pointer(emit.Field(ties, "Ties_Depth"))
	m.LEAQ(mem{Base: ties}.Idx(lane, 8), ties)
	s.ties = ties
	s.sumPools(depth)

	sums, noAccess := s.sumGPUPods()
	s.addCPUPods(sums)
	gain := s.apply(s.VSUBPD, s.apply(s.VADDPD, sums[0], noAccess), s.apply(s.VADDPD, sums[1], noAccess))
	m.VMOVUPD(gain, mem{Base: m.Load(m.Param("dst"), m.GP64())}.Idx(lane, 8))
	m.VZEROUPPER()
	m.RET()
}

// cpus returns where the free CPU lies, before and after.
func (s *summer) cpus() [2]mem {
	return [2]mem{emit.Field(s.ties, "Ties_Before"), emit.Field(s.ties, "Ties_After")}
}

// sumPools sets total and wasted.
func (s *summer) sumPools(depth reg.Register) {
	s.Comment("Sum the pools: all of them, and those that are too small for each demand.")
	eachPool := func(body func(pool vec)) {
		at, left := s.GP64(), s.pointer(depth)
		s.LEAQ(emit.Field(s.ties, "Ties_Pools"), at)
		top := s.label("pool")
		s.Label(top)
		body(s.load(mem{Base: at}))
		s.ADDQ(operand.U8(8*tieLanes), at)
		s.DECQ(left)
		s.JNZ(operand.LabelRef(top))
	}
	s.total = s.ints(0)
	eachPool(func(pool vec) { s.VADDPD(pool, s.total, s.total) })
	level := s.GP64()
	s.LEAQ(s.wasted, level)
	s.each("Demands", func(at reg.Register) {
		demand, sum := s.double(mem{Base: at}), s.ints(0)
		eachPool(func(pool vec) { s.addIf(s.compare(less, pool, demand), sum, pool) })
		s.VMOVUPD(sum, mem{Base: level})
		s.ADDQ(operand.U8(s.size()), level)
		s.ADDQ(operand.U8(8), at)
	})
}

// sumGPUPods returns the sum of the classes that lack something, before and after,
// and that of the pods that do not accept the node.
func (s *summer) sumGPUPods() (sums [2]vec, noAccess vec) {
	s.Comment("Sum the pods with GPUs.")
	var lackBoth, lackGPU, lackCPU [2]vec
	for i := range sums {
		lackBoth[i], lackGPU[i], lackCPU[i] = s.ints(0), s.ints(0), s.ints(0)
	}
	noAccess = s.ints(0)
	s.eachTerm("GPUPods", func(term reg.Register, cpu, freq vec) {
		kind, accepts := s.load(emit.Field(s.ties, "Ties_Kind")), s.mask()
		s.VPCMPEQQ(s.and(s.double(emit.Field(term, "Term_Kinds")), kind), kind, accepts)
		accepted := s.and(freq, accepts)
		s.VADDPD(s.apply(s.VMULPD, s.apply(s.VSUBPD, freq, accepted), s.total), noAccess, noAccess)

		level := s.GP64()
		s.IMUL3Q(operand.U8(s.size()), emit.Field(term, "Term_Level"), level)
		wasted := s.load(s.wasted.Idx(level, 1))
		stranded := s.apply(s.VMULPD, accepted, wasted)
		s.skippable(func(end operand.LabelRef) {
			s.skippable(func(allFit operand.LabelRef) {
				s.jumpIfNone(s.compare(less, s.load(s.cpus()[1]), cpu), allFit)
				all := s.apply(s.VMULPD, accepted, s.total)
				both := s.and(all, s.compare(equal, wasted, s.total))
				onlyCPU := s.apply(s.VSUBPD, all, both)
				for i, free := range s.cpus() {
					lacks := s.compare(less, s.load(free), cpu)
					s.addIf(lacks, lackBoth[i], both)
					s.addIf(lacks, lackCPU[i], onlyCPU)
					s.VADDPD(s.apply(s.VSUBPD, stranded, s.and(stranded, lacks)), lackGPU[i], lackGPU[i])
				}
				s.JMP(end)
			})
			for _, sum := range lackGPU {
				s.VADDPD(stranded, sum, sum)
			}
		})
	})
	for i := range sums {
		sums[i] = s.apply(s.VADDPD, s.apply(s.VADDPD, lackBoth[i], lackGPU[i]), lackCPU[i])
	}
	return sums, noAccess
}

// addCPUPods adds the two classes of the pods without GPUs to sums.
func (s *summer) addCPUPods(sums [2]vec) {
	s.Comment("Sum the pods without GPUs.")
	fit, lack := [2]vec{s.ints(0), s.ints(0)}, [2]vec{s.ints(0), s.ints(0)}
	s.eachTerm("CPUPods", func(_ reg.Register, cpu, freq vec) {
		all := s.apply(s.VMULPD, freq, s.total)
		for i, free := range s.cpus() {
			lacking := s.and(all, s.compare(less, s.load(free), cpu))
			s.VADDPD(lacking, lack[i], lack[i])
			s.VADDPD(s.apply(s.VSUBPD, all, lacking), fit[i], fit[i])
		}
	})
	for i, sum := range sums {
		s.VADDPD(fit[i], sum, sum)
		s.VADDPD(lack[i], sum, sum)
	}
}

// each runs body for the elements of a slice of the list. Body must move at on.
func (s *summer) each(slice string, body func(at reg.Register)) {
	header := emit.Field(s.list, "List_"+slice)
	at, left := s.pointer(header), s.pointer(header.Offset(8))
	s.loop(func(end operand.LabelRef) {
		s.DECQ(left)
		s.JS(end)
		body(at)
	})
}

func (s *summer) eachTerm(slice string, body func(term reg.Register, cpu, freq vec)) {
	s.each(slice, func(term reg.Register) {
		body(term, s.double(emit.Field(term, "Term_CPU")), s.double(emit.Field(term, "Term_Freq")))
		s.LEAQ(emit.Field(term, "Term__size"), term)
	})
}

// double broadcasts 8 bytes.
func (s *summer) double(from mem) vec {
	v := s.vec()
	s.VBROADCASTSD(from, v)
	return v
}

func (s *summer) compare(predicate uint8, a, b vec) mask {
	k := s.mask()
	s.VCMPPD(operand.U8(predicate), b, a, k)
	return k
}

func (s *summer) addIf(k mask, sum, a vec) { s.VADDPD(s.and(a, k), sum, sum) }
