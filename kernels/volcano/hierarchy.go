package volcano

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// A Queue is a node of a [Hierarchy].
type Queue struct {
	Parent int     // -1 for queue 0, the root; an earlier queue for the rest
	Weight float64 // finite, and 0 or more; below 1 it counts as 1
}

// A Job holds and asks for resources in one queue of a [Hierarchy].
type Job struct {
	Queue              int
	Allocated, Request []int64
}

// A Hierarchy holds the hierarchical dominant resource shares of a tree of
// queues, and keeps them up to date as jobs gain and lose resources.
//
// An event recomputes the queues from its job to the root, each from its
// children, or the whole tree if it changes which resources are exhausted.
// Either way every bit is that of a Hierarchy built from the new state.
//
// A queue with no job in or below it is absent: it has share 0, is not
// saturated, and cannot be compared.
type Hierarchy struct {
	queues []branch
	jobs   []leaf

	// Jobs and present queues are nodes. A queue's children are adjacent nodes,
	// in the order in which they are summed.
	nodes   []node
	vectors []quad // by four columns, then by node

	divisors  []quad    // the total, with +Inf for 0 and for padding
	supply    []supply  // by column
	holdings  []holding // by job, then by column
	exhausted uint64    // a bit for each column
}

// A quad is four columns of a vector: as many sums as fit in registers at once.
type quad [4]float64

type node struct {
	share float64

	// rank says how the node counts in its parent. For one that is unsaturated
	// with a share above 0 it is the bits of that share, which order as it does.
	rank uint64
}

// The ranks of the nodes that are not scaled. They lie above those of all shares.
const (
	rankEmpty     = math.MaxUint64 - 1 // unsaturated, with share 0
	rankSaturated = math.MaxUint64
)

func newNode(share float64, saturated bool) node {
	switch {
	case saturated:
		return node{share, rankSaturated}
	case share == 0:
		return node{share, rankEmpty}
	}
	return node{share, math.Float64bits(share)}
}

func (n node) saturated() bool { return n.rank == rankSaturated }

// A branch is a queue's place in the tree.
type branch struct {
	weight          float64 // at least 1
	parent, depth   int32
	node            int32
	first, children int32 // its children are nodes[first:first+children]; none if it is absent
}

// A leaf is a job's place in the tree.
type leaf struct{ queue, node int32 }

type holding struct{ allocated, request int64 }

// NewHierarchy computes the shares of the queues, given at least one job.
// Amounts run from 0 to [MaxHierarchyAmount]. It keeps none of its arguments.
func NewHierarchy(total []int64, queues []Queue, jobs []Job) (*Hierarchy, error) {
	h := new(Hierarchy)
	if err := h.Reset(total, queues, jobs); err != nil {
		return nil, err
	}
	return h, nil
}

// Reset is [NewHierarchy] in the memory of h.
func (h *Hierarchy) Reset(total []int64, queues []Queue, jobs []Job) error {
	if err := checkHierarchy(total, queues, jobs); err != nil {
		return err
	}
	h.countChildren(queues, jobs)
	h.placeNodes(jobs)
	h.loadAmounts(total, jobs)
	h.recomputeAll()
	return nil
}

func checkHierarchy(total []int64, queues []Queue, jobs []Job) error {
	width := len(total)
	if err := CheckSize(width, len(queues), len(jobs)); err != nil {
		return err
	}
	if !validVector(total, width, MaxHierarchyAmount) {
		return badVector("total", width, MaxHierarchyAmount)
	}
	for i, q := range queues {
		if q.Parent >= i || q.Parent < min(i-1, 0) {
			return fmt.Errorf("%w: queue %d: parent %d: want -1 for the first queue and an earlier queue for the rest", kernels.ErrOutOfRange, i, q.Parent)
		}
		if !(q.Weight >= 0 && q.Weight <= math.MaxFloat64) {
			return fmt.Errorf("%w: queue %d: weight %v", kernels.ErrOutOfRange, i, q.Weight)
		}
	}
	if len(jobs) == 0 {
		return fmt.Errorf("%w: no job", kernels.ErrOutOfRange)
	}
	for j, job := range jobs {
		if uint(job.Queue) >= uint(len(queues)) {
			return fmt.Errorf("%w: job %d: no queue %d", kernels.ErrOutOfRange, j, job.Queue)
		}
		if !validVector(job.Allocated, width, MaxHierarchyAmount) || !validVector(job.Request, width, MaxHierarchyAmount) {
			return badVector(fmt.Sprintf("job %d", j), width, MaxHierarchyAmount)
		}
	}
	return nil
}

// countChildren records the tree, and how many jobs and present queues lie
// directly under each queue.
func (h *Hierarchy) countChildren(queues []Queue, jobs []Job) {
	h.queues = zeroed(h.queues, len(queues))
	for i, q := range queues {
		h.queues[i] = branch{weight: max(q.Weight, 1), parent: int32(q.Parent)}
		if i > 0 {
			h.queues[i].depth = h.queues[q.Parent].depth + 1
		}
	}
	for _, job := range jobs {
		h.queues[job.Queue].children++
	}
	for i := len(queues) - 1; i > 0; i-- {
		if h.queues[i].children > 0 {
			h.queues[queues[i].Parent].children++
		}
	}
}

// placeNodes gives each queue a run of nodes for its children, after node 0,
// the root. It fills the runs from the back: jobs first, then queues.
func (h *Hierarchy) placeNodes(jobs []Job) {
	end := int32(1)
	for i := range h.queues {
		q := &h.queues[i]
		end += q.children
		q.first = end
	}
	h.nodes = zeroed(h.nodes, int(end))
	h.jobs = zeroed(h.jobs, len(jobs))
	for j, job := range slices.Backward(jobs) {
		h.queues[job.Queue].first--
		h.jobs[j] = leaf{queue: int32(job.Queue), node: h.queues[job.Queue].first}
	}
	for i := len(h.queues) - 1; i > 0; i-- {
		if q := &h.queues[i]; q.children > 0 {
			h.queues[q.parent].first--
			q.node = h.queues[q.parent].first
		}
	}
}

func (h *Hierarchy) loadAmounts(total []int64, jobs []Job) {
	width := len(total)
	h.divisors = zeroed(h.divisors, (width+3)/4)
	for r := range 4 * len(h.divisors) {
		h.divisors[r/4][r%4] = math.Inf(1)
		if amount := amountAt(total, r); amount > 0 {
			h.divisors[r/4][r%4] = float64(amount)
		}
	}
	h.supply = zeroed(h.supply, width)
	for r, amount := range total {
		h.supply[r].add(-amount)
	}
	h.vectors = zeroed(h.vectors, len(h.nodes)*len(h.divisors))
	h.holdings = zeroed(h.holdings, len(jobs)*width)
	for j, job := range jobs {
		for r := range width {
			held := holding{amountAt(job.Allocated, r), amountAt(job.Request, r)}
			h.holdings[j*width+r] = held
			h.supply[r].add(held.allocated)
		}
	}
	h.exhausted = h.findExhausted()
}

// Share returns a queue's share, or 0 if it is absent or unknown.
func (h *Hierarchy) Share(queue int) float64 {
	if !h.Present(queue) {
		return 0
	}
	return h.nodes[h.queues[queue].node].share
}

// Present reports whether a queue has a job in or below it.
func (h *Hierarchy) Present(queue int) bool {
	return uint(queue) < uint(len(h.queues)) && h.queues[queue].children > 0
}

// Saturated reports whether a queue is present and every job in and below it is
// saturated.
func (h *Hierarchy) Saturated(queue int) bool {
	return h.Present(queue) && h.nodes[h.queues[queue].node].saturated()
}

// JobSaturated reports whether a job holds some of a resource that it requests,
// and has all that it wants of it or can get no more. An unknown job does not.
func (h *Hierarchy) JobSaturated(job int) bool {
	return uint(job) < uint(len(h.jobs)) && h.nodes[h.jobs[job].node].saturated()
}
