package frag

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/schedkern/schedkern/kernels/frag/internal/fragasm"
)

const (
	// A grid measures if the list is one for which any order of summing is known to
	// stay within the tolerance: n terms err by at most (n+7)·2⁻⁵³ of their total.
	// A list with more rows is measured in the plain order, whose bits stored results hold.
	maxMeasured     = 4000
	maxMeasuredRows = 4096

	// maxWeight keeps gains within ±2²⁸, so that a candidate holds them and a Balance sums exactly.
	maxWeight = 4096

	// These bound a grid's memory. A row has a cell of 8 bytes for each level.
	maxCompiled = 1 << 15
	maxModels   = 64
	maxRows     = 1 << 16
	maxCells    = maxMeasuredRows * maxLevels

	// The cells of partly used GPUs take up to 8 kB a row, which pays only while a cache holds them.
	maxMultipliedRows = 1024
)

// compile returns the grid of a list, or nil if it cannot have one.
func compile(list plainList) *grid {
	if len(list) > maxCompiled || slices.ContainsFunc(list, func(e Entry) bool { return e.Pod.split() }) {
		return nil
	}
	g := &grid{demands: []int{0}}
	g.kinds = []*kind{&g.unnamed}
	var mostCPU int64
	for i := range list {
		p := &list[i].Pod
		if !g.addKinds(p) {
			return nil
		}
		g.weight += list[i].Freq
		g.demands = append(g.demands, p.demand())
		mostCPU = max(mostCPU, p.cpu)
	}
	if g.weight > maxWeight || !g.fillSlots() {
		return nil
	}
	slices.Sort(g.demands)
	g.demands = slices.Compact(g.demands)
	g.margin = marginFor(g.weight, len(list))
	g.candidateMargin = candidateOf(g.margin, 0)
	g.cpuShift = uint8(bits.Len64(uint64(mostCPU / cpuBuckets)))

	g.sortOut(list)
	for _, k := range g.kinds {
		if !g.addRows(k) {
			return nil
		}
	}
	g.vector = sync.OnceValue(func() *fragasm.Grid { return g.forVectors(list) })
	g.measures = len(list) <= maxMeasured && len(g.rows) <= maxMeasuredRows
	g.findLevels()
	g.multiply()
	return g
}

// addKinds adds the models that p tells apart, unless that makes too many.
func (g *grid) addKinds(p *Pod) bool {
	if p.count == 0 || p.models == "" {
		return true
	}
	g.addKind("")
	for name := range p.modelNames() {
		if g.addKind(name); len(g.kinds) > 2+maxModels {
			return false
		}
	}
	return true
}

func (g *grid) addKind(model string) {
	if !slices.ContainsFunc(g.kinds[1:], func(k *kind) bool { return k.model == model }) {
		g.kinds = append(g.kinds, &kind{key: keyOf(model), model: model, index: len(g.kinds)})
	}
}

// fillSlots searches for a perfect hash of the names. With the most names, one
// multiplier in eight serves, so it fails only if two have the same key.
func (g *grid) fillSlots() bool {
	random := rand.NewPCG(1, 2)
search:
	for range 1000 {
		g.spread = random.Uint64() | 1
		for i := range g.slots {
			g.slots[i] = &g.unnamed
		}
		for _, k := range g.kinds[1:] {
			slot := &g.slots[g.slotOf(k.key)]
			if *slot != &g.unnamed {
				continue search
			}
			*slot = k
		}
		return true
	}
	return false
}

// sortOut gives each kind its entries, in the order of the list.
func (g *grid) sortOut(list plainList) {
	for i := range list {
		p := &list[i].Pod
		t := term{cpu: p.cpu, freq: list[i].Freq, level: g.levelWithin(p.demand())}
		if p.count == 0 {
			g.cpuPods = append(g.cpuPods, t)
			continue
		}
		for _, k := range g.kinds {
			if k.acceptedBy(p) {
				k.gpuPods = append(k.gpuPods, t)
			} else {
				k.barred, k.denied = append(k.barred, t.freq), k.denied+t.freq
			}
		}
	}
}

func (k *kind) acceptedBy(p *Pod) bool {
	if k.index == 0 { // some model that p does not name
		return p.names == 0
	}
	return p.models == "" || p.accepts(k.key, k.model)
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
			if len(g.rows) >= min(maxRows, maxCells/len(byLevel)) {
				return false
			}
			r = g.addRow(k, r, t.cpu, byLevel)
		}
	}
	for bucket := int64(cpuBuckets - 1); bucket >= 0; bucket-- {
		for r.floor>>g.cpuShift > bucket {
			r = r.lower
		}
		k.starts[bucket] = r
	}
	return true
}

// addRow takes the frequencies of the pods for which the row has the CPU. Level
// 0 is that of the pods without GPUs.
func (g *grid) addRow(k *kind, lower *row, floor int64, byLevel []float64) *row {
	r := &row{grid: g, kind: k, lower: lower, index: int32(len(g.rows)), floor: floor, cpuOnly: byLevel[0]}
	r.reach = make([]float64, len(byLevel))
	for level := 1; level < len(byLevel); level++ {
		r.reach[level] = r.reach[level-1] + byLevel[level]
	}
	g.rows = append(g.rows, r)
	return r
}

func (g *grid) findLevels() {
	for idles := range g.idleLevel {
		g.idleLevel[idles] = uint16(g.levelWithin(idles * Whole))
	}
	for free := range Whole {
		g.partLevel[free] = uint16(g.levelWithin(free))
	}
}

// multiply fills in the fragmentation of each pool in each row.
func (g *grid) multiply() {
	partLevels := g.partLevel[Whole-1] + 1
	for _, r := range g.rows {
		for idles, level := range &g.idleLevel {
			r.idle[idles] = float64(idles*Whole) * r.unusable(level)
		}
		if !g.measures || len(g.rows) > maxMultipliedRows {
			continue
		}
		if r.lower != nil && slices.Equal(r.lower.reach[:partLevels], r.reach[:partLevels]) {
			r.part = r.lower.part
			continue
		}
		part := new(partCells)
		for free := range Whole {
			part[free] = r.ofPart(free)
		}
		r.part = part
	}
}
