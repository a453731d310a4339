package replay

import (
	"math"
	"math/bits"
	"math/rand"
	"slices"

	"github.com/schedkern/schedkern/kernels/frag"
)

// A Policy decides where pods go. Most are a score, and come from [ByScore].
//
// Experiments run at the same time, so a policy must keep no state of its own.
// [PerExperiment] makes one that has state for the length of an experiment.
type Policy interface {
	// Name labels the policy's rows.
	Name() string

	// Place returns the rank of the node for the arriving pod, or -1 to refuse
	// it. For a shared pod it also picks the GPU; any other pod takes the idle
	// GPUs of lowest index. A choice that does not fit ends the run with an error.
	Place(a *Arrival) (node, gpu int)
}

// TightestGPU is the GPU to return so as to leave the choice to [Node.Tightest].
const TightestGPU = math.MinInt

// An Arrival is a pod and the cluster that it finds. Nodes are numbered by rank,
// an order that the seed shuffles. It is valid only during [Policy.Place].
type Arrival struct {
	sim      *simulator
	shape    int32
	searched bool // whether sim.feasible is this pod's
}

// Pod returns the pod.
func (a *Arrival) Pod() *Pod { return &a.sim.workload.shapes[a.shape] }

// Nodes returns the number of nodes.
func (a *Arrival) Nodes() int { return len(a.sim.nodes) }

// Node returns the node of a rank.
func (a *Arrival) Node(rank int) *Node { return &a.sim.nodes[rank] }

// Feasible returns the number of nodes that the pod fits.
func (a *Arrival) Feasible() int { return a.feasibleNodes().count() }

// NthFeasible returns the rank of feasible node i, counted from 0 in rank order,
// or -1 if there are not so many.
func (a *Arrival) NthFeasible(i int) int { return a.feasibleNodes().nth(i) }

func (a *Arrival) feasibleNodes() nodeSet {
	if !a.searched {
		a.sim.feasibility.find(a.sim.feasible, a.Pod(), a.sim.nodes)
		a.searched = true
	}
	return a.sim.feasible
}

// Rand returns the experiment's own generator, with which chance is repeatable.
func (a *Arrival) Rand() *rand.Rand { return a.sim.rand }

// A ScoreFunc scores a pod on a node that it fits; higher is better. For a shared
// pod it also picks the GPU. It must depend on nothing but its arguments, since
// a score may be remembered until the node changes.
type ScoreFunc func(n *Node, p *Pod) (score, gpu int)

// ByScore returns the policy that takes the feasible node with the highest score,
// and of those the lowest rank. Of empty nodes that are alike it scores one. For a
// common shape of pod it scores only the nodes that have changed since the last such pod.
func ByScore(name string, score ScoreFunc) Policy { return &scored{name, score, math.MaxInt} }

type scored struct {
	name  string
	score ScoreFunc

	cpuOnlyMost int // no pod without GPUs scores more, so a search can end there
}

func (s *scored) Name() string { return s.name }

func (s *scored) Place(a *Arrival) (node, gpu int) {
	v := a.sim.viewOf(a.shape, s)
	if v == nil {
		return s.search(a)
	}
	if node = v.best(); node >= 0 {
		_, gpu = s.score(a.Node(node), a.Pod())
	}
	return node, gpu
}

// search scores the feasible nodes in rank order.
func (s *scored) search(a *Arrival) (node, gpu int) {
	p, nodes, most := a.Pod(), a.sim.nodes, math.MaxInt
	if p.GPUs() == 0 {
		most = s.cpuOnlyMost
	}
	node, best := -1, 0
	for at, word := range a.feasibleNodes() {
		for rest := word &^ a.sim.duplicates[at]; rest != 0; rest &= rest - 1 {
			rank := at*blockSize + bits.TrailingZeros64(rest)
			if score, on := s.score(&nodes[rank], p); score > best || node < 0 {
				if node, gpu, best = rank, on, score; best == most {
					return node, gpu
				}
			}
		}
	}
	return node, gpu
}

// PerExperiment returns a policy that calls start when an experiment begins, and
// leaves that experiment's pods to the policy that start returns. That policy serves
// one goroutine, so it may keep state. Typical is a copy of the workload's typical
// list, which FGD measures fragmentation against. An error ends the run.
func PerExperiment(name string, start func(typical []frag.Entry) (Policy, error)) Policy {
	return &perExperiment{name, start}
}

type perExperiment struct {
	name  string
	start func([]frag.Entry) (Policy, error)
}

func (p *perExperiment) Name() string { return p.name }

func (p *perExperiment) Place(a *Arrival) (node, gpu int) {
	policy, started := a.sim.started[p]
	if !started {
		var err error
		if policy, err = p.start(slices.Clone(a.sim.workload.typical)); err != nil {
			a.sim.failure = err
			return -1, -1
		}
		a.sim.started[p] = policy
	}
	return policy.Place(a)
}
