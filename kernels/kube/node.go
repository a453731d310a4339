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

	class, start []uint64 // each pod's rank
	bottom       uint64   // the greatest depth of a pod
	requests     []int64  // column by column, and last a column of ones for the pod count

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

func (n *Node) pods() int { return len(n.class) }

func (n *Node) rank(pod int) rank { return rank{n.class[pod], n.start[pod]} }

// column returns every pod's request of one resource. The column after the last
// resource counts pods.
func (n *Node) column(r int) []int64 { return n.requests[r*n.pods():][:n.pods()] }
