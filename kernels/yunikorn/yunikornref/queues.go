package yunikornref

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// MaxTieMoves limits how often, in one sort, a queue may move past another by
// the tie rule, which is quadratic in the number of tied queues.
const MaxTieMoves = 1 << 24

// A Queue is one of the siblings that wait to be served.
type Queue struct {
	Allocated  Resources `json:"allocated,omitzero"`
	Guaranteed Resources `json:"guaranteed,omitzero"`
	FairMax    Resources `json:"fair_max,omitzero"` // its own or inherited maximum
	Pending    Resources `json:"pending,omitzero"`  // amounts of 0 or more
	Priority   int64     `json:"priority,omitzero"`
}

// SortQueuesIn is the input of yunikorn.sort_queues.
type SortQueuesIn struct {
	PriorityFirst bool    `json:"priority_first,omitzero"`
	Queues        []Queue `json:"queues"`
}

// SortQueuesOut is the answer of yunikorn.sort_queues.
type SortQueuesOut struct {
	Share []float64 `json:"share"` // of each queue, in input order
	Order []int     `json:"order"` // indices into Queues, first served first
}

// SortQueues orders queues by share and priority, and then by what is pending.
func SortQueues(in SortQueuesIn) (SortQueuesOut, error) {
	resources, err := in.ResourceNames()
	if err != nil {
		return SortQueuesOut{}, err
	}
	shares := make([]float64, len(in.Queues))
	pending := make([][]int64, len(in.Queues))
	for i, q := range in.Queues {
		shares[i] = q.share()
		if pending[i], err = q.pendingOf(resources); err != nil {
			return SortQueuesOut{}, fmt.Errorf("queue %d: %w", i, err)
		}
	}
	compare := func(a, b int) int {
		return byKeys(cmp.Compare(shares[a], shares[b]), in.Queues[a].Priority, in.Queues[b].Priority, in.PriorityFirst)
	}
	order := sortedIndices(len(in.Queues), compare)

	// Tied queues are now side by side, in input order.
	moves := 0
	for next := range order {
		for i := next; i > 0 && compare(order[i], order[i-1]) == 0 && outweighs(pending[order[i]], pending[order[i-1]]); i-- {
			order[i], order[i-1] = order[i-1], order[i]
			moves++
		}
		if moves > MaxTieMoves {
			return SortQueuesOut{}, fmt.Errorf("%w: tied queues need more than MaxTieMoves (%d) moves", kernels.ErrTooLarge, MaxTieMoves)
		}
	}
	return SortQueuesOut{Share: shares, Order: order}, nil
}

func (q Queue) share() float64 {
	share := 0.0
	for name, amount := range q.Allocated {
		base, hasBase := q.Guaranteed[name]
		if !hasBase {
			base, hasBase = q.FairMax[name]
		}
		switch {
		case amount <= 0 || !hasBase:
		case base > 0:
			share = max(share, float64(amount)/float64(base))
		default:
			share = max(share, 1)
		}
	}
	return share
}

// pendingOf lists what is pending of each resource.
func (q Queue) pendingOf(resources []string) ([]int64, error) {
	amounts := make([]int64, len(resources))
	for r, name := range resources {
		if amounts[r] = q.Pending[name]; amounts[r] < 0 {
			return nil, fmt.Errorf("%w: a pending amount is negative", kernels.ErrOutOfRange)
		}
	}
	return amounts, nil
}

// outweighs reports whether a is at least b in every resource and greater in one.
func outweighs(a, b []int64) bool {
	for r, amount := range a {
		if amount < b[r] {
			return false
		}
	}
	return !slices.Equal(a, b)
}
