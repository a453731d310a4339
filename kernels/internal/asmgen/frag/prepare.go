package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

// otherRoundings bounds those of an estimated gain, apart from one for each partly used GPU.
const otherRoundings = 32

// A preparer emits what a vector of nodes needs once it is loaded.
type preparer struct {
	locator
	depth reg.GPVirtual // the offset of the first element of Parts that no lane uses
}

func prepare(m *machine) {
	m.begin("prepare", "func(blocks []byte, grid *byte)")
	p := preparer{locator{machine: m, grid: m.Load(m.Param("grid"), m.GP64())}, m.GP64()}
	m.eachVector(m.size()/4, func(block, lane, group reg.Register) {
		p.block = group
		total := p.sortGPUs(emit.Field(block, "Block_Free").Idx(lane, 2))
		parts := p.addColumns()

		p.Comment("Find the row. With no GPU free, all rows are alike.")
		row := p.rowOf(p.load(p.node("CPU")))
		floor := p.choose(p.greater(total, p.ints(0)), p.gather(p.table("Floors"), row), p.ints(math.MinInt32))
		p.VMOVUPS(floor, p.node("Floor"))
		p.VMOVUPS(p.apply(p.VPMULLD, row, p.broadcast(emit.Field(p.grid, "Grid_Columns"))), p.node("Row"))

		margin := p.broadcast(emit.Field(p.grid, "Grid_Margin"))
		rounding := p.mulFloat(p.toFloat(total), p.broadcast(emit.Field(p.grid, "Grid_Rounding")))
		p.VFMADD231PS(p.toFloat(p.add(parts, p.ints(otherRoundings))), rounding, margin)
		p.VMOVUPS(margin, p.node("Margin"))
	})
}

// sortGPUs counts the idle GPUs and sorts the partly used ones. It returns the
// free thousandths of all.
func (p *preparer) sortGPUs(first mem) (total vec) {
	p.Comment("Sort the GPUs.")
	zero, one, almostWhole := p.ints(0), p.ints(1), p.ints(999)
	total, idles, idleTag := p.load(zero), p.load(zero), p.load(zero)
	left, tag, gpu := p.load(p.node("GPUs")), p.ints(maxGPUs-1), p.GP64()
	p.LEAQ(first, gpu)
	p.XORQ(p.depth, p.depth)
	p.loop(func(end operand.LabelRef) {
		exists, free := p.greater(left, zero), p.vec()
		p.jumpIfNone(exists, end)
		p.VPMOVZXWD(mem{Base: gpu}, free)
		free = p.choose(exists, free, zero)
		p.VPADDD(free, total, total)

		idle := p.greater(free, almostWhole)
		p.VPSUBD(p.minusOneIf(idle), idles, idles)
		p.VPMAXSD(p.choose(idle, tag, zero), idleTag, idleTag)
		free = p.choose(idle, zero, free)
		p.insert(p.choose(p.greater(free, zero), p.add(p.left(free, freeShift), p.left(tag, tagShift)), zero), zero)

		p.VPSUBD(one, left, left)
		p.VPSUBD(one, tag, tag)
		p.ADDQ(operand.U8(2*blockLanes), gpu)
	})
	p.VMOVUPS(zero, p.node("Parts").Idx(p.depth, 1))
	p.VMOVUPS(idles, p.node("Idles"))
	p.VMOVUPS(idleTag, p.node("IdleTag"))
	return total
}

// insert is a step of insertion sort in all lanes: each element keeps the greater
// part and passes the lesser on.
func (p *preparer) insert(part, zero vec) {
	p.eachElement(func(element mem) {
		held := p.load(element)
		p.VMOVUPS(p.apply(p.VPMAXSD, held, part), element)
		p.VPMINSD(held, part, part)
	})
	p.skippable(func(end operand.LabelRef) {
		p.jumpIfNone(p.greater(part, zero), end)
		p.VMOVUPS(part, p.node("Parts").Idx(p.depth, 1))
		p.ADDQ(operand.U8(planeSize), p.depth)
	})
}

// addColumns completes the parts, and returns how many each lane has.
func (p *preparer) addColumns() (count vec) {
	count = p.ints(0)
	p.eachElement(func(element mem) {
		part := p.load(element)
		p.VMOVUPS(p.add(part, p.columnFor(p.right(part, freeShift))), element)
		p.VPSUBD(p.minusOneIf(p.greater(part, p.ints(0))), count, count)
	})
	return count
}

// eachElement runs body for the elements of Parts that are in use.
func (p *preparer) eachElement(body func(element mem)) {
	offset := p.GP64()
	p.XORQ(offset, offset)
	p.loop(func(end operand.LabelRef) {
		p.CMPQ(offset, p.depth)
		p.JEQ(end)
		body(p.node("Parts").Idx(offset, 1))
		p.ADDQ(operand.U8(planeSize), offset)
	})
}
