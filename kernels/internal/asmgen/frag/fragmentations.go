package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

// fragmentations works in float64, so its integers fill only half a vector. It
// adds in the order of the portable code and fuses nothing, to give the same bits.
func fragmentations(m *machine) {
	m.begin("fragmentations", "func(dst []float64, blocks []byte, grid *byte)")
	grid := m.Load(m.Param("grid"), m.GP64())
	unusable := mem{Base: m.pointer(emit.Field(grid, "Grid_Unusable"))}
	zero, thousand, columnMask := m.ints(0), m.half(), m.half()
	m.VPBROADCASTD(m.constant(1<<tagShift-1), columnMask)
	m.VPBROADCASTD(m.constant(1000), thousand)

	m.eachAnswer(m.size()/8, func(block reg.Register) vec {
		// wasted returns size·table[row+column], and overwrites column.
		wasted := func(size, column vec, table mem) vec {
			wide := m.vec()
			m.VCVTDQ2PD(size, wide)
			m.VPADDD(emit.Field(block, "Block_Row"), column, column)
			return m.apply(m.VMULPD, wide, m.gatherWith(m.VGATHERDPD, table.Idx(column, 8), zero))
		}
		size, column, offset := m.half(), m.half(), m.GP64()
		m.VPMULLD(emit.Field(block, "Block_Idles"), thousand, size)
		m.VMOVUPS(emit.Field(block, "Block_Idles"), column)
		sum := wasted(size, column, unusable)

		m.XORQ(offset, offset)
		m.loop(func(end operand.LabelRef) {
			m.VMOVUPS(emit.Field(block, "Block_Parts").Idx(offset, 1), column)
			m.VPTEST(column, column)
			m.JZ(end)
			m.VPSRLD(operand.U8(freeShift), column, size)
			m.VPAND(columnMask, column, column)
			m.VADDPD(wasted(size, column, unusable.Offset(8*idleColumns)), sum, sum)
			m.ADDQ(operand.U8(planeSize), offset)
		})
		return sum
	})
}

func (m *machine) half() vec {
	if m.wide {
		return m.YMM()
	}
	return m.XMM()
}
