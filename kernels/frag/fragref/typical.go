package fragref

import (
	"cmp"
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
		sum := weights[run.Pod]
		for range run.Copies() {
			sum += in.weight(run.Pod)
			total += in.weight(run.Pod)
		}
		weights[run.Pod] = sum
		out.Categories[category(run.Pod)] += run.Copies()
	}
	if err := checkFinite(total); err != nil {
		return TypicalOut{}, err
	}

	shapes := ranked(weights)
	n, sum := 0, 0.0
	for n < len(shapes) && !in.enough(n, sum, total) {
		sum += shapes[n].weight
		n++
	}
	for _, s := range shapes[:n] {
		freq := s.weight / total
		if n < len(shapes) {
			freq /= sum / total
		}
		out.Typical = append(out.Typical, Entry{s.Pod, Number(freq)})
	}
	return out, nil
}

type shape struct {
	Pod
	weight float64
}

// ranked lists the shapes by descending weight, numbers and model.
func ranked(weights map[Pod]float64) []shape {
	var shapes []shape
	for pod, weight := range weights {
		shapes = append(shapes, shape{pod, weight})
	}
	slices.SortFunc(shapes, func(a, b shape) int {
		return -cmp.Or(cmp.Compare(a.weight, b.weight), compareNumbers(a.Pod, b.Pod), cmp.Compare(a.Model, b.Model))
	})
	return shapes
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
