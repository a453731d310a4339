package kube

// A Pod is what preemption needs to know of a pod on a node.
type Pod struct {
	Importance
	Request   []int64
	Budgets   []int // the distinct disruption budgets that cover it, as indices
	Disrupted []int // budgets that have already counted its eviction
}

// A Node is a node with its pods, which are known by their index in the list
// that it was loaded from. The zero Node has no pods and no room.
type Node struct {
	allocatable, requested []int64 // by column; requested is the sum over all pods
	maxPods                int64

	pods     []Importance // one that has not started has the latest Start, for its key
	requests []int64      // by pod, then by column, and last a 1 for the pod count

	lowest           int32 // priority
	earliest, latest int64 // start

	draws   []draw // by budget, then by pod
	budgets []span // the part of draws for each budget that has any
	named   int    // one more than the highest budget that a pod names
	spare   []int
}

// A draw says that a pod's eviction counts against a budget. It is one number, so
// that draws sort quickly.
type draw uint64

func newDraw(budget, pod int) draw { return draw(budget)<<32 | draw(pod) }

func (d draw) budget() int { return int(d >> 32) }
func (d draw) pod() int    { return int(uint32(d)) }

type span struct{ start, end int }

func (n *Node) width() int { return len(n.allocatable) + 1 }

// row returns where a pod's requests start.
func (n *Node) row(pod int) int { return pod * n.width() }
