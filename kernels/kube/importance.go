// Package kube is the default preemption of kube-scheduler: which pods must
// leave a node so that a waiting pod fits, and on which node that costs least.
//
// Build a [Node] for each node and a [Preemptor] for the waiting pod. Then
// [Preemptor.AppendPlan] answers for a whole cluster. Its two halves are there
// too, for a scheduler that runs filters of its own between them:
// [Preemptor.AppendVictims] and [PickNode].
//
// Resource vectors are slices by column, in any order of columns that all of
// them share; package resource makes such slices from maps. Amounts past the end
// of a slice are 0. Matching pods to disruption budgets is the caller's job.
//
// Goroutines may share a [Candidate], and a Node that none of them resets. A
// Preemptor holds scratch memory, and belongs to one goroutine at a time.
package kube

import (
	"math"

	"github.com/schedkern/schedkern/kernels/order"
)

// Importance is what ranks a pod. The higher priority is more important, and at
// equal priority the earlier start. A pod that has not started is later than any.
type Importance struct {
	Priority int32
	Started  bool
	Start    int64 // in any unit; ignored unless Started
}

// A rank is an importance as two sort keys. The least rank is the most important.
type rank struct {
	class uint64 // the priority's distance from the highest, then a bit for "not started"
	start uint64
}

func (i Importance) rank() rank {
	class := depthOf(i.Priority) << 1
	if !i.Started {
		return rank{class: class | 1}
	}
	return rank{class, order.IntKey(i.Start)}
}

// depthOf returns how far a priority lies below the highest possible.
func depthOf(priority int32) uint64 { return uint64(math.MaxInt32 - int64(priority)) }

func (r rank) depth() uint64 { return r.class >> 1 }

func (r rank) before(other rank) bool {
	return r.class < other.class || r.class == other.class && r.start < other.start
}
