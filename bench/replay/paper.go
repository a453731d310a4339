package replay

import "github.com/schedkern/schedkern/kernels/frag"

// fgdName is the policy that the others are measured against.
const fgdName = "06-FGD"

// neutralDescent is the score of a pod that leaves the fragmentation as it is. Taking
// only CPU never lowers it.
const neutralDescent = 50

// PaperPolicies returns the six policies of the paper, under the names that its tables use.
func PaperPolicies() []Policy {
	return []Policy{
		random{},
		ByScore("02-DotProd", dotProduct),
		&scored{"03-GpuClustering", gpuClustering, 0},
		&scored{"04-GpuPacking", gpuPacking, 0},
		ByScore("05-BestFit", bestFit),
		&scored{fgdName, (*Node).Descent, neutralDescent},
	}
}

// The paper scales CPU and GPU by its largest node, whatever the cluster.
const (
	cpuUnit = 128_000
	gpuUnit = 8_000
	gpuRate = cpuUnit / gpuUnit
)

type random struct{}

func (random) Name() string { return "01-Random" }

func (random) Place(a *Arrival) (node, gpu int) {
	feasible := a.Feasible()
	if feasible == 0 {
		return -1, -1
	}
	node = a.NthFeasible(a.Rand().Intn(feasible))
	if !a.Pod().Shared() {
		return node, -1
	}
	n, roomy := a.Node(node), make([]int, 0, 16)
	for gpu := range n.GPUs() {
		if n.Free(gpu) >= a.Pod().Milli() {
			roomy = append(roomy, gpu)
		}
	}
	return node, roomy[a.Rand().Intn(len(roomy))]
}

// dotProduct is 100·(1 − x/2), where x is the dot product of what is free and what is asked for.
func dotProduct(n *Node, p *Pod) (score, gpu int) {
	const two = 2 * cpuUnit * cpuUnit
	return floorDiv(two-n.CPU()*p.CPU()-gpuRate*gpuRate*int64(n.Total())*int64(p.Demand()), two/100), TightestGPU
}

// bestFit is 100·(1 − y), where y is the mean of the CPU and the GPU left afterwards.
func bestFit(n *Node, p *Pod) (score, gpu int) {
	const two = 2 * cpuUnit
	return floorDiv(two-(n.CPU()-p.CPU())-gpuRate*int64(n.Total()-p.Demand()), two/100), TightestGPU
}

// gpuClustering keeps together the pods that share a GPU, and those of each size.
func gpuClustering(n *Node, p *Pod) (score, gpu int) {
	if p.GPUs() == 0 {
		return 0, -1
	}
	alike := n.hostsWhole&wholeBit(p) != 0 || (n.hostsShared && p.Shared())
	others := n.hostsWhole&^wholeBit(p) != 0 || (n.hostsShared && !p.Shared())
	score = floorDiv(25*int64(gpuUnit-n.Total()), gpuUnit)
	if alike {
		score += 50
	}
	if !others {
		score += 25
	}
	return score, TightestGPU
}

// gpuPacking prefers a GPU in use, then a node in use, then an idle node.
func gpuPacking(n *Node, p *Pod) (score, gpu int) {
	switch {
	case p.GPUs() == 0:
		return 0, -1
	case n.Total() == frag.Whole*n.GPUs():
		return max(33-n.GPUs(), n.GPUs()), TightestGPU
	case p.Shared():
		if gpu = n.Tightest(p); n.Free(gpu) < frag.Whole {
			return 100 - n.Free(gpu)/100, gpu
		}
	}
	return max(50-p.GPUs(), 33), TightestGPU
}

// floorDiv rounds down where a node bigger than the paper's makes a negative.
func floorDiv(a, positive int64) int {
	if a < 0 {
		a -= positive - 1
	}
	return int(a / positive)
}
