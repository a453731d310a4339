package yunikorn

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
)

// An App is an application that waits to be served.
type App struct {
	Allocated Vector
	Priority  int32
}

// AppendAppOrder appends the indices of apps to dst, in the order in which to serve
// them. The keys are Allocated, by [Total.Compare], and Priority. Full ties keep
// their order. More than [kernels.MaxItems] applications are refused with
// [kernels.ErrTooLarge].
func (s *Sorter) AppendAppOrder(dst []int, policy Policy, apps []App, total *Total) ([]int, error) {
	n := len(apps)
	if err := checkCount(n); err != nil || n == 0 {
		return dst, err
	}
	s.keys, s.prefixes, s.priorities = scratch.Resized(s.keys, n), scratch.Resized(s.prefixes, n), scratch.Resized(s.priorities, n)
	amounts := s.putPrefixes(apps, total)
	// Room for the worst case, so that more ties in a later call allocate nothing.
	s.tied, s.lists = scratch.Resized(s.tied, n), scratch.Resized(s.lists, amounts)

	dst = s.radix.AppendSorted(dst, s.keys)
	sorted := dst[len(dst)-n:]
	for at := repair(sorted, s.prefixes, 1); at < n; {
		start, end := groupAround(sorted, s.keys, at)
		s.sortByWholeLists(sorted[start:end], apps, total)
		at = repair(sorted, s.prefixes, end)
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

// A tiedApp is an application that its prefix could not place.
type tiedApp struct {
	start, end      int32 // of its share list in Sorter.lists, which holds at most 2²⁸ shares
	priority, index int32
}

// sortByWholeLists orders some applications by share list, priority and index.
//
// Most ties are between applications with identical allocations. Those arrive
// side by side and in index order, and need only one list between them.
func (s *Sorter) sortByWholeLists(indices []int, apps []App, total *Total) {
	tied, lists, end := s.tied[:0], s.lists, int32(0)
	for rest := indices; len(rest) > 0; {
		equal := equalRun(rest, apps)
		if len(equal) > 1 {
			s.sortByPriority(equal, apps)
		}
		if len(equal) == len(indices) {
			return
		}
		start := end
		end += int32(len(total.shareList(lists[start:], &apps[equal[0]].Allocated)))
		for _, i := range equal {
			tied = append(tied, tiedApp{start, end, apps[i].Priority, int32(i)})
		}
		rest = rest[len(equal):]
	}
	slices.SortFunc(tied, func(a, b tiedApp) int {
		byShare := compareLists(lists[a.start:a.end], lists[b.start:b.end])
		return cmp.Or(byShare, cmp.Compare(b.priority, a.priority), cmp.Compare(a.index, b.index))
	})
	for at := range indices {
		indices[at] = int(tied[at].index)
	}
}

// equalRun returns the start of indices whose applications all hold the same.
func equalRun(indices []int, apps []App) []int {
	first := &apps[indices[0]].Allocated
	for n := 1; n < len(indices); n++ {
		if other := &apps[indices[n]].Allocated; other.listed != first.listed || !slices.Equal(other.amounts, first.amounts) {
			return indices[:n]
		}
	}
	return indices
}
