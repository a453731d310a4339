package frag

import (
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag/internal/fragasm"
	"github.com/schedkern/schedkern/kernels/isa"
)

// lanes holds a cluster's nodes as the vector routines read them, one in each lane.
//
// Those sort the GPUs, and estimate scores in float32, for twice the lanes. A [Node] is
// made only for the scores that they leave undecided, and if it has too much CPU for a lane.
type lanes struct {
	isa    isa.Set
	table  *Table
	vector *fragasm.Grid
	blocks []fragasm.Block
	rests  []rest // by node

	overflow bool // some node may have too much CPU
}

// A rest is what a lane does not hold of its node.
type rest struct {
	cpu   int64
	model string
	key   modelKey
}

func (r *rest) overflows() bool { return r.cpu >= math.MaxInt32 }

// batch is how many nodes a vector routine takes at a time, so that its answers
// fit on the stack and the goroutine can be preempted between calls.
const batch = 8 * fragasm.Lanes

// resize leaves old nodes in the lanes. Those past the last node are never reported.
func (l *lanes) resize(nodes int) {
	l.blocks = scratch.Resized(l.blocks, (nodes+fragasm.Lanes-1)/fragasm.Lanes)
	l.rests, l.overflow = scratch.Resized(l.rests, nodes), false
}

func (l *lanes) laneOf(i int) (*fragasm.Block, uint) {
	return &l.blocks[uint(i)/fragasm.Lanes], uint(i) % fragasm.Lanes
}

// load is [Node.Load] for node i, which must then be prepared.
func (l *lanes) load(i int, cpu int64, gpus []int, model string) error {
	key := keyOf(model)
	r := &l.rests[i]
	r.cpu, r.model, r.key = cpu, model, key
	if r.overflows() {
		l.overflow, cpu = true, 0
	}
	start := int32(l.table.grid.kindOf(key, model).index * cpuBuckets)
	b, lane := l.laneOf(i)
	if !storeGPUs(&b.Free, lane, gpus) {
		return refuseGPUs(gpus)
	}
	b.CPU[lane], b.Starts[lane], b.GPUs[lane] = int32(max(cpu, -1)), start, int32(len(gpus))
	return nil
}

func storeGPUs(dst *[fragasm.MaxGPUs][fragasm.Lanes]int16, lane uint, gpus []int) (valid bool) {
	if len(gpus) > kernels.MaxGPUs {
		return false
	}
	for gpu, free := range gpus {
		if !validFree(free) {
			return false
		}
		dst[gpu][lane] = int16(free)
	}
	return true
}

// store is load from a Node.
func (l *lanes) store(i int, n *Node) {
	var buf [kernels.MaxGPUs]int
	_ = l.load(i, n.cpu, n.fillGPUs(&buf), n.model) // a Node is valid
}

// prepare brings up to date what is derived from the nodes first to end-1.
func (l *lanes) prepare(first, end int) {
	blocks := l.blocks[first/fragasm.Lanes : (end+fragasm.Lanes-1)/fragasm.Lanes]
	for some := range slices.Chunk(blocks, batch/fragasm.Lanes) {
		fragasm.Prepare(l.isa, some, l.vector)
	}
}

// node makes n node i.
func (l *lanes) node(n *Node, i int) {
	b, lane := l.laneOf(i)
	var buf [kernels.MaxGPUs]int
	gpus := buf[:b.GPUs[lane]]
	for gpu := range gpus {
		gpus[gpu] = int(b.Free[gpu][lane])
	}
	_ = n.Load(l.rests[i].cpu, gpus, l.rests[i].model) // load has checked them
}

// batchAt returns the blocks of the batch that starts at node first.
func (l *lanes) batchAt(first int) []fragasm.Block {
	return l.blocks[first/fragasm.Lanes : min((first+batch)/fragasm.Lanes, len(l.blocks))]
}

// fragmentations fills dst, by node.
func (l *lanes) fragmentations(dst []float64) {
	var buf [batch]float64
	for first := 0; first < len(dst); first += batch {
		fragasm.Fragmentations(l.isa, buf[:], l.batchAt(first), l.vector)
		copy(dst[first:], buf[:])
	}
	if !l.overflow && l.table.grid.measures {
		return
	}
	var n Node
	for i := range dst {
		if l.rests[i].overflows() || !l.table.grid.measures {
			l.node(&n, i)
			dst[i] = l.table.Fragmentation(&n)
		}
	}
}

// estimate returns the codes of p's placements on the batch that starts at node
// first. Some may be undecided.
func (l *lanes) estimate(buf *[batch]int32, first int, p *Pod) []int32 {
	rests := l.rests[first:min(first+batch, len(l.rests))]
	codes := buf[:len(rests)]
	if p.split() {
		for i := range codes {
			codes[i] = badPod
		}
		return codes
	}
	request := fragasm.Pod{CPU: narrow(p.cpu), Count: int32(min(p.count, kernels.MaxGPUs+1)), Milli: Whole}
	if p.Shared() {
		left := Whole - p.milli
		request.Milli, request.Rest, request.RestColumn = int32(p.milli), float32(left), l.vector.PartColumn[left]
	}
	fragasm.Scores(l.isa, buf[:], l.batchAt(first), l.vector, &request)
	if l.overflow {
		for i := range rests {
			if rests[i].overflows() {
				codes[i] = undecided
			}
		}
	}
	if p.models != "" {
		for i, code := range codes {
			if !p.accepts(rests[i].key, rests[i].model) {
				code = noAccess
			}
			codes[i] = code
		}
	}
	return codes
}

// scores fills dst with p's placements on the batch that starts at node first.
func (l *lanes) scores(dst []Placement, first int, p *Pod) {
	var buf [batch]int32
	var n Node
	codes := l.estimate(&buf, first, p)
	if p.count == 0 && l.vector.List != nil {
		l.settleTies(codes, first, p)
	}
	for i, code := range codes {
		dst[i] = Placement{code}
		if code == undecided {
			l.node(&n, first+i)
			dst[i] = l.table.Score(&n, p)
		}
	}
}
