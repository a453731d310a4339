package fragref

import (
	"cmp"
	"strings"
)

// The classes, by index.
const (
	lackBoth = iota
	lackGPU
	satisfied
	lackCPU
	cpuOnlySatisfied
	cpuOnlyLackCPU
	noAccess
	numClasses
)

// Classes returns the names of the classes, by index.
func Classes() []string {
	return []string{"q1_lack_both", "q2_lack_gpu", "q3_satisfied", "q4_lack_cpu", "xl_satisfied", "xr_lack_cpu", "no_access"}
}

// ClassifyIn is the input of frag.classify.
type ClassifyIn struct {
	Node Node `json:"node"`
	Pod  Pod  `json:"pod"`
}

// ClassifyOut is the answer of frag.classify.
type ClassifyOut struct {
	Class      string `json:"class"`
	Accessible bool   `json:"accessible"`
	Stranded   int    `json:"stranded"`
}

// Classify says whether the pod can use the node's GPUs, and if not, why.
func Classify(in ClassifyIn) (ClassifyOut, error) {
	if err := cmp.Or(in.Node.check(), in.Pod.check()); err != nil {
		return ClassifyOut{}, err
	}
	access := accessible(in.Node, in.Pod)
	return ClassifyOut{
		Class:      Classes()[class(in.Node, in.Pod, access)],
		Accessible: access,
		Stranded:   stranded(in.Node, in.Pod.Milli),
	}, nil
}

func class(n Node, p Pod, accessible bool) int {
	if p.Count == 0 {
		if cpuFits(n, p) {
			return cpuOnlySatisfied
		}
		return cpuOnlyLackCPU
	}
	if !accessible {
		return noAccess
	}
	if gpusFit(n, p) {
		if cpuFits(n, p) {
			return satisfied
		}
		return lackCPU
	}
	if cpuFits(n, p) {
		return lackGPU
	}
	return lackBoth
}

func accessible(n Node, p Pod) bool {
	if p.Model == "" {
		return true
	}
	if n.Model == "" {
		return false
	}
	for name := range strings.SplitSeq(p.Model, "|") {
		if name == n.Model {
			return true
		}
	}
	return strings.Trim(p.Model, "|") == "" // it has no names
}

func stranded(n Node, milli int) int {
	sum := 0
	for _, free := range n.GPUs {
		if free < milli {
			sum += free
		}
	}
	return sum
}

func cpuFits(n Node, p Pod) bool { return n.CPU >= p.CPU }

func gpusFit(n Node, p Pod) bool {
	enough := 0
	for _, free := range n.GPUs {
		if free >= p.Milli {
			enough++
		}
	}
	return enough >= max(p.Count, 1)
}

// fits reports whether the pod could be placed, were it not for models.
func fits(n Node, p Pod) bool { return cpuFits(n, p) && (p.Count == 0 || gpusFit(n, p)) }
