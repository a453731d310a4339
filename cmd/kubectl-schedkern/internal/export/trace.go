package export

import (
	"encoding/csv"
	"fmt"
	"math"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/gpu"
	"github.com/schedkern/schedkern/corpora/trace"
)

const mebibyte = 1 << 20

// slack is how far a sum of parts of GPUs may lie from a whole number by rounding.
const slack = 1e-6

// wholeGPUs counts the devices that some GPUs, or parts of them, are on.
func wholeGPUs(gpus float64) int { return int(math.Ceil(min(gpus, math.MaxInt32) - slack)) }

func (e *exporter) writeNodes(f *File) error {
	withGPUs := map[string]*gpu.Node{}
	for _, n := range e.gpus.Nodes {
		withGPUs[n.Name] = n
	}
	rows := [][]string{{"sn", "cpu_milli", "memory_mib", "gpu", "model"}}
	for _, node := range e.Nodes {
		n := trace.Node{Name: e.alias("node", node.Name), CPU: node.Allocatable[corev1.ResourceCPU], Memory: node.Allocatable[corev1.ResourceMemory] / mebibyte}
		if found := withGPUs[node.Name]; found != nil {
			n.GPUs, n.Model = len(freeGPUs(found)), e.model(found.Pools[0].Model)
		}
		if err := n.Check(); err != nil {
			return fmt.Errorf("node %s: %w", node.Name, err)
		}
		rows = append(rows, []string{textCell(n.Name), fmt.Sprint(n.CPU), fmt.Sprint(n.Memory), strconv.Itoa(n.GPUs), textCell(n.Model)})
	}
	if len(withGPUs) == 0 {
		e.Warnf("no node has a GPU, so `schedkern replay` will refuse %s", f.Name)
	}
	f.Holds = cluster.Count(len(rows)-1, "node")
	return csv.NewWriter(&f.Data).WriteAll(rows)
}

func (e *exporter) writePods(f *File) error {
	rows, anyGPU := [][]string{{"name", "cpu_milli", "memory_mib", "num_gpu", "gpu_milli", "gpu_spec"}}, false
	for _, pod := range e.Pods {
		p := e.tracePod(pod)
		if p.CPU == 0 && p.Memory == 0 && p.GPUs == 0 {
			continue
		}
		if err := p.Check(); err != nil {
			e.Warnf("pod %s is left out of %s: %v", pod.ID(), f.Name, err)
			continue
		}
		anyGPU = anyGPU || p.GPUs > 0
		rows = append(rows, []string{textCell(e.alias("pod", pod.ID())), fmt.Sprint(p.CPU), fmt.Sprint(p.Memory), strconv.Itoa(p.GPUs), strconv.Itoa(p.Milli), textCell(p.Models)})
	}
	if !anyGPU {
		e.Warnf("no pod asks for a GPU, so `schedkern replay` will refuse %s", f.Name)
	}
	f.Holds = cluster.Count(len(rows)-1, "pod") + ", without those that ask for nothing"
	return csv.NewWriter(&f.Data).WriteAll(rows)
}

// tracePod rounds a pod to a part of one GPU or to whole ones, as a trace has them.
func (e *exporter) tracePod(pod *cluster.Pod) trace.Pod {
	p := trace.Pod{CPU: pod.Request[corev1.ResourceCPU], Memory: (pod.Request[corev1.ResourceMemory] + mebibyte - 1) / mebibyte}
	gpus := e.gpus.Demand(pod)
	if gpus == 0 {
		return p
	}
	p.GPUs, p.Milli = max(wholeGPUs(gpus), 1), max(int(min(gpus, 1)*trace.WholeGPU+slack), 1)
	models := gpu.Models(pod.Placement)
	for i, model := range models {
		models[i] = e.model(model)
	}
	p.Models = strings.Join(models, "|")
	return p
}

// freeGPUs returns the free thousandths of each of a node's GPUs. Replicas and MIG
// instances are packed into as few as hold them, since a cluster does not say
// which GPU each is on.
func freeGPUs(n *gpu.Node) []int {
	free := []int{}
	var parts, idleParts float64
	for _, pool := range n.Pools {
		if pool.Size < 1 {
			parts, idleParts = parts+pool.Total(), idleParts+pool.Idle()
			continue
		}
		for _, d := range pool.Devices {
			free = append(free, int(math.Round(d.Free()*trace.WholeGPU)))
		}
	}
	for i := range wholeGPUs(parts) {
		free = append(free, int(math.Round(min(max(idleParts-float64(i), 0), 1)*trace.WholeGPU)))
	}
	return free
}

// textCell keeps a spreadsheet from taking a name for a formula.
func textCell(name string) string {
	if strings.IndexAny(strings.TrimLeft(name, " "), "=+-@\t\r\n") == 0 {
		return "'" + name
	}
	return name
}
