package frag

import (
	"slices"

	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
)

// nodeWorkloads repeats the batch workloads on a cluster of a user's own nodes.
func nodeWorkloads(node trace.Node) []family.Workload {
	cluster := clusterOf(node)
	return []family.Workload{
		{
			Name: "frag-node-amount", Summary: "the fragmentation of each of 1,213 partly filled nodes of the given kind",
			Elements: traceNodes, Vector: true, Setup: measureAll.On(cluster),
		},
		{
			Name: "frag-node-score", Summary: "the scores of one of 32 typical pods on those nodes",
			Elements: traceNodes, Vector: true, Setup: scoreAll.On(cluster),
		},
		{
			Name: "frag-node-balance", Summary: "the gains of one of those pods on those nodes",
			Elements: traceNodes, Setup: balanceAll.On(cluster),
		},
	}
}

// clusterOf fills copies of a node, from not at all to nearly full, with the
// production trace's typical pods. Those accept any model.
func clusterOf(node trace.Node) family.Inputs[sample] {
	return func() ([]sample, error) {
		recorded, _, err := amount.Load("frag-amount")
		if err != nil {
			return nil, err
		}
		m, s := newMaker(1), sample{typical: recorded.Typical}
		for range 32 {
			s.pods = append(s.pods, m.drawFrom(s.typical))
		}
		for range traceNodes {
			n := fragref.Node{CPU: node.CPU, GPUs: slices.Repeat([]int{frag.Whole}, node.GPUs), Model: node.Model}
			for range m.IntN(1 + 3*node.GPUs/2) {
				placeOnFirstGPUs(&n, m.drawFrom(s.typical))
			}
			s.nodes = append(s.nodes, n)
		}
		return []sample{s}, nil
	}
}

// drawFrom picks a pod by its frequency.
func (m maker) drawFrom(typical []fragref.Entry) fragref.Pod {
	left := float64(m.Float64() * weight(typical))
	for _, e := range typical {
		if left -= float64(e.Freq); left < 0 {
			return e.Pod
		}
	}
	return typical[0].Pod
}

// placeOnFirstGPUs does nothing if the pod does not fit.
func placeOnFirstGPUs(n *fragref.Node, p fragref.Pod) {
	if out, err := fragref.Score(fragref.ScoreIn{Node: *n, Pod: p}); err == nil { // with no typical list, all GPUs tie
		n.CPU -= p.CPU
		for _, j := range out.GPUs {
			n.GPUs[j] -= p.Milli
		}
	}
}
