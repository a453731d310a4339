package frag

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/isa"
)

var (
	classifyChecks = []family.Check[fragref.ClassifyIn, fragref.ClassifyOut]{{Of: "Node.Model", Run: checkModel}}
	amountChecks   = []family.Check[fragref.MeasureIn, fragref.AmountOut]{{Of: "Table.Fragmentation", Run: checkFragmentation}}
	scoreChecks    = []family.Check[fragref.ScoreIn, fragref.ScoreOut]{{Of: "scoring and placing", Run: checkPlacing}}
)

func agree[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s gives %+v, want %+v", what, got, want)
	}
	return nil
}

func checkModel(t *family.Trial[fragref.ClassifyIn, fragref.ClassifyOut], _ isa.Set) error {
	return agree("it", new(builder).node(t.In.Node).Model(), t.In.Node.Model)
}

func checkFragmentation(t *amountTrial, _ isa.Set) error {
	var b builder
	return agree("it", b.table(t.In.Typical).Fragmentation(b.node(t.In.Node)), t.Out.Score)
}

// checkPlacing holds the other ways to a score to the binding's, and places the pod.
func checkPlacing(t *scoreTrial, set isa.Set) error {
	var b builder
	node, pod, table := b.node(t.In.Node), b.pod(t.In.Pod), b.table(t.In.Typical)
	cluster := b.cluster(table, []frag.Node{*node}, set)
	t.Require(b.err)
	want := cluster.AppendScores(nil, pod)[0]
	if want.Err() != nil {
		return checkRefused(cluster, table.Score(node, pod), node, pod)
	}
	_, best := cluster.Best(pod)
	err := cmp.Or(
		agree("Cluster.Best", best, want),
		agree("Table.Score", table.Score(node, pod), want),
		agree("Table.AppendScores", table.AppendScores(nil, node, []frag.Pod{*pod, *pod})[1], want),
		cluster.Place(0, pod, want.GPU()),
	)
	taken := *node
	taken.SetCPU(node.CPU() - pod.CPU())
	for _, gpu := range t.Out.GPUs {
		err = cmp.Or(err, taken.SetFree(gpu, node.Free(gpu)-pod.Milli()))
	}
	placed, _ := cluster.Node(cluster.Len() - 1)
	return cmp.Or(err, agree("Cluster.Place", placed, taken), cluster.Set(0, node))
}

// checkRefused takes a cluster of one node, which refuses the pod a score. It must
// refuse it a place too, and stay as it was.
func checkRefused(cluster *frag.Cluster, score frag.Placement, node *frag.Node, pod *frag.Pod) error {
	err := cluster.Place(0, pod, 0)
	after, _ := cluster.Node(0)
	return cmp.Or(
		agree("Cluster.Place", err, score.Err()),
		agree("the length of Node.AppendGPUs", len(node.AppendGPUs(nil, pod, 0)), 0),
		agree("Placement.GPU", score.GPU(), -1),
		agree("a refused Place", after, *node),
	)
}
