package frag

import (
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag/internal/fragasm"
)

// A grid is a typical list compiled into tables.
//
// Call a pool either one partly used GPU or all the idle GPUs of a node
// together. A pod for which the node has the CPU can use all of a pool that is
// at least as large as its demand, and nothing of a smaller one. So
//
//	fragmentation = Σ over the pools of size · (weight - reach(model, CPU, size))
//
// where reach is the frequency of the pods that accept the model and ask for no
// more than that CPU and that size. The grid has those products ready, in a row
// for each kind of model and each CPU request.
type grid struct {
	weight   float64 // of all entries
	margin   float64 // bounds the error of an estimated gain
	cpuShift uint8   // from CPU to its bucket

	names []model // that the list tells apart; the empty name is one, if there are any
	kinds []*kind // unnamed, and then one for each name

	demands []int  // by level: each distinct demand of the list, ascending from 0
	cpuPods []term // the entries that ask for no GPU
	rows    []*row // of all kinds

	idleLevel [kernels.MaxGPUs + 1]uint16 // by the number of idle GPUs
	partLevel [Whole]uint16               // by free thousandths

	vector  func() *fragasm.Grid // built when a cluster first needs it
	unnamed kind                 // of the models that the list does not name; often the only one
}

const cpuBuckets = fragasm.CPUBuckets

// A kind is the list as the nodes of one model see it.
type kind struct {
	// starts holds, for equal ranges of CPU, the last row whose floor is not above
	// the range. The last range has no end.
	starts [cpuBuckets]*row

	index   int
	gpuPods []term    // the entries that accept the model
	barred  []float64 // the frequencies of those that do not
	denied  float64   // their sum
}

// A row is a kind as the nodes with some range of CPU see it.
type row struct {
	kind    *kind
	lower   *row
	index   int
	cpuOnly float64   // the frequency of the pods without GPUs that fit
	reach   []float64 // by level
	floor   int64     // the least CPU; math.MinInt64 if there is no lower row

	// The fragmentation of a pool.
	idle [kernels.MaxGPUs + 1]float64 // by the number of idle GPUs
	part [1 << (16 - tagBits)]float64 // by the free thousandths of a partly used GPU
}

// kindOf compares every name without a branch, which would be mispredicted.
func (g *grid) kindOf(n *Node) *kind {
	if len(g.names) == 0 {
		return &g.unnamed
	}
	index := 0
	for i, name := range g.names {
		match := 0
		if name == n.model {
			match = 1
		}
		index += match * (i + 1)
	}
	return g.kinds[index]
}

// rowOf returns the last row whose floor cpu reaches. Few buckets hold a floor,
// so the loop seldom runs, except for a negative cpu.
func (g *grid) rowOf(k *kind, cpu int64) *row {
	r := k.starts[min(uint64(cpu)>>(g.cpuShift&63), cpuBuckets-1)]
	for r.floor > cpu {
		r = r.lower
	}
	return r
}

// fragmentation takes four parts at a time, since the unused ones add nothing.
func (r *row) fragmentation(n *Node) float64 {
	sum, i := r.idle[n.idles], uint8(0)
	for {
		p := (*[4]part)(n.parts[i&60:])
		sum = sum + r.part[p[0]>>tagBits] + r.part[p[1]>>tagBits] + r.part[p[2]>>tagBits] + r.part[p[3]>>tagBits]
		if i += 4; i >= n.partial {
			return sum
		}
	}
}

func (g *grid) ratios(n *Node, cpuFits *row) Ratios {
	anyCPU := cpuFits.kind.starts[cpuBuckets-1]
	gpusFit, anyGPUs := g.levelWithin(n.largestPool()), len(g.demands)-1
	lackGPU := cpuFits.reach[anyGPUs] - cpuFits.reach[gpusFit]
	return Ratios{
		LackBoth:         max(anyCPU.reach[anyGPUs]-anyCPU.reach[gpusFit]-lackGPU, 0),
		LackGPU:          lackGPU,
		Satisfied:        cpuFits.reach[gpusFit],
		LackCPU:          anyCPU.reach[gpusFit] - cpuFits.reach[gpusFit],
		CPUOnlySatisfied: cpuFits.cpuOnly,
		CPUOnlyLackCPU:   anyCPU.cpuOnly - cpuFits.cpuOnly,
		NoAccess:         cpuFits.kind.denied,
	}
}

// levelWithin returns the level of the largest demand that a pool can meet.
func (g *grid) levelWithin(size int) int {
	above, _ := slices.BinarySearch(g.demands, size+1)
	return above - 1
}

func (g *grid) amounts(n *Node, r *row) Amounts {
	usable := float64(float64(int(n.idles)*Whole) * r.reach[g.idleLevel[n.idles]])
	for _, p := range n.used() {
		usable += float64(float64(p.free()) * r.reach[g.partLevel[p.free()]])
	}
	ratios := g.ratios(n, r)
	a := ratios.Scaled(n.Total())
	a[LackGPU] += max(a[Satisfied]-usable, 0)
	a[Satisfied] = usable
	return a
}
