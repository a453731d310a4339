package kueue_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/kueue"
)

func (f forest) load(tree *kueue.Tree) error {
	return tree.Load(f.flavors, len(f.nodes), func(i int) (kueue.Node, error) { return f.nodes[i], nil })
}

// wantEmpty calls every method that does not load.
func wantEmpty(t *testing.T, tree *kueue.Tree) {
	t.Helper()
	scores, err := tree.AppendScores(nil, nil)
	if len(scores) > 0 || err != nil || tree.Slots() != 0 || tree.Usage(0, 0) != 0 {
		t.Errorf("%d scores in %d slots, %v", len(scores), tree.Slots(), err)
	}
	for _, err := range []error{
		check.Err(tree.Score(0, nil)), tree.SetUsage(0, 0, 0), tree.SetQuota(0, kueue.Quota{}), tree.SetNode(0, kueue.Node{Parent: -1}),
	} {
		check.Is(t, "node 0", err, kernels.ErrOutOfRange)
	}
}

func TestZeroValues(t *testing.T) {
	wantEmpty(t, new(kueue.Tree))
	check.Is(t, "loading", errors.Join(new(kueue.Tree).Load(nil, 0, nil), new(kueue.Tree).Reset(nil, nil)), nil)
	if s := (kueue.Score{}); s.Share() != 0 || s.Rounded() != 0 || len(new(kueue.Sorter).AppendOrder(nil, nil)) > 0 {
		t.Error("the zero Score has a share")
	}
}

func TestRefusedLoadEmptiesTheTree(t *testing.T) {
	for _, c := range []struct {
		nodes     int
		second    kueue.Node
		err, want error
		text      string
	}{
		{2, kueue.Node{}, io.EOF, io.EOF, "node 1"},
		{2, kueue.Node{Parent: 1, Cohort: true}, nil, kernels.ErrOutOfRange, "node 1"},
		{2, kueue.Node{Usage: []int64{1, 1}}, nil, kernels.ErrOutOfRange, "node 1"},
		{-1, kueue.Node{}, nil, kernels.ErrOutOfRange, "-1 nodes"},
		{kernels.MaxNodes + 1, kueue.Node{}, nil, kernels.ErrTooLarge, "MaxNodes"},
	} {
		tree := mustBuild(t, dice{rand.New(rand.NewPCG(5, 5)), 100}.forest())
		err := tree.Load([]int{1}, c.nodes, func(i int) (kueue.Node, error) {
			if i == 0 {
				return kueue.Node{Parent: -1, Cohort: true}, nil
			}
			return c.second, c.err
		})
		if !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("error %v, want %v with %q", err, c.want, c.text)
		}
		wantEmpty(t, tree)
	}
}

func TestSetNodeKeepsTheKindOfNode(t *testing.T) {
	f := dice{rand.New(rand.NewPCG(6, 6)), 100}.forest()
	tree := mustBuild(t, f)
	for i, n := range f.nodes {
		check.Is(t, "the other kind", tree.SetNode(i, kueue.Node{Parent: -1, Cohort: !n.Cohort}), kernels.ErrOutOfRange)
	}
	check.Is(t, "node -1", tree.SetNode(-1, kueue.Node{Parent: -1}), kernels.ErrOutOfRange)
	f.check(t, tree, nil)
}

func TestLoadOfOtherSnapshots(t *testing.T) {
	var tree kueue.Tree
	var forests []forest
	for seed := range uint64(200) {
		f := dice{rand.New(rand.NewPCG(seed, 7)), 8}.forest()
		check.Is(t, "Load", f.load(&tree), nil)
		f.check(t, &tree, nil)
		forests = append(forests, f)
	}
	allocs := testing.AllocsPerRun(1, func() {
		for _, f := range forests {
			check.Is(t, "Load and SetNode", errors.Join(f.load(&tree), tree.SetNode(0, f.nodes[0])), nil)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
