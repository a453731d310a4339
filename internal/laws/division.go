package laws

import (
	"fmt"
	"math"
	"strconv"
)

// A Part is what one queue is given of a pool.
type Part struct {
	Queue                            string
	Weight, Guarantee, Demand, Limit int64

	Amount float64
	Slack  float64 // by how much Amount may be off
}

// String begins a sentence about the queue.
func (p Part) String() string { return p.Queue + " gets " + amountText(p.Amount) }

func amountText(x float64) string {
	if x == math.Trunc(x) {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return fmt.Sprint(x)
}

// WantsMore reports whether the queue has weight, and is below its demand and its limit.
func (p Part) WantsMore() bool {
	return p.Weight > 0 && p.Amount < float64(min(p.Demand, p.Limit))-p.Slack
}

// WithinLimit is the law that only a guarantee takes a queue past its limit.
func WithinLimit(p Part) error {
	if p.Amount > float64(max(p.Limit, p.Guarantee))+p.Slack {
		return fmt.Errorf("%v, over its limit of %d", p, p.Limit)
	}
	return nil
}

// Guaranteed is the law that a queue gets as much of its guarantee as it wants.
func Guaranteed(p Part) error {
	if p.Amount < float64(min(p.Guarantee, p.Demand))-p.Slack {
		return fmt.Errorf("%v, though it wants %d and is guaranteed %d", p, p.Demand, p.Guarantee)
	}
	return nil
}

// WithinCapacity is the law that the sum of the parts exceeds the capacity by no
// more than a margin.
func WithinCapacity(sum float64, capacity int64, margin float64) error {
	if excess := sum - float64(capacity); excess > margin {
		return fmt.Errorf("the parts exceed the capacity of %d by %s", capacity, amountText(excess))
	}
	return nil
}

// NoWaste is the law that no more than a margin is left over while a queue wants more.
func NoWaste(p Part, left, margin float64) error {
	if p.WantsMore() && left > margin {
		return fmt.Errorf("%s is left over, while %v and wants more", amountText(left), p)
	}
	return nil
}

// Fair is the law that rich is not ahead, for its weight, of poor, which wants
// more. It accepts both readings of a guarantee: as a floor under a queue's
// weighted part, and as a base to which that part is added.
func Fair(poor, rich Part) error {
	ahead := func(poorBase, richBase int64) bool {
		return (rich.Amount-float64(richBase)-rich.Slack)*float64(poor.Weight) > (poor.Amount-float64(poorBase)+poor.Slack)*float64(rich.Weight)
	}
	if rich.Amount > float64(rich.Guarantee)+rich.Slack && ahead(0, 0) && ahead(poor.Guarantee, rich.Guarantee) {
		return fmt.Errorf("%v with weight %d, while %v with weight %d and wants more", rich, rich.Weight, poor, poor.Weight)
	}
	return nil
}
