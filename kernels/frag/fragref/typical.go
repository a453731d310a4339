package fragref

import (
	"cmp"
	"maps"
	"slices"
)

// TypicalIn is the input of frag.typical.
type TypicalIn struct {
	Pods      []Run   `json:"pods"`
	CPUPods   bool    `json:"cpu_pods"`
	Threshold int     `json:"threshold"`
	Step      int     `json:"step"`
	GPUWeight float64 `json:"gpu_weight"`
}

// TypicalOut is the answer of frag.typical.
type TypicalOut struct {
	Typical    []Entry `json:"typical"`
	Categories []int   `json:"categories"`
}

// Typical finds the shapes of pod that make up most of a history.
func Typical(in TypicalIn) (TypicalOut, error) {
	if err := cmp.Or(checkRuns(in.Pods), checkFinite(in.GPUWeight)); err != nil {
		return TypicalOut{}, err
	}
	out := TypicalOut{Typical: []Entry{}, Categories: make([]int, 7)}
	weights, total := map[Pod]float64{}, 0.0
	for _, run := range in.Pods {
		if run.Count == 0 && !in.CPUPods {
			continue
		}
		for range run.Copies() {
			weights[run.Pod] += in.weight(run.Pod)
			total += in.weight(run.Pod)
			out.Categories[category(run.Pod)]++
		}
	}
	if err := checkFinite(total); err != nil {
		return TypicalOut{}, err
	}

	shapes := slices.SortedFunc(maps.Keys(weights), func(a, b Pod) int {
		return -cmp.Or(cmp.Compare(weights[a], weights[b]), compareNumbers(a, b), cmp.Compare(a.Model, b.Model))
	})
	n, sum := 0, 0.0
	for n < len(shapes) && !in.enough(n, sum, total) {
		sum += weights[shapes[n]]
		n++
	}
	for _, shape := range shapes[:n] {
		freq := weights[shape] / total
		if n < len(shapes) {
			freq /= sum / total
		}
		out.Typical = append(out.Typical, Entry{shape, Number(freq)})
	}
	return out, nil
}

func (in TypicalIn) weight(p Pod) float64 {
	if in.GPUWeight > 0 && p.Milli == 1000 {
		return 1 + float64(float64(p.Count)*in.GPUWeight)
	}
	return 1
}

// enough reports whether the list may end after n shapes that weigh sum.
func (in TypicalIn) enough(n int, sum, total float64) bool {
	threshold, step := 60, 10
	if in.Threshold > 0 {
		threshold = in.Threshold
	}
	if in.Step > 0 {
		step = in.Step
	}
	return n%step == 0 && sum >= (float64(threshold)*total)/100
}

func category(p Pod) int {
	switch {
	case p.Count == 0:
		return 0
	case p.Count == 1 && p.Milli < 1000:
		return 1
	case p.Count == 1:
		return 2
	case p.Count == 2:
		return 3
	case p.Count == 4:
		return 4
	case p.Count == 8:
		return 5
	}
	return 6
}

func compareNumbers(a, b Pod) int {
	return slices.Compare([]int64{a.CPU, int64(a.Milli), int64(a.Count)}, []int64{b.CPU, int64(b.Milli), int64(b.Count)})
}
