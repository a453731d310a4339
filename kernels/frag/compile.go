package frag

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"
)

const (
	// maxCompiled is the longest list for which any order of summing is known to
	// stay within the tolerance: n terms err by at most (n+7)·2⁻⁵³ of their total.
	maxCompiled = 4000

	// These bound a grid's memory. A row takes 9 kB.
	maxModels = 64
	maxRows   = 4096
)

// compile returns the grid of a list, or nil if it cannot have one.
func compile(list plainList) *grid {
	if len(list) > maxCompiled || slices.ContainsFunc(list, func(e Entry) bool { return e.Pod.split() }) {
		return nil
	}
	g := &grid{demands: []int{0}}
	var mostCPU int64
	for i := range list {
		p := &list[i].Pod
		if !g.addNames(p) {
			return nil
		}
		g.weight += list[i].Freq
		g.demands = append(g.demands, p.demand())
		mostCPU = max(mostCPU, p.cpu)
	}
	slices.Sort(g.demands)
	g.demands = slices.Compact(g.demands)
	g.margin = marginFor(g.weight)
	g.cpuShift = uint8(bits.Len64(uint64(mostCPU / cpuBuckets)))

	g.sortOut(list)
	for _, k := range g.kinds {
		if !g.addRows(k) {
			return nil
		}
	}
	g.vector = sync.OnceValue(g.forVectors)
	g.multiply()
	return g
}

// addNames adds the models that p tells apart, unless that makes too many.
func (g *grid) addNames(p *Pod) bool {
	if p.count == 0 || p.models == "" {
		return true
	}
	if g.names == nil {
		g.names = []model{{}}
	}
	for _, name := range p.names {
		if !slices.Contains(g.names, name) {
			if len(g.names) > maxModels {
				return false
			}
			g.names = append(g.names, name)
		}
	}
	return true
}

// sortOut makes the kinds, each with its entries in the order of the list.
func (g *grid) sortOut(list plainList) {
	g.kinds = []*kind{&g.unnamed}
	for range g.names {
		g.kinds = append(g.kinds, &kind{index: len(g.kinds)})
	}
	for i := range list {
		p := &list[i].Pod
		t := term{cpu: p.cpu, freq: list[i].Freq, level: g.levelWithin(p.demand())}
		if p.count == 0 {
			g.cpuPods = append(g.cpuPods, t)
			continue
		}
		for j, k := range g.kinds {
			if j == 0 && len(p.names) == 0 || j > 0 && p.accepts(g.names[j-1]) {
				k.gpuPods = append(k.gpuPods, t)
			} else {
				k.barred, k.denied = append(k.barred, t.freq), k.denied+t.freq
			}
		}
	}
}

// addRows adds a kind's rows, unless that makes too many: one for too little
// CPU, and one for each request. Frequencies are only ever added, so not even
// rounding makes a reach fall from one row or level to the next.
func (g *grid) addRows(k *kind) bool {
	terms := slices.Concat(k.gpuPods, g.cpuPods)
	slices.SortStableFunc(terms, func(a, b term) int { return cmp.Compare(a.cpu, b.cpu) })
	byLevel := make([]float64, len(g.demands))
	r := g.addRow(k, nil, math.MinInt64, byLevel)
	for i, t := range terms {
		byLevel[t.level] += t.freq
		if i+1 == len(terms) || terms[i+1].cpu != t.cpu {
			r = g.addRow(k, r, t.cpu, byLevel)
		}
	}
	for bucket := int64(cpuBuckets - 1); bucket >= 0; bucket-- {
		for r.floor>>g.cpuShift > bucket {
			r = r.lower
		}
		k.starts[bucket] = r
	}
	return len(g.rows) <= maxRows
}

// addRow takes the frequencies of the pods for which the row has the CPU. Level
// 0 is that of the pods without GPUs.
func (g *grid) addRow(k *kind, lower *row, floor int64, byLevel []float64) *row {
	r := &row{kind: k, lower: lower, index: len(g.rows), floor: floor, cpuOnly: byLevel[0]}
	r.reach = make([]float64, len(byLevel))
	for level := 1; level < len(byLevel); level++ {
		r.reach[level] = r.reach[level-1] + byLevel[level]
	}
	g.rows = append(g.rows, r)
	return r
}

// multiply fills in the fragmentation of each pool in each row.
func (g *grid) multiply() {
	for idles := range g.idleLevel {
		g.idleLevel[idles] = uint16(g.levelWithin(idles * Whole))
	}
	for free := range g.partLevel {
		g.partLevel[free] = uint16(g.levelWithin(free))
	}
	unusable := make([]float64, len(g.demands))
	for _, r := range g.rows {
		for level := range unusable {
			unusable[level] = g.unusable(r, uint16(level))
		}
		for idles, level := range &g.idleLevel {
			r.idle[idles] = float64(idles*Whole) * unusable[level]
		}
		for free, level := range &g.partLevel {
			r.part[free] = float64(free) * unusable[level]
		}
	}
}

// unusable returns the frequency of the pods that cannot use a pool of a level.
func (g *grid) unusable(r *row, level uint16) float64 { return max(g.weight-r.reach[level], 0) }
