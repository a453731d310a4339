package trace

import (
	"fmt"
	"math"
)

// The figures in this file describe the GPU nodes and the default pod list of
// the openb trace. No row of the trace is used.

var nodeKinds = []struct {
	count, gpus int
	cores, gib  int64
	model       string
}{
	{549, 8, 96, 384, "G2"}, {39, 8, 128, 768, "G3"}, {2, 1, 128, 1024, "A10"},
	{387, 2, 104, 512, "T4"}, {17, 4, 96, 384, "T4"},
	{107, 2, 16, 120, "P100"}, {22, 2, 64, 256, "P100"}, {3, 1, 8, 60, "P100"}, {2, 2, 8, 60, "P100"},
	{21, 8, 96, 768, "V100M32"}, {9, 4, 48, 368, "V100M32"},
	{28, 4, 32, 128, "V100M16"}, {19, 1, 8, 32, "V100M16"}, {7, 8, 64, 256, "V100M16"}, {1, 8, 82, 336, "V100M16"},
}

// SyntheticNodes returns 1,213 nodes with 6,212 GPUs, of the kinds in the openb trace.
func SyntheticNodes() []Node {
	var nodes []Node
	for _, kind := range nodeKinds {
		for range kind.count {
			name := fmt.Sprintf("node-%04d", len(nodes))
			nodes = append(nodes, Node{name, kind.cores * 1000, kind.gib * 1024, kind.gpus, kind.model})
		}
	}
	return nodes
}

// quantiles are the least value, those at 10%, 50% and 90%, and the greatest.
type quantiles [5]float64

func (q quantiles) at(p float64) int64 {
	knots := quantiles{0, 0.1, 0.5, 0.9, 1}
	i := 1
	for p > knots[i] {
		i++
	}
	return int64(q[i-1] + float64((q[i]-q[i-1])*((p-knots[i-1])/(knots[i]-knots[i-1]))))
}

// A podGroup is the pods that ask for one number of GPUs, or for a part of one.
type podGroup struct {
	percent     float64
	shapes      int
	gpus        int
	millis      []int // dealt in turn to the shapes that are not leaders
	cpu, memory quantiles
	leaders     []leader
}

// A leader is one of the commonest shapes. Its memory is the given quantile of its group's.
type leader struct {
	percent  float64
	cpu      int64
	milli    int
	quantile float64
}

var podGroups = []podGroup{
	{13.35, 10, 0, []int{0}, quantiles{8000, 8000, 12500, 32000, 32000}, quantiles{8192, 30517, 51200, 57344, 65536},
		[]leader{{4.5, 12500, 0, 0.5}}},
	{37.76, 39, 1, []int{470, 320, 650, 230, 460, 590, 160, 550, 220, 370, 810, 50},
		quantiles{1000, 3152, 4000, 11908, 12000}, quantiles{2048, 5600, 15258, 47104, 47104},
		[]leader{{12.8, 3152, 810, 0.1}, {4.8, 11908, 470, 0.9}}},
	{47.98, 29, 1, []int{WholeGPU}, quantiles{1000, 3152, 11400, 16000, 24200}, quantiles{0, 5600, 48128, 64512, 125952},
		[]leader{{10.7, 11300, WholeGPU, 0.5}, {7.3, 11400, WholeGPU, 0.5}, {5.8, 3152, WholeGPU, 0.1}}},
	{0.20, 5, 2, []int{WholeGPU}, quantiles{6000, 6000, 16200, 30200, 30200}, quantiles{43008, 43008, 66560, 160768, 160768}, nil},
	{0.18, 3, 4, []int{WholeGPU}, quantiles{32000, 32000, 32200, 60200, 60200}, quantiles{131072, 131072, 132096, 320512, 320512}, nil},
	{0.54, 5, 8, []int{WholeGPU}, quantiles{64000, 64200, 88000, 88000, 120200}, quantiles{262144, 263168, 327680, 327680, 737280}, nil},
}

// SyntheticPods returns about 8,150 made-up pods, always the same, with the
// kinds, commonest shapes and spread of requests of the default openb list.
func SyntheticPods() []Pod {
	const total = 8152
	var pods []Pod
	add := func(percent float64, p Pod) {
		for range max(1, int(math.Round(percent*total/100))) {
			p.Name = fmt.Sprintf("pod-%04d", len(pods))
			pods = append(pods, p)
		}
	}
	for _, g := range podGroups {
		rest := g.percent
		for _, l := range g.leaders {
			add(l.percent, Pod{CPU: l.cpu, Memory: g.memory.at(l.quantile), GPUs: g.gpus, Milli: l.milli})
			rest -= l.percent
		}
		weights, sum := tailWeights(g.shapes - len(g.leaders))
		for i, weight := range weights {
			// Steps of the golden ratio spread the common and the rare shapes alike over the range.
			_, p := math.Modf(0.5 + float64(float64(i)*math.Phi))
			add(rest*weight/sum, Pod{CPU: g.cpu.at(p), Memory: g.memory.at(p), GPUs: g.gpus, Milli: g.millis[i%len(g.millis)]})
		}
	}
	return pods
}

// tailWeights fall geometrically, at the rate that has about 35 shapes cover 95% of the pods.
func tailWeights(n int) (weights []float64, sum float64) {
	for weight := 1.0; len(weights) < n; weight = float64(weight * 0.8) {
		weights, sum = append(weights, weight), sum+weight
	}
	return weights, sum
}
