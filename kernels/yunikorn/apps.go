package yunikorn

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// An App is an application that waits to be served.
type App struct {
	Allocated Vector
	Priority  int32
}

// AppendApps appends the indices of apps to dst, in the order in which to serve
// them. The keys are Allocated, by [Compare] against total, and Priority. Full
// ties keep their order. More than [kernels.MaxItems] applications are refused.
func (s *Sorter) AppendApps(dst []int, policy Policy, apps []App, total []int64) ([]int, error) {
	n := len(apps)
	if n > kernels.MaxItems {
		return dst, errTooManyItems
	}
	s.reserve(4, n)
	priority, first, second, third := s.column(0, n), s.column(1, n), s.column(2, n), s.column(3, n)
	width := 0
	for i := range apps {
		width = max(width, len(apps[i].Allocated.Amounts))
	}
	s.divisors = s.divisors[:0]
	for r := range width {
		s.divisors = append(s.divisors, divisor(amountAt(total, r)))
	}
	putLeadingShares(first, second, third, apps, s.divisors)
	// Room for the worst case, so that more ties in a later call allocate nothing.
	s.tied, s.lists = slices.Grow(s.tied[:0], n), slices.Grow(s.lists[:0], n*width)

	columns := [][]uint64{priority, first, second, third}
	if policy.PriorityFirst {
		for i := range apps {
			priority[i] = priorityKey(apps[i].Priority)
		}
	} else {
		columns = columns[1:]
	}
	return s.appendSorted(dst, columns, func(tied []int) { s.sortByWholeLists(tied, apps, total, width) }), nil
}

// putLeadingShares stores the keys of each application's three greatest shares
// above 0, with 0 for any that is lacking. Where those of two applications first
// differ, so do the whole lists, and the same way; and three fit in registers.
func putLeadingShares(firsts, seconds, thirds []uint64, apps []App, divisors []float64) {
	firsts, seconds, thirds = firsts[:len(apps)], seconds[:len(apps)], thirds[:len(apps)]
	for i := range apps {
		amounts := apps[i].Allocated.Amounts
		var first, second, third int64
		for r, divisor := range divisors[:len(amounts)] {
			key := shareKey(float64(amounts[r]) / divisor)
			third = max(third, min(second, key))
			second = max(second, min(first, key))
			first = max(first, key)
		}
		firsts[i], seconds[i], thirds[i] = uint64(first), uint64(second), uint64(third)
	}
}

type tiedApp struct {
	list     []float64
	priority int32
	index    int
}

// sortByWholeLists orders applications whose leading shares are equal. If
// priority is the major key, so are their priorities.
func (s *Sorter) sortByWholeLists(indices []int, apps []App, total []int64, width int) {
	s.tied, s.lists = s.tied[:0], s.lists[:0]
	for _, i := range indices {
		start := len(s.lists)
		s.lists = appendShareList(s.lists, &apps[i].Allocated, total, width)
		s.tied = append(s.tied, tiedApp{s.lists[start:], apps[i].Priority, i})
	}
	slices.SortFunc(s.tied, func(a, b tiedApp) int {
		return cmp.Or(slices.Compare(a.list, b.list), cmp.Compare(b.priority, a.priority), cmp.Compare(a.index, b.index))
	})
	for at := range indices {
		indices[at] = s.tied[at].index
	}
}
