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
// more than that CPU and that size. The grid has a row for each kind of model and
// each CPU request. A row holds the reach by level, where sizes that meet the same
// demands have one level, and the products too unless the grid is large.
type grid struct {
	weight          float64   // of all entries
	margin          float64   // bounds the error of an estimated gain
	candidateMargin candidate // the same
	measures        bool      // whether its sums may stand for the plain order's; if not, it only estimates scores
	cpuShift        uint8     // from CPU to its bucket

	kinds  []*kind // unnamed, and then one for each name that the list tells apart, "" included
	spread uint64  // multiplies the keys of those names into different slots
	slots  [1 << slotBits]*kind

	demands []int  // by level: each distinct demand of the list, ascending from 0
	cpuPods []term // the entries that ask for no GPU
	rows    []*row // of all kinds

	idleLevel [kernels.MaxGPUs + 1]uint16 // by the number of idle GPUs
	partLevel [1 << (16 - tagBits)]uint16 // by free thousandths

	vector  func() *fragasm.Grid // built when a cluster first needs it
	unnamed kind                 // of the models that the list does not name; often the only one
}

const (
	cpuBuckets = fragasm.CPUBuckets
	slotBits   = 10
)

// A kind is the list as the nodes of one model see it.
type kind struct {
	// starts holds, for equal ranges of CPU, the last row whose floor is not above
	// the range. The last range has no end.
	starts [cpuBuckets]*row

	key     modelKey
	model   string
	index   int
	gpuPods []term    // the entries that accept the model
	barred  []float64 // the frequencies of those that do not
	denied  float64   // their sum
}

// A row is a kind as the nodes with some range of CPU see it.
type row struct {
	floor int64 // the least CPU; math.MinInt64 if there is no lower row
	lower *row

	// The fragmentation of a pool. Rows that differ in no shared pod have the same
	// part, and in a large grid it is nil.
	part *partCells
	idle [kernels.MaxGPUs + 1]float64 // by the number of idle GPUs

	kind *kind
	grid *grid

	index   int32
	cpuOnly float64   // the frequency of the pods without GPUs that fit
	reach   []float64 // by level
}

// partCells is by the free thousandths of a partly used GPU.
type partCells [1 << (16 - tagBits)]float64

func (g *grid) kindOf(key modelKey, model string) *kind {
	if len(g.kinds) > 1 {
		return g.namedKind(key, model)
	}
	return &g.unnamed
}

func (g *grid) namedKind(key modelKey, model string) *kind {
	k := g.slots[g.slotOf(key)]
	if k.key != key || key.hashed() && k.model != model {
		return &g.unnamed
	}
	return k
}

func (g *grid) slotOf(key modelKey) uint64 { return uint64(key) * g.spread >> (64 - slotBits) }

// rowOf returns the last row whose floor cpu reaches. Few buckets hold a floor,
// so the loop seldom runs, except for a negative cpu.
func (g *grid) rowOf(k *kind, cpu int64) *row {
	r := k.starts[min(uint64(cpu)>>(g.cpuShift&63), cpuBuckets-1)]
	for r.floor > cpu {
		r = r.lower
	}
	return r
}

// unusable returns the frequency of the pods that cannot use a pool of a level.
func (r *row) unusable(level uint16) float64 {
	if u := r.grid.weight - r.reach[level]; u > 0 {
		return u
	}
	return 0
}

// ofPart returns the fragmentation of a partly used GPU.
func (r *row) ofPart(free int) float64 {
	if r.part != nil {
		return r.part[free]
	}
	return float64(float64(free) * r.unusable(r.grid.partLevel[free]))
}

func (r *row) fragmentation(n *Node) float64 {
	sum := r.idle[n.idles]
	if r.part != nil {
		return r.part.add(sum, n)
	}
	for _, p := range n.used() {
		sum += r.ofPart(p.free())
	}
	return sum
}

// add takes four parts at a time, since the unused ones add nothing.
func (c *partCells) add(sum float64, n *Node) float64 {
	for i := uint8(0); ; {
		p := (*[4]part)(n.parts[i&60:])
		sum = sum + c[uint(p[0])>>tagBits] + c[uint(p[1])>>tagBits] + c[uint(p[2])>>tagBits] + c[uint(p[3])>>tagBits]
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
