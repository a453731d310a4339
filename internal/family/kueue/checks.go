package kueue

import (
	"cmp"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kueue"
)

// checkUpdates brings in the last node's usage and one of its quotas by updates,
// and scores that node singly.
func checkUpdates(t *trial, set isa.Set) error {
	f, err := newForest(t.In)
	if err != nil || len(f.nodes) == 0 {
		return err
	}
	last := len(f.nodes) - 1
	late := f.nodes[last]
	kept := max(len(late.Quotas)-1, 0)
	f.nodes[last].Usage, f.nodes[last].Quotas = nil, late.Quotas[:kept]
	tree, err := kueue.NewTree(f.flavors, f.nodes, set)
	t.Require(err)
	for slot, amount := range late.Usage {
		t.Require(tree.SetUsage(last, slot, amount))
	}
	for _, q := range late.Quotas[kept:] {
		t.Require(tree.SetQuota(last, q))
	}
	scores, err := tree.AppendScores(nil, f.request)
	t.Require(err)
	scores[last], err = tree.Score(last, f.request)
	return cmp.Or(err, family.Same("nodes", f.named(scores), t.Out.Nodes),
		laws.Sorted(t.Out.Order, func(a, b int) int { return kueue.CompareScores(scores[a], scores[b]) }))
}
