package frag

import (
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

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
func (g *grid) plainAmounts(n *Node) Amounts {
	var buf [maxLevels + 1]uint16
	wasted := g.wasted(buf[:], n)
	k, cpu, total := g.kindOf(n.key, n.model), n.cpu, float64(n.total)
	var lackBoth, lackGPU, satisfied, lackCPU, cpuOnly, cpuOnlyLack float64
	for _, t := range k.gpuPods {
		w := float64(wasted[t.level])
		if t.cpu <= cpu {
			lackGPU, satisfied = lackGPU+float64(t.freq*w), satisfied+float64(t.freq*(total-w))
			continue
		}
		all := float64(t.freq * total)
		lackBoth, lackCPU = lackBoth+keepIf(w == total, all), lackCPU+keepIf(w < total, all)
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
	buf := make([]uint16, 128) // enough for most lists, and quick to clear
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
