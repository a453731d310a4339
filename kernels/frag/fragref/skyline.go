package fragref

import (
	"cmp"
	"slices"
)

// SkylineIn is the input of frag.skyline.
type SkylineIn struct {
	Pods  []Run  `json:"pods"`
	Nodes []Node `json:"nodes"`
}

// SkylineOut is the answer of frag.skyline.
type SkylineOut struct {
	Skyline []Pod `json:"skyline"`
	Frag    []int `json:"frag"`
}

// Skyline finds the minimal pods, and the free GPU of each node that none fits.
func Skyline(in SkylineIn) (SkylineOut, error) {
	if err := cmp.Or(checkRuns(in.Pods), checkNodes(in.Nodes)); err != nil {
		return SkylineOut{}, err
	}
	out := SkylineOut{Skyline: minimal(in.Pods), Frag: make([]int, len(in.Nodes))}
	for i, n := range in.Nodes {
		if !slices.ContainsFunc(out.Skyline, func(p Pod) bool { return fits(n, p) }) {
			out.Frag[i] = n.Total()
		}
	}
	return out, nil
}

// minimal goes through the pods in ascending order, where whatever hides a pod
// comes before it. Of the pods kept with one milli, the last has the least
// count, so it alone needs to be remembered.
func minimal(runs []Run) []Pod {
	runs = slices.Clone(runs)
	slices.SortStableFunc(runs, func(a, b Run) int { return compareNumbers(a.Pod, b.Pod) })
	skyline, rivals := []Pod{}, []Pod{}
	for _, r := range runs {
		if slices.ContainsFunc(rivals, func(q Pod) bool { return q.Milli <= r.Milli && q.Count <= r.Count }) {
			continue
		}
		skyline = append(skyline, r.Pod)
		rivals = append(slices.DeleteFunc(rivals, func(q Pod) bool { return q.Milli == r.Milli }), r.Pod)
	}
	return skyline
}
