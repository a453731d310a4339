package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// fragmentations works in float64, so its integers fill only half a vector. It
// adds in the order of the portable code and fuses nothing, to give the same bits.
func fragmentations(m *machine) {
	m.begin("fragmentations", "func(dst []float64, blocks []byte, grid *byte)")
	grid := m.Load(m.Param("grid"), m.GP64())
	cells := mem{Base: m.pointer(field(grid, "Grid_Usable"))}
	weight, zero := m.vec(), m.ints(0)
	m.VBROADCASTSD(field(grid, "Grid_Weight"), weight)

	m.eachVector(m.size()/8, 8, func(block reg.Register, dst mem) {
		column, offset := m.half(), m.GP64()
		usable := func(cells mem) vec {
			m.VPADDD(field(block, "Block_Row"), column, column)
			return m.gatherWith(m.VGATHERDPD, cells.Idx(column, 8), zero)
		}
		m.VMOVUPS(field(block, "Block_Idles"), column)
		sum := usable(cells.Offset(8 * idlePool))

		m.XORQ(offset, offset)
		m.loop(func(end operand.LabelRef) {
			m.VMOVUPS(field(block, "Block_Parts").Idx(offset, 1), column)
			m.VPTEST(column, column)
			m.JZ(end)
			m.VPSRLD(operand.U8(freeShift), column, column)
			m.VADDPD(usable(cells), sum, sum)
			m.ADDQ(operand.U8(planeSize), offset)
		})

		total := m.vec()
		m.VCVTPS2PD(field(block, "Block_Total"), total)
		rest := m.apply(m.VSUBPD, m.apply(m.VMULPD, total, weight), sum)
		m.VMOVUPD(m.apply(m.VMAXPD, zero, rest), dst) // in this order, a NaN passes
	})
}

func (m *machine) half() vec {
	if m.wide {
		return m.YMM()
	}
	return m.XMM()
}
