package kueue

import (
	"math"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/kueue/kueueref"
	"github.com/schedkern/schedkern/props/draw"
)

func drawShare(s *draw.Source) shareIn {
	if s.Chance(0.3) {
		return drawNearMultiples(s)
	}
	slots := drawSlots(s)
	// Without a first cohort, small cases would mostly be roots, which score 0.
	rooted, deep, thrifty := !s.Chance(0.05), s.Chance(0.2), s.Chance(0.1)
	var cohorts []int
	most := 4 + 600/(len(slots)+1) // cases that are both long and wide would be slow to shrink
	in := shareIn{Nodes: draw.List(s, 0, most, func(i int) kueueref.Node {
		n := kueueref.Node{Parent: drawParent(s, cohorts, deep), Weight: drawWeight(s)}
		n.Cohort = s.Chance(0.3) || i == 0 && rooted
		if s.Chance(0.9) {
			n.Quota = draw.Map(s, slots, func(string) kueueref.Quota {
				return kueueref.Quota{Nominal: drawAmount(s), Lend: drawLimit(s), Borrow: drawLimit(s)}
			})
		}
		if n.Cohort {
			cohorts = append(cohorts, i)
			return n
		}
		if s.Chance(0.9) {
			n.Usage = draw.Map(s, slots, func(slot string) int64 { return drawUsage(s, n.Quota[slot].Nominal, thrifty) })
		}
		return n
	})}
	if s.Chance(0.3) {
		in.Request = draw.Map(s, slots, func(string) int64 { return drawAmount(s) })
	}
	return in
}

// drawNearMultiples draws a few levels of cohorts in one slot, where limits are common
// and every amount lies just above a multiple of one large unit. Large amounts then
// cancel or cap each other, and an error in the last bit of any of them shows.
func drawNearMultiples(s *draw.Source) shareIn {
	const slot = "f:gpu"
	unit := int64(1) << draw.OneOf(s, 2, 24, 31, 53, 53, 53, 53, 59)
	amount := func() int64 { return unit*draw.OneOf[int64](s, 0, 0, 1, 1, 2, 4) + int64(s.Index(4)) }
	limit := func() *int64 {
		if !s.Bool() {
			return nil
		}
		return ptr.To(amount())
	}
	cohorts := draw.OneOf(s, 1, 2, 2, 3)
	return shareIn{Nodes: draw.List(s, cohorts+1, cohorts+3, func(i int) kueueref.Node {
		n := kueueref.Node{Parent: min(i, cohorts) - 1, Cohort: i < cohorts, Weight: 1}
		quota := kueueref.Quota{Nominal: amount(), Lend: limit(), Borrow: limit()}
		if s.Chance(0.7) && i == 0 {
			quota.Nominal += 8 * unit // so that the borrowing limits below it bind
		}
		if n.Quota = map[string]kueueref.Quota{slot: quota}; !n.Cohort {
			n.Usage = map[string]int64{slot: amount() + quota.Nominal*draw.OneOf[int64](s, 0, 1, 1)}
		}
		return n
	})}
}

func drawSlots(s *draw.Source) (slots []string) {
	const most = 100
	flavors := s.Names(1, 70, "f", "g", "spot")
	for _, resource := range s.Names(1, kernels.MaxResources, "gpu", "cpu", "memory") {
		// Every resource gets a slot, and further flavors while there is room.
		for k, flavor := range flavors {
			if k == 0 || s.Chance(0.5) && len(slots) < most {
				slots = append(slots, nonEmpty(flavor)+":"+nonEmpty(resource))
			}
		}
	}
	return slots
}

func nonEmpty(name string) string {
	if name == "" {
		return "_"
	}
	return name
}

func drawParent(s *draw.Source, cohorts []int, deep bool) int {
	pick, root := s.Index(max(len(cohorts), 1)), s.Chance(0.05)
	switch {
	case root || len(cohorts) == 0:
		return -1
	case deep:
		return cohorts[len(cohorts)-1]
	}
	return cohorts[pick]
}

func drawWeight(s *draw.Source) float64 {
	const least = 1e-9 // itself out of range
	weight := s.Float(0, draw.OneOf(s, 4, 4, 4, 1e6, 4*least, math.MaxFloat64))
	if weight > 0 && weight <= least {
		return math.Nextafter(least, 1)
	}
	return weight
}

func drawAmount(s *draw.Source) int64 { return s.Int64(0, kueueref.Unlimited) }

func drawLimit(s *draw.Source) *int64 {
	if !s.Chance(0.3) {
		return nil
	}
	return ptr.To(drawAmount(s))
}

// drawUsage often borrows, unless it is thrifty: then it never does.
func drawUsage(s *draw.Source, nominal int64, thrifty bool) int64 {
	amount, onTop := drawAmount(s), s.Chance(0.4)
	switch {
	case thrifty:
		return min(amount, nominal)
	case onTop:
		return raised(nominal, amount)
	}
	return amount
}

// raised returns amount + more, stopping at Unlimited.
func raised(amount, more int64) int64 { return amount + min(more, kueueref.Unlimited-amount) }
