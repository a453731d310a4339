package replay

import (
	"math"

	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag"
)

// maxPods is the most pods that a node of the paper's simulator holds.
const maxPods = 1001

// A Pod is a request, as a policy sees it.
type Pod struct {
	cpu, memory  int64
	milli, whole int16  // whole counts GPUs that must be idle
	accepts      []bool // by model
	modelList    int    // numbers the workload's distinct lists of models
	request      frag.Pod

	below, above [len(amounts{})]uint8 // the nearest thresholds, which are one if the pod asks for just that
}

// CPU returns the thousandths of a core that the pod asks for.
func (p *Pod) CPU() int64 { return p.cpu }

// Memory returns the MiB that the pod asks for.
func (p *Pod) Memory() int64 { return p.memory }

// GPUs returns how many GPUs the pod asks for.
func (p *Pod) GPUs() int { return p.request.GPUs() }

// Milli returns the thousandths that the pod asks for on each of its GPUs.
func (p *Pod) Milli() int { return int(p.milli) }

// Demand returns the thousandths of GPU that the pod asks for in all.
func (p *Pod) Demand() int { return p.GPUs() * p.Milli() }

// Shared reports whether the pod asks for a part of one GPU.
func (p *Pod) Shared() bool { return p.request.Shared() }

// Models returns the acceptable models with "|" between them, or "" for any.
func (p *Pod) Models() string { return p.request.Models() }

// Frag returns the pod as the kernels of package frag take it.
func (p *Pod) Frag() frag.Pod { return p.request }

// A Node is a machine and what it has free, as a policy sees it.
type Node struct {
	// A Node is one cache line, with all that feasibility and the simple scores read.
	cpu, memory   int64
	model, total  int32
	largest, idle int16 // the most that one GPU has free; how many have all
	pods          int16
	hostsShared   bool
	hostsWhole    uint64 // bit k-1: it has a pod of k whole GPUs

	typical  *frag.Table
	free     *freeGPUs
	capacity *trace.Node
}

// freeGPUs is a [frag.Node], and what it would have to search for.
type freeGPUs struct {
	frag.Node
	byDevice [kernels.MaxGPUs]int16
}

// Capacity returns the empty node, without its name.
func (n *Node) Capacity() trace.Node { return *n.capacity }

// CPU returns the free thousandths of a core.
func (n *Node) CPU() int64 { return n.cpu }

// Memory returns the free MiB.
func (n *Node) Memory() int64 { return n.memory }

// Pods returns how many pods the node holds.
func (n *Node) Pods() int { return int(n.pods) }

// GPUs returns the number of GPUs, free or not.
func (n *Node) GPUs() int { return n.free.GPUs() }

// Free returns the free thousandths of one GPU.
func (n *Node) Free(gpu int) int {
	if gpu < 0 || gpu >= len(n.free.byDevice) {
		return 0
	}
	return int(n.free.byDevice[gpu])
}

// Total returns the free thousandths of all GPUs together.
func (n *Node) Total() int { return int(n.total) }

// Fits reports whether the node is feasible for the pod.
func (n *Node) Fits(p *Pod) bool { return n.lacks(p) == 0 && p.accepts[n.model] }

// lacks is 1 if the node has too little of anything for the pod, and otherwise 0.
// It takes the sign of all the differences at once, since branches on them mispredict.
func (n *Node) lacks(p *Pod) uint64 {
	small := (n.largest - p.milli) | (n.idle - p.whole) | (maxPods - 1 - n.pods)
	return uint64((n.cpu-p.cpu)|(n.memory-p.memory)|int64(small)) >> 63
}

// Tightest returns the GPU with the least free that still has room for the pod,
// the first of them if several have, or -1.
func (n *Node) Tightest(p *Pod) int {
	// The least of these keys is found with no branch, which would be mispredicted.
	// With too little free, a key wraps around.
	const gpuBits = 8
	least := uint(math.MaxUint)
	for gpu, free := range n.free.byDevice[:n.GPUs()] {
		least = min(least, uint(free-p.milli)<<gpuBits|uint(gpu))
	}
	if least>>gpuBits > frag.Whole {
		return -1
	}
	return int(uint8(least))
}

// Descent returns the paper's own score of the pod on the node, which is higher
// the less the pod adds to the node's fragmentation, and the GPU that earns it.
func (n *Node) Descent(p *Pod) (score, gpu int) {
	placement := n.typical.Score(&n.free.Node, &p.request)
	return placement.Score(), placement.GPU()
}

// DescentOn returns what [Node.Descent] rounds to a score: the fall in the node's
// fragmentation, in thousandths of a GPU, if the pod goes on the given GPU. Only a
// shared pod heeds gpu, which may be [TightestGPU]. It is -Inf if the pod cannot go there.
func (n *Node) DescentOn(p *Pod, gpu int) float64 {
	if gpu == TightestGPU {
		gpu = n.Tightest(p)
	}
	after := n.free.Node
	if !n.Fits(p) || after.Place(&p.request, gpu) != nil {
		return math.Inf(-1)
	}
	return n.typical.Fragmentation(&n.free.Node) - n.typical.Fragmentation(&after)
}

// Frag returns a copy of the node as the kernels of package frag take it.
func (n *Node) Frag() frag.Node { return n.free.Node }

// place takes from the node what a feasible pod asks for, unless gpu lacks room.
func (n *Node) place(p *Pod, gpu int) error {
	if err := n.free.Place(&p.request, gpu); err != nil {
		return err
	}
	if p.Shared() {
		n.free.byDevice[gpu] -= p.milli
	}
	for gpu, left := 0, p.whole; left > 0; gpu++ {
		if n.free.byDevice[gpu] == frag.Whole {
			n.free.byDevice[gpu], left = 0, left-1
		}
	}
	n.memory -= p.memory
	n.pods++
	n.hostsShared = n.hostsShared || p.Shared()
	n.hostsWhole |= wholeBit(p)
	n.measureRoom()
	return nil
}

func wholeBit(p *Pod) uint64 {
	if p.whole == 0 {
		return 0
	}
	return 1 << (p.whole - 1)
}

func (n *Node) measureRoom() {
	n.cpu, n.total, n.largest, n.idle = n.free.CPU(), int32(n.free.Total()), 0, 0
	for _, free := range n.free.byDevice[:n.GPUs()] {
		n.largest, n.idle = max(n.largest, free), n.idle+free/frag.Whole
	}
}
