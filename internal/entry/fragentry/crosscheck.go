package fragentry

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
		panic(fmt.Sprintf("%s gives %+v, but the cluster %+v", call, got, want))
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
