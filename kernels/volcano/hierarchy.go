package volcano

import (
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
//
// The zero Hierarchy has no queues, and loads with [isa.Best].
type Hierarchy struct {
	set  isa.Set
	tree volcanoasm.Tree
	jobs []leaf

	holdings  []holding // by job, then by column
	supply    []supply  // by column
	exhausted uint64    // a bit for each column
}

// A leaf is a job's place in the tree.
type leaf struct{ queue, node int32 }

// A holding is what a job has and asks for of one resource.
type holding struct{ held, wanted int64 }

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
