package yunikorn

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/kernels/internal/scratch"
)

// An App is an application that waits to be served.
type App struct {
	Allocated Vector
	Priority  int32
}

// AppendAppOrder appends the indices of apps to dst, in the order in which to serve
// them. The keys are Allocated, by [Total.Compare], and Priority. Full ties keep
// their order. More than [kernels.MaxItems] applications are refused.
func (s *Sorter) AppendAppOrder(dst []int, policy Policy, apps []App, total *Total) ([]int, error) {
	n := len(apps)
	if err := checkCount(n); err != nil || n == 0 {
		return dst, err
	}
	s.keys, s.leads, s.priorities = scratch.Resized(s.keys, n), scratch.Resized(s.leads, n), scratch.Resized(s.priorities, n)
	width := s.putLeads(apps, total)
	// Room for the worst case, so that more ties in a later call allocate nothing.
	s.tied, s.lists = scratch.Resized(s.tied, n), scratch.Resized(s.lists, n*width)

	dst = s.radix.AppendSorted(dst, s.keys)
	sorted := dst[len(dst)-n:]
	for at := repair(sorted, s.leads, 1); at < n; {
		start, end := groupAround(sorted, s.keys, at)
		s.sortByWholeLists(sorted[start:end], apps, total, width)
		at = repair(sorted, s.leads, end)
	}
	if policy.PriorityFirst {
		s.sortByPriority(sorted, apps)
	}
	return dst, nil
}

// sortByPriority sorts some applications stably, the highest priority first.
func (s *Sorter) sortByPriority(indices []int, apps []App) {
	for _, i := range indices {
		s.priorities[i] = priorityKey(apps[i].Priority)
	}
	s.radix.Sort(indices, s.priorities)
}

// groupAround returns the bounds of the run around sorted[at] whose keys have the
// same upper half. No application belongs outside its own such run.
func groupAround(sorted []int, keys []uint64, at int) (start, end int) {
	half := keys[sorted[at]] >> 32
	for start = at; start > 0 && keys[sorted[start-1]]>>32 == half; {
		start--
	}
	for end = at + 1; end < len(sorted) && keys[sorted[end]]>>32 == half; {
		end++
	}
	return start, end
}

type tiedApp struct{ list, index int } // list is an offset into Sorter.lists

// sortByWholeLists orders some applications by share list, priority and index.
func (s *Sorter) sortByWholeLists(indices []int, apps []App, total *Total, width int) {
	if len(indices) >= longTie {
		s.sortByPriority(indices, apps)
	}
	tied, lists := s.tied[:len(indices)], s.lists
	for at, i := range indices {
		tied[at] = tiedApp{at * width, i}
		total.putShareList(lists[at*width:][:width], &apps[i].Allocated)
	}
	slices.SortFunc(tied, func(a, b tiedApp) int {
		for r, share := range lists[a.list:][:width] {
			if other := lists[b.list+r]; share != other {
				return cmp.Compare(share, other)
			}
		}
		return cmp.Or(cmp.Compare(apps[b.index].Priority, apps[a.index].Priority), a.index-b.index)
	})
	for at := range indices {
		indices[at] = tied[at].index
	}
}
