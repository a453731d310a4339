package fragref

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/kernels"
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
	prices := priceList(out.Skyline)
	for i, n := range in.Nodes {
		if !prices.anyFits(n) {
			out.Frag[i] = n.Total()
		}
	}
	return out, nil
}

// prices holds, by count and then by milli, the least CPU of a pod that asks for so
// many GPUs and for no more than so much of each, or -1. It spares trying every pod
// on every node.
type prices map[int][]int64

func priceList(skyline []Pod) prices {
	list := prices{}
	for _, p := range skyline { // by ascending CPU
		if p.Count > kernels.MaxGPUs {
			continue
		}
		if list[p.Count] == nil {
			list[p.Count] = slices.Repeat([]int64{-1}, 1001)
		}
		for milli, cpu := p.Milli, list[p.Count]; milli <= 1000 && cpu[milli] < 0; milli++ {
			cpu[milli] = p.CPU
		}
	}
	return list
}

func (list prices) anyFits(n Node) bool {
	// A pod can have, of each of count GPUs, what the count-th freest one has.
	offers := append(slices.Sorted(slices.Values(n.GPUs)), 1000)
	slices.Reverse(offers)
	for count, milli := range offers {
		if cpu := list[count]; cpu != nil && 0 <= cpu[milli] && cpu[milli] <= n.CPU {
			return true
		}
	}
	return false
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
