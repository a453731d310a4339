package volcano

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/volcano/internal/volcanoasm"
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
	set  isa.Set
	tree volcanoasm.Tree
	jobs []leaf

	// What a job holds is its vector in the tree: float64 keeps it exactly.
	requests  []float64 // by node, then by column
	supply    []supply  // by column
	exhausted uint64    // a bit for each column
}

// A leaf is a job's place in the tree.
type leaf struct{ queue, node int32 }

// NewHierarchy computes the shares of the queues, given at least one job.
// Amounts run from 0 to [MaxHierarchyAmount]. It keeps none of its arguments.
// It refuses with [kernels.ErrOutOfRange], or past a limit with [kernels.ErrTooLarge].
func NewHierarchy(total []int64, queues []Queue, jobs []Job, set isa.Set) (*Hierarchy, error) {
	set, err := set.Resolve()
	if err != nil {
		return nil, err
	}
	h := &Hierarchy{set: set}
	if err := h.Reset(total, queues, jobs); err != nil {
		return nil, err
	}
	return h, nil
}

// Reset is [NewHierarchy] in the memory of h, and with its instruction set.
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
	if err := checkSize(width, len(queues), len(jobs)); err != nil {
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
	branches := scratch.Resized(h.tree.Branches, len(queues))
	for i, q := range queues {
		branches[i] = volcanoasm.Branch{Weight: max(q.Weight, 1), Parent: int32(q.Parent)}
		if i > 0 {
			branches[i].Depth = branches[q.Parent].Depth + 1
		}
	}
	for _, job := range jobs {
		branches[job.Queue].Children++
	}
	for _, q := range slices.Backward(branches[1:]) {
		if q.Children > 0 {
			branches[q.Parent].Children++
		}
	}
	h.tree.Branches = branches
}

// placeNodes gives each queue a run of nodes for its children, after node 0,
// the root. It fills the runs from the back: jobs first, then queues.
func (h *Hierarchy) placeNodes(jobs []Job) {
	branches, end := h.tree.Branches, int32(1)
	for i := range branches {
		end += branches[i].Children
		branches[i].First = end
	}
	h.tree.Nodes, h.jobs = scratch.Resized(h.tree.Nodes, int(end)), scratch.Resized(h.jobs, len(jobs))
	for j, job := range slices.Backward(jobs) {
		branches[job.Queue].First--
		h.jobs[j] = leaf{queue: int32(job.Queue), node: branches[job.Queue].First}
	}
	for i := len(branches) - 1; i > 0; i-- {
		if q := &branches[i]; q.Children > 0 {
			branches[q.Parent].First--
			q.Node = branches[q.Parent].First
		}
	}
}

func (h *Hierarchy) loadAmounts(total []int64, jobs []Job) {
	width := len(total)
	divisors := scratch.Resized(h.tree.Divisors, max((width+3)/4, 1))
	for r := range 4 * len(divisors) {
		divisors[r/4][r%4] = math.Inf(1)
		if amount := amountAt(total, r); amount > 0 {
			divisors[r/4][r%4] = float64(amount)
		}
	}
	h.tree.Divisors, h.tree.Vectors = divisors, scratch.Zeroed(h.tree.Vectors, len(h.tree.Nodes)*len(divisors))
	h.supply = scratch.Zeroed(h.supply, width)
	for r, amount := range total {
		h.supply[r].add(-amount)
	}
	h.requests = scratch.Zeroed(h.requests, len(h.tree.Nodes)*width)
	for j, job := range jobs {
		node := int(h.jobs[j].node)
		h.storeRequest(node, job.Request)
		for r, amount := range job.Allocated {
			if amount > 0 { // in a large tree, every four columns are a cache miss
				*h.holdingAt(node).in(r) = float64(amount)
				h.supply[r].add(amount)
			}
		}
	}
}

// QueueShare returns a queue's share, or 0 if it is absent or unknown. As in
// Volcano, children that are not saturated are first scaled to the least share
// among them, and to 1 at most, so it can be less than what the queue's jobs hold.
func (h *Hierarchy) QueueShare(queue int) float64 {
	if !h.Present(queue) {
		return 0
	}
	return h.tree.Nodes[h.tree.Branches[queue].Node].Share
}

// Present reports whether a queue has a job in or below it.
func (h *Hierarchy) Present(queue int) bool {
	return uint(queue) < uint(len(h.tree.Branches)) && h.tree.Branches[queue].Children > 0
}

// QueueSaturated reports whether a queue is present and every job in and below it
// is saturated.
func (h *Hierarchy) QueueSaturated(queue int) bool {
	return h.Present(queue) && h.tree.Nodes[h.tree.Branches[queue].Node].Saturated()
}

// JobSaturated reports whether a job holds some of a resource that it requests,
// and has all that it wants of it or can get no more. An unknown job does not.
func (h *Hierarchy) JobSaturated(job int) bool {
	return uint(job) < uint(len(h.jobs)) && h.tree.Nodes[h.jobs[job].node].Saturated()
}
