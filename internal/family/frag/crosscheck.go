package frag

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels/frag"
)

// The fast version has several calls for one answer, and a binding times only
// one. The others are held to it here, outside the timed call. A panic is how a
// binding reports that, and the harness turns it into a finding.

func agree[T comparable](call string, got, want T) {
	if got != want {
		panic(fmt.Sprintf("%s gives %+v, want %+v", call, got, want))
	}
}

// crossCheckRefusal takes a cluster of one node. If that refuses the pod a score,
// it must refuse it a place too, and stay as it was.
func crossCheckRefusal(table *frag.Table, cluster *frag.Cluster, pod *frag.Pod) {
	node, _ := cluster.Node(0)
	if want := table.Score(&node, pod); want.Err() != nil {
		agree("Cluster.Place", cluster.Place(0, pod, 0), want.Err())
		agree("Node.AppendGPUs", len(node.AppendGPUs(nil, pod, 0)), 0)
		agree("Placement.GPU", want.GPU(), -1)
		after, _ := cluster.Node(0)
		agree("a refused Place", after, node)
	}
}

// crossCheckScore takes a cluster of one node, which admits the pod.
func crossCheckScore(table *frag.Table, cluster *frag.Cluster, pod *frag.Pod, want frag.Placement) {
	node, _ := cluster.Node(cluster.Len() - 1)
	_, best := cluster.Best(pod)
	agree("Cluster.Best", best, want)
	agree("Table.Score", table.Score(&node, pod), want)
	agree("Table.AppendScores", table.AppendScores(nil, &node, slices.Repeat([]frag.Pod{*pod}, 2))[1], want)

	taken := node
	taken.SetCPU(node.CPU() - pod.CPU())
	for _, gpu := range node.AppendGPUs(nil, pod, want.GPU()) {
		agree("Node.SetFree", taken.SetFree(gpu, node.Free(gpu)-pod.Milli()), nil)
	}
	agree("Cluster.Place", cluster.Place(0, pod, want.GPU()), nil)
	placed, _ := cluster.Node(0)
	agree("taking the GPUs one by one", taken, placed)
	agree("Cluster.Set", cluster.Set(0, &node), nil)
}
