package frag

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/isa"
)

// A builder turns a case's values into the fast version's, and keeps the first
// refusal. What it returns after one is of no use.
type builder struct{ err error }

func (b *builder) fail(err error) { b.err = cmp.Or(b.err, err) }

func (b *builder) node(n fragref.Node) *frag.Node {
	node, err := frag.NewNode(n.CPU, n.GPUs, n.Model)
	b.fail(err)
	return &node
}

func (b *builder) nodes(nodes []fragref.Node) []frag.Node {
	if len(nodes) > kernels.MaxNodes {
		b.fail(fmt.Errorf("%w: %d nodes, MaxNodes is %d", kernels.ErrTooLarge, len(nodes), kernels.MaxNodes))
		return nil
	}
	return lists.Map(nodes, func(n fragref.Node) frag.Node { return *b.node(n) })
}

func (b *builder) pod(p fragref.Pod) *frag.Pod {
	pod, err := frag.NewPod(p.CPU, p.Milli, p.Count, p.Model)
	b.fail(err)
	return &pod
}

// runs returns one pod for each run.
func (b *builder) runs(runs []fragref.Run) []frag.Pod {
	pods, room := make([]frag.Pod, len(runs)), kernels.MaxItems
	for i, r := range runs {
		pods[i] = *b.pod(r.Pod)
		switch copies := r.Copies(); {
		case copies < 1:
			b.fail(fmt.Errorf("pod %d: %w: repeat is %d", i, kernels.ErrOutOfRange, copies))
		case copies > room:
			b.fail(fmt.Errorf("%w: more pods than MaxItems, %d", kernels.ErrTooLarge, kernels.MaxItems))
		default:
			room -= copies
		}
	}
	return pods
}

func (b *builder) entries(typical []fragref.Entry) []frag.Entry {
	return lists.Map(typical, func(e fragref.Entry) frag.Entry { return frag.Entry{Pod: *b.pod(e.Pod), Freq: float64(e.Freq)} })
}

func (b *builder) table(typical []fragref.Entry) *frag.Table {
	table, err := frag.NewTable(b.entries(typical))
	b.fail(err)
	return table
}

func (b *builder) cluster(t *frag.Table, nodes []frag.Node, set isa.Set) *frag.Cluster {
	if b.err != nil {
		return nil
	}
	cluster, err := frag.NewCluster(t, nodes, set)
	b.fail(err)
	return cluster
}

func casePod(p *frag.Pod) fragref.Pod {
	return fragref.Pod{CPU: p.CPU(), Milli: p.Milli(), Count: p.GPUs(), Model: p.Models()}
}

func caseScore(n *frag.Node, p *frag.Pod, placement frag.Placement) fragref.ScoreOut {
	return fragref.ScoreOut{Score: placement.Score(), GPUs: n.AppendGPUs(nil, p, placement.GPU())}
}
