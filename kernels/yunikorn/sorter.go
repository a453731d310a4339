package yunikorn

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/order"
)

func checkCount(n int) error {
	if n < 0 {
		return fmt.Errorf("%w: %d applications or queues", kernels.ErrOutOfRange, n)
	}
	if n > kernels.MaxItems {
		return fmt.Errorf("%w: more than MaxItems (%d) applications or queues", kernels.ErrTooLarge, kernels.MaxItems)
	}
	return nil
}

// A Policy says which of the two keys comes first. The zero value puts the
// lesser share first, and the higher priority among equal shares.
type Policy struct {
	PriorityFirst bool // the higher priority first, and the lesser share among equals
}

// A Sorter orders applications or queues. It holds only scratch memory, which
// grows to fit the largest call so far.
//
// Either sort is by share, with ties settled in full. If priority comes first, a
// stable sort by priority alone then follows. The zero value takes the portable path.
type Sorter struct {
	set        isa.Set
	radix      order.Sorter
	keys       []uint64 // by share
	priorities []uint64 // keys by priority

	prefixes []prefix
	repeats  []int32   // positions that repeat the allocation before them
	members  []int     // of the runs of identical allocations
	next     []int32   // by run: where its next member goes
	tied     []tiedApp // applications that the keys could not separate
	lists    []float64 // their share lists
}

// NewSorter returns a Sorter that uses the given instruction set. Pass [isa.Best],
// unless the point is to test or time one path. A set that this processor or build
// lacks is refused with [isa.ErrUnavailable].
func NewSorter(set isa.Set) (*Sorter, error) {
	set, err := set.Resolve()
	if err != nil {
		return nil, err
	}
	return &Sorter{set: set}, nil
}

// longTie is the length from which a run of ties is first sorted by priority, in
// linear time, so that the comparisons that follow find little to do.
const longTie = 12

// priorityKey returns a key that puts the higher priority first.
func priorityKey(priority int32) uint64 { return ^order.IntKey(int64(priority)) }
