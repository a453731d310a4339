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
	s.divisors = s.divisors[:0]
	for i := range apps {
		amounts := apps[i].Allocated.Amounts
		for r := len(s.divisors); r < len(amounts); r++ {
			s.divisors = append(s.divisors, divisor(amountAt(total, r)))
		}
		a, b, c := leadingShares(amounts, s.divisors)
		first[i], second[i], third[i] = uint64(a), uint64(b), uint64(c)
	}
	width := len(s.divisors)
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

// leadingShares returns the keys of the three greatest shares above 0, with 0
// for any that is lacking. Where those of two vectors first differ, so do the
// whole lists, and the same way; and three fit in registers.
//
//go:noinline
func leadingShares(amounts []int64, divisors []float64) (first, second, third int64) {
	divisors = divisors[:len(amounts)]
	for r, amount := range amounts {
		key := shareKey(float64(amount) / divisors[r])
		first, key = max(first, key), min(first, key)
		second, key = max(second, key), min(second, key)
		third = max(third, key)
	}
	return first, second, third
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
