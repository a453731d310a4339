package frag

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/schedkern/schedkern/kernels/internal/fragasm"
)

const (
	// maxCompiled is the longest list for which any order of summing is known to
	// stay within the tolerance: n terms err by at most (n+7)·2⁻⁵³ of their total.
	maxCompiled = 4000

	// These two bound a grid's memory. A row takes 9 kB, and half as much again
	// for the vector routines.
	maxKinds = 256
	maxRows  = 4096
)

// compile returns the grid of a list, or nil if it cannot have one.
func compile(list plainList) *grid {
	if len(list) > maxCompiled || slices.ContainsFunc(list, func(e Entry) bool { return e.Pod.split() }) {
		return nil
	}
	g := &grid{demands: []int{0}}
	var mostCPU int64
	for i := range list {
		g.weight += list[i].Freq
		g.demands = append(g.demands, list[i].Pod.demand())
		mostCPU = max(mostCPU, list[i].Pod.cpu)
	}
	slices.Sort(g.demands)
	g.demands = slices.Compact(g.demands)
	g.margin = marginFor(g.weight)
	g.cpuShift = uint8(bits.Len64(uint64(mostCPU / cpuBuckets)))

	kinds := g.nameKinds(list)
	if kinds > maxKinds {
		return nil
	}
	g.kinds = make([]kind, kinds)
	g.sortOut(list)
	for k := range g.kinds {
		if g.addRows(&g.kinds[k]); len(g.floors) > maxRows {
			return nil
		}
	}
	g.multiply()
	g.vector = sync.OnceValue(g.forVectors)
	return g
}

// nameKinds numbers the models that the GPU pods name, and returns how many
// kinds of model the list tells apart.
func (g *grid) nameKinds(list plainList) int {
	for i := range list {
		p := &list[i].Pod
		if p.count == 0 || p.models == "" {
			continue
		}
		if g.named == nil {
			g.named = map[model]int32{}
		}
		for _, name := range p.names {
			if _, known := g.named[name]; !known {
				g.named[name] = int32(firstNamedKind + len(g.named))
			}
		}
	}
	if g.named == nil {
		return 1
	}
	return firstNamedKind + len(g.named)
}

// sortOut hands each entry to the kinds, keeping the order of the list.
func (g *grid) sortOut(list plainList) {
	accepted := make([]bool, len(g.kinds))
	for i := range list {
		p := &list[i].Pod
		t := term{cpu: p.cpu, freq: list[i].Freq, level: g.levelWithin(p.demand())}
		if p.count == 0 {
			g.cpuPods = append(g.cpuPods, t)
			continue
		}
		g.markAccepted(accepted, p)
		for i := range g.kinds {
			if k := &g.kinds[i]; accepted[i] {
				k.gpuPods = append(k.gpuPods, t)
			} else {
				k.barred, k.denied = append(k.barred, t.freq), k.denied+t.freq
			}
		}
	}
}

// markAccepted sets, for each kind of model, whether p accepts it.
func (g *grid) markAccepted(accepted []bool, p *Pod) {
	for kind := range accepted {
		accepted[kind] = len(p.names) == 0
	}
	accepted[kindNone] = p.models == ""
	for _, name := range p.names {
		accepted[g.named[name]] = true
	}
}

// addRows adds a kind's rows: one for too little CPU, and one for each request.
// Frequencies are only ever added, so not even rounding makes a reach fall from
// one row or level to the next.
func (g *grid) addRows(k *kind) {
	terms := slices.Concat(k.gpuPods, g.cpuPods)
	slices.SortStableFunc(terms, func(a, b term) int { return cmp.Compare(a.cpu, b.cpu) })
	row, byLevel := len(g.floors), make([]float64, len(g.demands))
	g.addRow(math.MinInt64, byLevel)
	for i, t := range terms {
		byLevel[t.level] += t.freq
		if i+1 == len(terms) || terms[i+1].cpu != t.cpu {
			g.addRow(t.cpu, byLevel)
		}
	}
	k.lastRow = len(g.floors) - 1
	var starts [cpuBuckets]int32
	for bucket := range int64(cpuBuckets) {
		for row < k.lastRow && g.floors[row+1]>>g.cpuShift <= bucket {
			row++
		}
		starts[bucket] = int32(row)
	}
	g.starts = append(g.starts, starts)
}

// addRow takes the frequencies of the pods for which the row has the CPU. Level
// 0 is that of the pods without GPUs.
func (g *grid) addRow(floor int64, byLevel []float64) {
	reach := make([]float64, len(byLevel))
	for level := 1; level < len(reach); level++ {
		reach[level] = reach[level-1] + byLevel[level]
	}
	g.floors = append(g.floors, floor)
	g.shares = append(g.shares, rowShares{cpuOnly: byLevel[0], reach: reach})
}

// multiply fills the rows with each pool's size times its reach.
func (g *grid) multiply() {
	var sizes fragasm.Row
	var levels [len(sizes)]int
	for column := range sizes {
		size := column
		if column >= idlePool {
			size = (column - idlePool) * Whole
		}
		sizes[column], levels[column] = float64(size), g.levelWithin(size)
	}
	g.usable = make([]fragasm.Row, len(g.floors))
	for r := range g.usable {
		row, reach := &g.usable[r], g.shares[r].reach
		for column := range row {
			row[column] = sizes[column] * reach[levels[column]]
		}
	}
}
