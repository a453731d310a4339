package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/corpora/trace"
)

// A placement says where a pod went, by positions in the study's own lists.
type placement struct {
	pod, node int
	gpus      []int
}

// audit recounts the placements from the raw requests. It shares nothing with
// the simulator's bookkeeping.
func audit(nodes []trace.Node, pods []trace.Pod, placements []placement, allocated int64) error {
	cpu, memory := make([]int64, len(nodes)), make([]int64, len(nodes))
	milli := map[[2]int]int{}
	for _, placed := range placements {
		pod, node := pods[placed.pod], nodes[placed.node]
		cpu[placed.node] += pod.CPU
		memory[placed.node] += pod.Memory
		fault := ""
		switch {
		case cpu[placed.node] > node.CPU:
			fault = "over-commits its CPU"
		case memory[placed.node] > node.Memory:
			fault = "over-commits its memory"
		case len(slices.Compact(slices.Sorted(slices.Values(placed.gpus)))) != pod.GPUs:
			fault = fmt.Sprintf("has the GPUs %v, and asks for %d", placed.gpus, pod.GPUs)
		case pod.GPUs > 0 && !listsModel(pod.Models, node.Model):
			fault = "does not accept its model"
		}
		for _, gpu := range placed.gpus {
			device := [2]int{placed.node, gpu}
			if milli[device] += pod.Milli; gpu < 0 || gpu >= node.GPUs || milli[device] > trace.WholeGPU {
				fault = fmt.Sprintf("over-commits GPU %d", gpu)
			}
			allocated -= int64(pod.Milli)
		}
		if fault != "" {
			return fmt.Errorf("audit: pod %q on node %q %s", pod.Name, node.Name, fault)
		}
	}
	if allocated != 0 {
		return fmt.Errorf("audit: the allocated GPU is off by %d thousandths", allocated)
	}
	return nil
}

func listsModel(models, model string) bool {
	if models == "" {
		return true
	}
	return model != "" && (strings.Trim(models, "|") == "" || slices.Contains(strings.Split(models, "|"), model))
}
