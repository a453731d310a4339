package frag

import (
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/fragasm"
)

// A grid is a typical list as cumulative frequencies.
//
// Call a pool either one partly used GPU or all the idle GPUs of a node
// together. A pod for which the node has the CPU can use all of a pool that is
// at least as large as its demand, and nothing of a smaller one. So the GPU that
// a typical pod can use is, on average,
//
//	usable = Σ over the pools of size · reach(model, CPU, size)
//
// where reach is the frequency of the pods that accept the model and ask for no
// more than that CPU and that size. The fragmentation is the rest. Reach changes
// only at the list's own requests, so it has a row for each kind of model and
// rank of CPU, and a column, or level, for each demand.
type grid struct {
	weight float64 // of all entries
	margin int64   // bounds the error of an estimated gain, in ticks

	kinds  map[model]int // the models that the list names; nil if it excludes none
	floors []int64       // by rank: the least CPU, ascending from -1

	partLevel [1 << (16 - indexBits)]int32 // by free thousandths
	idleLevel [kernels.MaxGPUs + 1]int32   // by number of idle GPUs
	levels    int

	reach   []float64 // by kind, rank and level
	cpuOnly []float64 // by rank: the frequency of the CPU-only pods that fit
	barred  []float64 // by kind: the frequency of the GPU pods that do not accept it

	vector fragasm.Grid
}

// The kinds of model that a list does not name. Those that it names follow.
const (
	kindNone = iota
	kindOther
	firstNamedKind
)

// A site is where a node is found in a grid.
type site struct{ kind, rank int32 }

func (g *grid) locate(n *Node) site {
	at := site{rank: g.rank(n.cpu)}
	if g.kinds != nil && n.model != (model{}) {
		at.kind = int32(max(g.kinds[n.model], kindOther))
	}
	return at
}

// rank returns the index of the last floor that cpu reaches. The search has no
// branch to mispredict.
func (g *grid) rank(cpu int64) int32 {
	cpu = max(cpu, -1) // keeps the differences from overflowing
	floors, rank := g.floors, 0
	for n := len(floors); n > 1; {
		half := n >> 1
		rank += half &^ int((cpu-floors[rank+half])>>63)
		n -= half
	}
	return int32(rank)
}

func (g *grid) offset(at site) int { return (int(at.kind)*len(g.floors) + int(at.rank)) * g.levels }

// row returns the reach of a site by level, and the rows after it.
func (g *grid) row(at site) []float64 { return g.reach[g.offset(at):] }

// usablePart returns what typical pods can use of a partly used GPU.
func (g *grid) usablePart(row []float64, free int) float64 {
	return float64(float64(free) * row[g.partLevel[free]])
}

// usableIdle returns what typical pods can use of so many idle GPUs.
func (g *grid) usableIdle(row []float64, idles int) float64 {
	return float64(float64(idles*Whole) * row[g.idleLevel[idles]])
}

func (g *grid) usable(row []float64, n *Node) float64 {
	sum := g.usableIdle(row, int(n.idles))
	for _, p := range n.used() {
		sum += g.usablePart(row, p.free())
	}
	return sum
}

func (g *grid) fragmentation(n *Node, at site) float64 {
	return atLeastZero(float64(g.weight*float64(n.total)) - g.usable(g.row(at), n))
}

func (g *grid) ratios(n *Node, at site) Ratios {
	// A pod's GPUs fit if its demand is within the largest pool.
	largest := g.idleLevel[n.idles]
	if n.idles == 0 {
		largest = g.partLevel[n.parts[0].free()]
	}
	topRank, topLevel := len(g.floors)-1, g.levels-1
	cpuFits, anyCPU := g.row(at), g.row(site{at.kind, int32(topRank)})
	lackGPU := cpuFits[topLevel] - cpuFits[largest]
	return Ratios{
		LackBoth:         atLeastZero(anyCPU[topLevel] - anyCPU[largest] - lackGPU),
		LackGPU:          lackGPU,
		Satisfied:        cpuFits[largest],
		LackCPU:          anyCPU[largest] - cpuFits[largest],
		CPUOnlySatisfied: g.cpuOnly[at.rank],
		CPUOnlyLackCPU:   g.cpuOnly[topRank] - g.cpuOnly[at.rank],
		NoAccess:         g.barred[at.kind],
	}
}

func (g *grid) amounts(n *Node, at site) Amounts {
	r := g.ratios(n, at)
	a := r.Scaled(n.Total())
	usable := g.usable(g.row(at), n)
	a[LackGPU] += atLeastZero(a[Satisfied] - usable)
	a[Satisfied] = usable
	return a
}

// atLeastZero undoes the rounding that takes a difference of equal sums below
// zero. It is cheaper than the built-in max, which must care for NaN.
func atLeastZero(x float64) float64 {
	if x < 0 {
		return 0
	}
	return x
}
