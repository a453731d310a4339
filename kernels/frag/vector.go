package frag

import (
	"math"

	"github.com/schedkern/schedkern/kernels/frag/internal/fragasm"
)

// maxWideRows is the most rows for which the vector routines get a column for
// every size of part. That spares them a gather for each part, but a gather waits
// for every cache miss, so a larger grid gets a column for each level instead.
const maxWideRows = 64

// forVectors lays the grid out for the vector routines.
func (g *grid) forVectors(list plainList) *fragasm.Grid {
	v := &fragasm.Grid{CPUShift: int32(g.cpuShift), Stairs: &vectorStairs, List: g.listForVectors(list), Wide: len(g.rows) <= maxWideRows}
	v.Margin, v.Rounding = float32(g.margin), float32(0x1p-24*g.weight) // no term is above the weight times the free GPU
	levels := append([]uint16{}, g.idleLevel[:]...)                     // by column
	for free, level := range g.partLevel[:Whole] {
		if v.Wide || free == 0 || level != g.partLevel[free-1] {
			levels = append(levels, level)
		}
		v.PartColumn[free] = int32(len(levels) - 1 - fragasm.IdleColumns)
	}
	v.Columns = int32(len(levels))
	v.Unusable = make([]float64, 0, len(g.rows)*len(levels))
	v.Unusable32 = make([]float32, 0, cap(v.Unusable))
	for _, r := range g.rows {
		v.Floors = append(v.Floors, narrow(r.floor))
		for _, level := range levels {
			unusable := r.unusable(level)
			v.Unusable, v.Unusable32 = append(v.Unusable, unusable), append(v.Unusable32, float32(unusable))
		}
	}
	v.Starts = make([][cpuBuckets]int32, len(g.kinds))
	for i, k := range g.kinds {
		for bucket, r := range &k.starts {
			v.Starts[i][bucket] = r.index
		}
	}
	return v
}

// narrow keeps the order between CPU amounts, unless both are beyond 32 bits.
func narrow(cpu int64) int32 { return int32(min(max(cpu, math.MinInt32), math.MaxInt32)) }

var vectorStairs = func() (v fragasm.Stairs) {
	const (
		width = bucketWidth << fragasm.TickBits
		early = 4 // ticks; more than a gain loses on its way to ticks
	)
	for score, step := range steps {
		v.Steps[score] = float32(step)
	}
	for i, score := range buckets {
		toNext := (steps[score+1] - float64((i-zeroBucket)*bucketWidth)) * (1 << fragasm.TickBits)
		v.Offsets[i] = int32((int(score)-i+1)*width) - int32(min(max(toNext-early, 0), width))
	}
	return v
}()
