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
