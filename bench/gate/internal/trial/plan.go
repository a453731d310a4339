package trial

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// affordableLayouts keeps linking in proportion to running. Where a link is slow,
// more pairs in fewer layouts buy most of the same certainty for far less.
func (s Settings) affordableLayouts() int {
	const linkingPerBudget, fewest = 18, 16
	return min(s.Layouts, max(int(linkingPerBudget*s.Budget.Seconds()/max(s.LinkTime, time.Millisecond).Seconds()), fewest))
}

// Cost estimates the time for the benchmarks of one package, deadline aside: if
// every verdict is clear at the first look, and if none is ever.
func (s Settings) Cost(benchmarks []Benchmark) (least, most time.Duration) {
	const probes = 2
	all := time.Duration(s.affordableLayouts())
	first := min(firstLook, all)
	var layouts time.Duration // that any benchmark can use
	for _, b := range benchmarks {
		floor := (MinLayouts + probes) * b.Operation
		least, most = least+max(s.Budget/all*first, floor), most+max(s.Budget, floor)
		layouts = max(layouts, MinLayouts, min(all, s.Budget/max(b.Operation, 1)))
	}
	return least + min(first, layouts)*s.LinkTime, most + layouts*s.LinkTime
}

// shed gives up the slowest benchmarks until the rest can reach MinLayouts before
// the context's end. They share each layout, so otherwise none would get a verdict.
func (r *series) shed(ctx context.Context, layout int) {
	end, _ := ctx.Deadline()
	if r.Deadline.IsZero() || end.IsZero() || layout >= MinLayouts {
		return
	}
	pairTime := func(t *trial) time.Duration { return max(t.pairTime(), t.Operation) }
	for len(r.open) > 1 {
		round := r.LinkTime
		for _, t := range r.open {
			round += pairTime(t)
		}
		if round*time.Duration(MinLayouts-layout) <= time.Until(end) {
			return
		}
		slowest := slices.MaxFunc(r.open, func(a, b *trial) int { return cmp.Compare(pairTime(a), pairTime(b)) })
		r.close(func(t *trial) bool { return t == slowest })
	}
}

// plan returns the number of layouts to aim for, and sets each open trial's
// allowance. It goes by clocks alone, never by ratios, so it cannot bias a verdict.
func (r *series) plan() int {
	layouts := r.affordableLayouts()
	var running time.Duration
	for _, t := range r.open {
		t.allowance = r.Budget
		running += max(r.Budget-t.spent, 0)
	}
	if !r.Deadline.IsZero() && len(r.open) > 0 {
		left := max(time.Until(r.Deadline), 0) / 10 * 9 // a step may run late
		// If time is short for both, linking and running get half each.
		more := min(layouts-r.linked, int(max(left/2, left-running)/max(r.LinkTime, 1)))
		layouts = r.linked + max(more, 0)
		left -= time.Duration(layouts-r.linked) * r.LinkTime
		for _, t := range r.open {
			t.allowance = min(r.Budget, t.spent+left/time.Duration(len(r.open)))
		}
	}
	return max(layouts, r.linked, MinLayouts)
}
