package frag

import (
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// scoreExactly scores a pod that n admits by the definition itself.
func (t *Table) scoreExactly(n *Node, p *Pod) Placement {
	if p.count == 0 && t.grid != nil {
		before, after := t.grid.plainFragmentations(n, n.cpu-p.cpu)
		return placed(scoreOf(before-after), noGPU)
	}
	var before float64
	measured := false
	on := func(gpu int) int32 {
		after := *n
		after.take(p, gpu)
		if t.grid != nil && t.grid.sameTerms(n, &after) {
			return placed(neutralScore, tag(gpu)).code
		}
		if !measured {
			before, measured = t.plainFragmentation(n), true
		}
		return placed(scoreOf(before-t.plainFragmentation(&after)), tag(gpu)).code
	}
	if p.count == 0 {
		return Placement{on(-1)}
	}
	var best int32
	if n.idles > 0 {
		best = on(n.firstIdle())
	}
	for _, part := range n.used() {
		if part.free() >= p.milli {
			best = max(best, on(part.gpu()))
		}
	}
	return Placement{best}
}

func (t *Table) plainFragmentation(n *Node) float64 {
	a := t.plainAmounts(n)
	return a.Fragmentation()
}

func (t *Table) plainAmounts(n *Node) Amounts {
	if t.grid == nil {
		return t.list.amounts(n)
	}
	return t.grid.plainAmounts(n)
}

// A term is an entry of a compiled list.
type term struct {
	cpu   int64
	freq  float64
	level int
}

// maxLevels counts the distinct demands: none, up to one GPU, and several.
const maxLevels = 1 + Whole + kernels.MaxGPUs

// plainAmounts has the bits of [plainList.amounts], many times sooner. The plain
// order holds only within a class, so the classes that the node's model decides are
// summed apart, and the GPUs are looked at once for each demand and not for each entry.
func (g *grid) plainAmounts(n *Node) (a Amounts) {
	var buf [maxLevels + 1]uint16
	wasted := g.wasted(buf[:], n)
	k, cpu, total := g.kindOf(n.key, n.model), n.cpu, float64(n.total)
	var lackBoth, lackGPU, satisfied, lackCPU, cpuOnly, cpuOnlyLack float64
	for _, t := range k.gpuPods {
		switch w := float64(wasted[t.level]); {
		case t.cpu <= cpu:
			lackGPU, satisfied = lackGPU+float64(t.freq*w), satisfied+float64(t.freq*(total-w))
		default:
			all := float64(t.freq * total)
			lackBoth, lackCPU = lackBoth+keepIf(w >= total, all), lackCPU+keepIf(w < total, all)
		}
	}
	for _, t := range g.cpuPods {
		if t.cpu <= cpu {
			cpuOnly += float64(t.freq * total)
		} else {
			cpuOnlyLack += float64(t.freq * total)
		}
	}
	return Amounts{lackBoth, lackGPU, satisfied, lackCPU, cpuOnly, cpuOnlyLack, k.noAccess(total)}
}

func (k *kind) noAccess(total float64) (sum float64) {
	for _, freq := range k.barred {
		sum += float64(freq * total)
	}
	return sum
}

// plainFragmentations is the fragmentation of plainAmounts, for n and for n with only
// less CPU, in one pass. It is what most undecided scores need.
func (g *grid) plainFragmentations(n *Node, less int64) (before, after float64) {
	buf := make([]uint16, 128) // clearing the longest would take a tenth of the time
	if len(g.demands) >= len(buf) {
		buf = make([]uint16, maxLevels+1)
	}
	wasted := g.wasted(buf, n)
	k, cpu, total := g.kindOf(n.key, n.model), n.cpu, float64(n.total)

	var a, b Amounts
	var lackGPU, lackGPUAfter float64 // most terms go here, so these stay in registers
	for _, t := range k.gpuPods {
		w := wasted[t.level]
		x := float64(t.freq * float64(w))
		if t.cpu <= less {
			lackGPU, lackGPUAfter = lackGPU+x, lackGPUAfter+x
			continue
		}
		class, all := LackCPU*Class(oneIf(int32(w) < n.total)), float64(t.freq*total) // or LackBoth
		b[class] += all
		a[class] += keepIf(t.cpu > cpu, all)
		lackGPU += keepIf(t.cpu <= cpu, x)
	}
	a[LackGPU], b[LackGPU] = lackGPU, lackGPUAfter
	var fit, lack, fitAfter, lackAfter float64
	for _, t := range g.cpuPods {
		all := float64(t.freq * total)
		lacks, lacksAfter := keepIf(t.cpu > cpu, all), keepIf(t.cpu > less, all)
		fit, lack, fitAfter, lackAfter = fit+(all-lacks), lack+lacks, fitAfter+(all-lacksAfter), lackAfter+lacksAfter
	}
	a[CPUOnlySatisfied], a[CPUOnlyLackCPU], b[CPUOnlySatisfied], b[CPUOnlyLackCPU] = fit, lack, fitAfter, lackAfter
	noAccess := k.noAccess(total)
	a[NoAccess], b[NoAccess] = noAccess, noAccess
	return a.Fragmentation(), b.Fragmentation()
}

// keepIf returns x or 0, without a branch.
func keepIf(b bool, x float64) float64 {
	return math.Float64frombits(math.Float64bits(x) & -uint64(oneIf(b)))
}

// oneIf compiles to no branch, which would be mispredicted.
func oneIf(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// wasted returns, for each level, the thousandths in the pools that are too small
// for it. Buf must be all 0, and longer than the levels.
func (g *grid) wasted(buf []uint16, n *Node) []uint16 {
	buf[g.idleLevel[n.idles]+1] = uint16(n.idles) * Whole
	for _, p := range n.used() {
		buf[g.partLevel[p.free()]+1] += uint16(p.free())
	}
	wasted, sum := buf[:len(g.demands)], uint16(0)
	for level, pools := range wasted {
		sum += pools
		wasted[level] = sum
	}
	return wasted
}

// sameTerms reports true only if the plain order sums the same terms for a node
// before and after a placement. That is common while every typical pod asks for
// GPUs, and fits.
func (g *grid) sameTerms(before, after *Node) bool {
	k := g.kindOf(before.key, before.model)
	if len(g.cpuPods) > 0 || len(k.barred) > 0 || after.cpu < k.starts[cpuBuckets-1].floor {
		return false
	}
	var a, b [maxLevels + 1]uint16
	return slices.Equal(g.wasted(a[:], before), g.wasted(b[:], after))
}
