package kueue

import (
	"fmt"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/kueue"
	"github.com/schedkern/schedkern/kernels/kueue/kueueref"
	"github.com/schedkern/schedkern/kernels/resource"
)

// nodesOf returns what turns a case's nodes into a Tree's, with one pair of buffers.
func nodesOf(nodes []kueueref.Node, slots resource.Columns) func(int) (kueue.Node, error) {
	quotas, usage := make([]kueue.Quota, slots.Len()), make([]int64, slots.Len())
	return func(i int) (_ kueue.Node, err error) {
		n, found := &nodes[i], 0
		for k := 0; found < len(n.Quota); k++ {
			if k == len(quotas) {
				return kueue.Node{}, fmt.Errorf("%w: a quota has an unknown slot", kernels.ErrOutOfRange)
			}
			if q, listed := n.Quota[slots.Name(k)]; listed {
				quotas[found] = quotaOf(k, q)
				found++
			}
		}
		var used []int64
		if len(n.Usage) > 0 {
			used, err = resource.Load(usage, slots, n.Usage)
		}
		return kueue.Node{Parent: n.Parent, Cohort: n.Cohort, Weight: n.Weight, Quotas: quotas[:found], Usage: used}, err
	}
}

func reloadScores(c shareCase) (family.Op, error) {
	var f forest
	if err := f.number(slotsOf(c.In)); err != nil {
		return family.Op{}, err
	}
	names := make([]string, len(f.slots))
	for name, k := range f.slots {
		names[k] = name
	}
	slots, err := resource.NewColumns(names...)
	node := nodesOf(c.In.Nodes, slots)
	var tree kueue.Tree
	var request []int64
	var scores []kueue.Score
	run := func() error {
		err := tree.Load(f.flavors, len(c.In.Nodes), node)
		if err == nil {
			request, err = resource.Load(request, slots, c.In.Request)
		}
		if err == nil {
			scores, err = tree.AppendScores(scores[:0], request)
		}
		return err
	}
	return family.Checked(run, func() error { return f.sameScores(scores, c) }), err
}

func readForest(c shareCase) func() float64 {
	slots := slotsOf(c.In)
	return func() float64 {
		var sum int64
		var weights float64
		for _, slot := range slots {
			sum += c.In.Request[slot]
		}
		for i := range c.In.Nodes {
			n := &c.In.Nodes[i]
			sum, weights = sum+int64(n.Parent), weights+n.Weight
			for _, slot := range slots {
				q := n.Quota[slot]
				if sum += n.Usage[slot] + q.Nominal; q.Lend != nil {
					sum += *q.Lend
				}
				if q.Borrow != nil {
					sum += *q.Borrow
				}
			}
		}
		return float64(sum) + weights
	}
}
