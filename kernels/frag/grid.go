package frag

import (
	"slices"

	"github.com/schedkern/schedkern/kernels/internal/fragasm"
)

// A grid is a typical list compiled into tables.
//
// Call a pool either one partly used GPU or all the idle GPUs of a node
// together. A pod for which the node has the CPU can use all of a pool that is
// at least as large as its demand, and nothing of a smaller one. So the GPU that
// a typical pod can use is, on average,
//
//	usable = Σ over the pools of size · reach(model, CPU, size)
//
// where reach is the frequency of the pods that accept the model and ask for no
// more than that CPU and that size. The fragmentation is the rest. The grid has
// those products ready, in a row for each kind of model and each CPU request.
type grid struct {
	weight float64 // of all entries
	margin int64   // bounds the error of an estimated gain, in ticks

	// By row. The rows of one kind are together, by ascending floor.
	usable []fragasm.Row
	floors []int64 // the least CPU; a kind's first row has math.MinInt64
	shares []rowShares

	// starts holds, for each kind and each of cpuBuckets equal ranges of CPU, the
	// last row whose floor is not above that range.
	starts   [][cpuBuckets]int32
	cpuShift uint8

	kinds   []kind
	named   map[model]int32 // into kinds; nil if every GPU pod accepts every node
	demands []int           // by level: each distinct demand of the list, ascending from 0
	cpuPods []term

	vector func() *fragasm.Grid // built when a cluster first needs it
}

const cpuBuckets = fragasm.CPUBuckets

// idlePool is the column of a node without idle GPUs. Columns below it are for a
// partly used GPU, by its free thousandths.
const idlePool = fragasm.IdlePool

// rowShares are the frequencies of the pods for which a row has the CPU.
type rowShares struct {
	cpuOnly float64
	reach   []float64 // by level
}

// A kind is the list as the nodes of one model see it.
type kind struct {
	lastRow int
	gpuPods []term    // that accept it
	barred  []float64 // the frequencies of those that do not
	denied  float64   // their sum
}

// The kinds of model that a list does not name. Those that it names follow.
const (
	kindNone = iota
	kindOther
	firstNamedKind
)

// A site is where a node is found in a grid.
type site struct{ kind, row int32 }

func (g *grid) locate(n *Node) site {
	kind := g.kindOf(n)
	return site{kind, g.rowOf(kind, n.cpu)}
}

func (g *grid) kindOf(n *Node) int32 {
	if g.named == nil || n.model == (model{}) {
		return kindNone
	}
	return max(g.named[n.model], kindOther)
}

// rowOf returns the last row of a kind whose floor cpu reaches. Few buckets hold
// a floor, so the loop seldom runs, except for a negative cpu.
func (g *grid) rowOf(kind int32, cpu int64) int32 {
	row := g.starts[kind][min(uint64(cpu)>>(g.cpuShift&63), cpuBuckets-1)]
	for g.floors[row] > cpu {
		row--
	}
	return row
}

func sumUsable(row *fragasm.Row, n *Node) float64 {
	sum := row[idlePool+int(n.idles)]
	for _, p := range n.used() {
		sum += row[p.free()]
	}
	return sum
}

// wasted returns the fragmentation of a node, given what is usable of it.
func (g *grid) wasted(n *Node, usable float64) float64 {
	return atLeastZero(float64(g.weight*float64(n.total)) - usable)
}

func (g *grid) ratios(n *Node, at site) Ratios {
	kind := &g.kinds[at.kind]
	cpuFits, anyCPU := &g.shares[at.row], &g.shares[kind.lastRow]
	gpusFit, anyGPUs := g.levelWithin(n.largestPool()), len(g.demands)-1
	lackGPU := cpuFits.reach[anyGPUs] - cpuFits.reach[gpusFit]
	return Ratios{
		LackBoth:         atLeastZero(anyCPU.reach[anyGPUs] - anyCPU.reach[gpusFit] - lackGPU),
		LackGPU:          lackGPU,
		Satisfied:        cpuFits.reach[gpusFit],
		LackCPU:          anyCPU.reach[gpusFit] - cpuFits.reach[gpusFit],
		CPUOnlySatisfied: cpuFits.cpuOnly,
		CPUOnlyLackCPU:   anyCPU.cpuOnly - cpuFits.cpuOnly,
		NoAccess:         kind.denied,
	}
}

// levelWithin returns the level of the largest demand that a pool can meet.
func (g *grid) levelWithin(size int) int {
	above, _ := slices.BinarySearch(g.demands, size+1)
	return above - 1
}

func (g *grid) amounts(n *Node, at site) Amounts {
	r := g.ratios(n, at)
	a := r.Scaled(n.Total())
	usable := sumUsable(&g.usable[at.row], n)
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
