package trial

import "time"

// affordableLayouts keeps linking in proportion to running. Where a link is slow,
// more pairs in fewer layouts buy most of the same certainty for far less.
func (s Settings) affordableLayouts() int {
	const linkingPerBudget, fewest = 18, 16
	return min(s.Layouts, max(int(linkingPerBudget*s.Budget.Seconds()/max(s.LinkTime, time.Millisecond).Seconds()), fewest))
}

// Cost estimates the time for some benchmarks of one package, deadline aside: if
// every verdict is clear at the first look, and if none is ever.
func (s Settings) Cost(benchmarks int) (least, most time.Duration) {
	layouts := s.affordableLayouts()
	most = time.Duration(layouts)*s.LinkTime + time.Duration(benchmarks)*s.Budget
	return most / time.Duration(layouts) * time.Duration(min(firstLook, layouts)), most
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
