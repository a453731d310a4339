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
	if err := checkCount(len(apps)); err != nil {
		return dst, err
	}
	return s.appendAppOrder(dst, policy, apps, total.loaded()), nil
}

func (s *Sorter) appendAppOrder(dst []int, policy Policy, apps []App, total *Total) []int {
	n := len(apps)
	if n == 0 {
		return dst
	}
	s.keys, s.prefixes, s.priorities = scratch.Resized(s.keys, n), scratch.Resized(s.prefixes, n), scratch.Resized(s.priorities, n)
	amounts := s.putPrefixes(apps, total)
	// Room for the worst case, so that more ties in a later call allocate nothing.
	s.tied, s.lists = scratch.Resized(s.tied, n), scratch.Resized(s.lists, amounts)
	s.repeats, s.members, s.next = scratch.Resized(s.repeats, n), scratch.Resized(s.members, n), scratch.Resized(s.next, n)

	dst = s.radix.AppendSorted(dst, s.keys)
	sorted := dst[len(dst)-n:]
	if repeats := s.repair(sorted, apps, total); policy.PriorityFirst {
		s.sortByPriority(sorted, apps)
	} else {
		s.sortRepeats(sorted, repeats, apps)
	}
	return dst
}

// sortByPriority sorts some applications stably, the highest priority first.
func (s *Sorter) sortByPriority(indices []int, apps []App) {
	for _, i := range indices {
		s.priorities[i] = priorityKey(apps[i].Priority)
	}
	s.radix.Sort(indices, s.priorities)
}

// repair turns the order of the keys into that of share list, priority and index.
// It leaves the commonest ties to its caller, and returns them: the positions that
// repeat the allocation before them.
func (s *Sorter) repair(sorted []int, apps []App, total *Total) (repeats []int32) {
	repeats, settled := s.repeats[:0], 0
	for at := range doubts(sorted, s.prefixes) {
		switch {
		case at < settled:
		case apps[sorted[at-1]].Allocated.equals(&apps[sorted[at]].Allocated):
			repeats = append(repeats, int32(at))
		default:
			start, end := groupAround(sorted, s.keys, at)
			if group := sorted[start:end]; !sortByPrefix(group, s.prefixes) {
				s.sortByWholeLists(group, apps, total)
			}
			for len(repeats) > 0 && int(repeats[len(repeats)-1]) > start {
				repeats = repeats[:len(repeats)-1]
			}
			settled = end
		}
	}
	return repeats
}

// sortRepeats sorts each run of identical allocations by priority. One sort serves
// all the runs, whose members are then dealt back to them. It overwrites s.keys.
func (s *Sorter) sortRepeats(sorted []int, repeats []int32, apps []App) {
	members, runOf := s.members[:0], s.keys
	var run int32 // is known by its first position
	for i, at := range repeats {
		if i == 0 || repeats[i-1] != at-1 {
			run = at - 1
			s.next[run], runOf[sorted[run]], members = run, uint64(run), append(members, sorted[run])
		}
		runOf[sorted[at]], members = uint64(run), append(members, sorted[at])
	}
	s.sortByPriority(members, apps)
	for _, app := range members {
		next := &s.next[runOf[app]]
		sorted[*next] = app
		*next++
	}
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
func (s *Sorter) sortByWholeLists(indices []int, apps []App, total *Total) {
	tied, lists := s.tied[:len(indices)], s.lists
	var start, end int32
	for at, i := range indices {
		// Identical allocations mostly arrive side by side, and need only one list.
		if at == 0 || !apps[i].Allocated.equals(&apps[indices[at-1]].Allocated) {
			start, end = end, end+int32(len(total.shareList(lists[end:], &apps[i].Allocated)))
		}
		tied[at] = tiedApp{start, end, apps[i].Priority, int32(i)}
	}
	slices.SortFunc(tied, func(a, b tiedApp) int {
		byShare := compareLists(lists[a.start:a.end], lists[b.start:b.end])
		return cmp.Or(byShare, cmp.Compare(b.priority, a.priority), cmp.Compare(a.index, b.index))
	})
	for at := range indices {
		indices[at] = int(tied[at].index)
	}
}
