package frag

import (
	"math"

	"github.com/schedkern/schedkern/kernels"
)

// scoreExactly scores a pod that n admits by the definition itself. Memo, unless
// nil, keeps n's fragmentation from one call to the next, and starts as NaN.
func (t *Table) scoreExactly(n *Node, p *Pod, memo *float64) Placement {
	if memo == nil {
		unknown := math.NaN()
		memo = &unknown
	}
	if math.IsNaN(*memo) {
		*memo = t.plainFragmentation(n)
	}
	on := func(gpu int) int32 {
		after := *n
		after.take(p, gpu)
		return placed(sigmoid(*memo-t.plainFragmentation(&after)), tag(gpu)).code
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
	if t.grid == nil {
		return t.list.fragmentation(n)
	}
	return t.grid.plainFragmentation(n)
}

// A term is an entry of a compiled list.
type term struct {
	cpu   int64
	freq  float64
	level int
}

// maxLevels counts the distinct demands: none, up to one GPU, and several.
const maxLevels = 1 + Whole + kernels.MaxGPUs

// plainFragmentation has the bits of [plainList.fragmentation], several times
// sooner. The plain order holds only within a class, so the classes that the
// node's model decides are summed apart, and the GPUs are looked at once for
// each demand and not for each entry.
func (g *grid) plainFragmentation(n *Node) float64 {
	var wasted [maxLevels]uint16 // by level, for a pod that has its CPU
	gpusFit := g.fillWasted(wasted[:len(g.demands)], n)
	k, total := g.kindOf(n), float64(n.total)

	var lackBoth, lackGPU, lackCPU float64
	for _, t := range k.gpuPods {
		switch {
		case t.cpu <= n.cpu:
			lackGPU += float64(t.freq * float64(wasted[t.level]))
		case t.level <= gpusFit:
			lackCPU += float64(t.freq * total)
		default:
			lackBoth += float64(t.freq * total)
		}
	}
	a := Amounts{LackBoth: lackBoth, LackGPU: lackGPU, LackCPU: lackCPU}
	for _, t := range g.cpuPods {
		if t.cpu <= n.cpu {
			a[CPUOnlySatisfied] += float64(t.freq * total)
		} else {
			a[CPUOnlyLackCPU] += float64(t.freq * total)
		}
	}
	noAccess := 0.0
	for _, freq := range k.barred {
		noAccess += float64(freq * total)
	}
	a[NoAccess] = noAccess
	return a.Fragmentation()
}

// fillWasted sets, for each level, the thousandths in the pools that are too
// small for it. It returns the last level that some pool is large enough for.
func (g *grid) fillWasted(wasted []uint16, n *Node) (gpusFit int) {
	level, small := 0, 0
	meet := func(pool int) {
		for ; level < len(wasted) && g.demands[level] <= pool; level++ {
			wasted[level] = uint16(small)
		}
		small += pool
	}
	for i := int(n.partial) - 1; i >= 0; i-- {
		meet(n.parts[i].free())
	}
	meet(int(n.idles) * Whole)
	for above := level; above < len(wasted); above++ {
		wasted[above] = uint16(small)
	}
	return level - 1
}
