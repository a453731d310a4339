package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

const (
	// impossible is the gain of a GPU that the pod does not fit, far below the
	// step to score 0.
	impossible = -1e30

	planeSize = blockLanes * 4 // of one field of a block
)

// A scorer emits the estimate of package frag, in float32, for one vector of nodes.
type scorer struct {
	locator
	pod      reg.Register
	unusable mem

	// The stack has a slot for each partly used GPU. takeCPU leaves what it gathered
	// in those below the offset gathered, and takeParts then leaves the gains.
	slots    mem
	gathered reg.GPVirtual
}

func scores(m *machine) {
	m.begin("scores", "func(dst []int32, blocks []byte, grid, pod *byte)")
	s := scorer{locator: locator{machine: m}, slots: m.AllocLocal(maxGPUs * planeSize), gathered: m.GP64()}
	s.grid, s.pod = m.Load(m.Param("grid"), m.GP64()), m.Load(m.Param("pod"), m.GP64())
	s.unusable = s.table("Unusable32")
	m.eachAnswer(m.size()/4, func(group reg.Register) vec {
		s.block = group
		return s.placements()
	})
}

func (s *scorer) asked(name string) vec { return s.broadcast(emit.Field(s.pod, "Pod_"+name)) }

// unusableIdle and unusablePart gather the frequency of the pods that cannot use
// so many idle GPUs, and a partly used one.
func (s *scorer) unusableIdle(row vec, idles op) vec { return s.gather(s.unusable, s.add(row, idles)) }

func (s *scorer) unusablePart(row vec, column op) vec {
	return s.gather(s.unusable.Offset(4*idleColumns), s.add(row, column))
}

func (s *scorer) column(part vec) vec { return s.and(part, s.ints(1<<tagShift-1)) }
func (s *scorer) tag(part vec) vec    { return s.right(s.left(part, 32-freeShift), 32-freeShift+tagShift) }

func (s *scorer) idleSize(idles op) vec { return s.mulFloat(s.toFloat(idles), s.floats(1000)) }

// cpuLeft returns the CPU that the pod leaves, which is negative if it does not fit.
func (s *scorer) cpuLeft() vec { return s.sub(s.load(s.node("CPU")), s.asked("CPU")) }

// eachPart runs body for the partly used GPUs of all lanes, freest first, while
// some lane's has at least the given thousandths free. It returns the offset of
// the first slot that it did not reach.
func (s *scorer) eachPart(least vec, body func(part vec, enough mask, slot mem)) reg.Register {
	below := s.sub(s.left(least, freeShift), s.ints(1))
	offset := s.GP64()
	s.XORQ(offset, offset)
	s.loop(func(end operand.LabelRef) {
		part := s.load(s.node("Parts").Idx(offset, 1))
		enough := s.greater(part, below)
		s.jumpIfNone(enough, end)
		body(part, enough, s.slots.Idx(offset, 1))
		s.ADDQ(operand.U8(planeSize), offset)
	})
	return offset
}

func (s *scorer) placements() vec {
	row, idle, gain := s.takeCPU()
	idleGain := s.takeIdle(row, idle, gain)
	best := s.takeParts(row, gain, idleGain)
	margin := s.load(s.node("Margin"))
	score, step := s.sigmoid(s.addFloat(best, margin))
	placement := s.settle(score, step, margin, idleGain)
	s.keepNeutral(placement)

	s.Comment("Refuse where the CPU or the GPUs do not fit.")
	placement = s.choose(s.reaches(s.floats(impossible), best), s.ints(0), placement)
	return s.choose(s.greater(s.ints(0), s.cpuLeft()), s.ints(0), placement)
}

// takeCPU returns each node's row once the pod has its CPU, what that row says
// of the idle GPUs, and the gain so far.
func (s *scorer) takeCPU() (row, idle, gain vec) {
	s.Comment("Take the CPU.")
	row, gain = s.load(s.node("Row")), s.floats(0)
	idle = s.unusableIdle(row, s.node("Idles"))
	s.XORQ(s.gathered, s.gathered)
	s.skippable(func(end operand.LabelRef) {
		left := s.cpuLeft()
		moves := s.greater(s.load(s.node("Floor")), left)
		s.jumpIfNone(moves, end)
		lower := s.apply(s.VPMULLD, s.rowOf(left), s.broadcast(emit.Field(s.grid, "Grid_Columns")))
		lowerIdle := s.unusableIdle(lower, s.node("Idles"))
		s.VFMADD231PS(s.subFloat(idle, lowerIdle), s.idleSize(s.node("Idles")), gain)
		reached := s.eachPart(s.choose(moves, s.ints(1), s.ints(1000)), func(part vec, _ mask, slot mem) {
			before, after := s.unusablePart(row, s.column(part)), s.unusablePart(lower, s.column(part))
			s.VFMADD231PS(s.subFloat(before, after), s.toFloat(s.right(part, freeShift)), gain)
			s.VMOVUPS(after, slot)
		})
		s.MOVQ(reached, s.gathered)
		s.VMOVUPS(lower, row)
		s.VMOVUPS(lowerIdle, idle)
	})
	return row, idle, gain
}

// takeIdle returns the gain if the pod goes on idle GPUs, or needs none.
func (s *scorer) takeIdle(row, idle, gain vec) vec {
	s.Comment("Try the idle GPUs.")
	result := s.load(gain)
	s.skippable(func(end operand.LabelRef) {
		s.CMPL(emit.Field(s.pod, "Pod_Count"), operand.U8(0))
		s.JEQ(end)
		left := s.sub(s.load(s.node("Idles")), s.asked("Count"))
		enough := s.greater(left, s.ints(-1))
		s.VMOVUPS(s.floats(impossible), result)
		s.jumpIfNone(enough, end)

		left = s.apply(s.VPMAXSD, left, s.ints(0))
		g := s.load(gain)
		s.VFMADD231PS(s.idleSize(s.node("Idles")), idle, g)
		s.VFNMADD231PS(s.idleSize(left), s.unusableIdle(row, left), g)
		s.VFNMADD231PS(s.asked("Rest"), s.unusablePart(row, s.asked("RestColumn")), g)
		s.VMOVUPS(s.choose(enough, g, result), result)
	})
	return result
}

// takeParts works out the gain on each partly used GPU, and returns the best of
// those and of the idle ones.
func (s *scorer) takeParts(row, gain, idleGain vec) vec {
	s.Comment("Try each partly used GPU.")
	best := s.load(idleGain)
	s.eachPart(s.asked("Milli"), func(part vec, enough mask, slot mem) {
		s.skippable(func(end operand.LabelRef) {
			s.CMPQ(slot.Index, s.gathered)
			s.JLT(end)
			s.VMOVUPS(s.unusablePart(row, s.column(part)), slot)
		})
		free := s.right(part, freeShift)
		left := s.apply(s.VPMAXSD, s.sub(free, s.asked("Milli")), s.ints(0))
		before := s.mulFloat(s.toFloat(free), slot)
		after := s.mulFloat(s.toFloat(left), s.unusablePart(row, s.columnFor(left)))
		g := s.choose(enough, s.subFloat(s.addFloat(gain, before), after), s.floats(impossible))
		s.VMOVUPS(g, slot)
		s.VMAXPS(g, best, best)
	})
	return best
}

// sigmoid returns the score of a gain, and the least gain that earns it.
func (s *scorer) sigmoid(gain vec) (score, step vec) {
	s.Comment("Look up the highest score that the best gain might earn.")
	stairs := s.pointer(emit.Field(s.grid, "Grid_Stairs"))
	const half = buckets / 2 << bucketBits
	clamped := s.apply(s.VMINPS, s.apply(s.VMAXPS, gain, s.floats(-half)), s.floats(half-1))
	ticks := s.mulFloat(s.addFloat(clamped, s.floats(half)), s.floats(1<<tickBits))
	s.VCVTTPS2DQ(ticks, ticks)
	offset := s.gather(emit.Field(stairs, "Stairs_Offsets"), s.right(ticks, bucketBits+tickBits))
	perfect := s.reaches(gain, s.broadcast(emit.Field(stairs, "Stairs_Steps").Offset(4*100)))
	score = s.plusOneIf(perfect, s.right(s.add(ticks, offset), bucketBits+tickBits))
	return score, s.gather(emit.Field(stairs, "Stairs_Steps"), score)
}

// settle finds the greatest tag among the GPUs that might reach the step. It
// returns that placement if the GPU surely does, and Undecided if not.
func (s *scorer) settle(score, step, margin, idleGain vec) vec {
	s.Comment("Find the first GPU that might earn it. Bit 0 says that it surely does.")
	might, surely := s.subFloat(step, margin), s.addFloat(step, margin)
	key := func(tag, gain vec) vec {
		return s.choose(s.reaches(gain, might), s.plusOneIf(s.reaches(gain, surely), s.add(tag, tag)), s.ints(0))
	}
	idleTag := s.choose(s.greater(s.asked("Count"), s.ints(0)), s.load(s.node("IdleTag")), s.ints(noGPU))
	best := key(idleTag, idleGain)
	s.eachPart(s.asked("Milli"), func(part vec, _ mask, gain mem) {
		s.VPMAXSD(key(s.tag(part), s.load(gain)), best, best)
	})
	placement := s.add(s.left(s.add(score, s.ints(1)), scoreShift), s.right(best, 1))
	return s.choose(s.greater(s.and(best, s.ints(1)), s.ints(0)), placement, s.ints(-1))
}

// keepNeutral decides a pod without GPUs on the nodes that stay in their row.
// Its gain is exactly 0 there, which no estimate could tell from a step.
func (s *scorer) keepNeutral(placement vec) {
	s.skippable(func(end operand.LabelRef) {
		s.CMPL(emit.Field(s.pod, "Pod_Count"), operand.U8(0))
		s.JNE(end)
		moves := s.greater(s.load(s.node("Floor")), s.cpuLeft())
		s.VMOVUPS(s.choose(moves, placement, s.ints((50+1)<<scoreShift+noGPU)), placement)
	})
}
