package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

// A locator emits the look-ups that place one vector of nodes in the grid.
type locator struct {
	*machine
	block, grid reg.Register
}

func (l *locator) node(name string) mem { return emit.Field(l.block, "Block_"+name) }

func (l *locator) table(name string) mem {
	return mem{Base: l.pointer(emit.Field(l.grid, "Grid_"+name))}
}

// columnFor returns the column of a GPU with so much free.
func (l *locator) columnFor(free vec) vec {
	column := l.load(free)
	l.skippable(func(end operand.LabelRef) {
		l.CMPB(emit.Field(l.grid, "Grid_Wide"), operand.U8(0))
		l.JNE(end)
		l.VMOVUPS(l.gather(emit.Field(l.grid, "Grid_PartColumn"), free), column)
	})
	return column
}

// rowOf returns the last row of each node's model whose floor cpu reaches.
func (l *locator) rowOf(cpu vec) vec {
	bucket := l.apply(l.VPSRLVD, l.apply(l.VPMAXSD, cpu, l.ints(0)), l.broadcast(emit.Field(l.grid, "Grid_CPUShift")))
	bucket = l.apply(l.VPMINSD, bucket, l.ints(cpuBuckets-1))
	row := l.gather(l.table("Starts"), l.add(bucket, l.node("Starts")))
	l.loop(func(end operand.LabelRef) {
		tooHigh := l.greater(l.gather(l.table("Floors"), row), cpu)
		l.jumpIfNone(tooHigh, end)
		l.VPADDD(l.minusOneIf(tooHigh), row, row)
	})
	return row
}
