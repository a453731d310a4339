package kueue_test

import (
	"testing"

	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kueue"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

const cohort, queue = 0, 1

// borrowing returns a tree in which a queue without quota borrows all that it
// uses from a cohort that owns the total.
func borrowing(u props.Usage) *kueue.Tree {
	nodes := []kueue.Node{
		cohort: {Parent: -1, Cohort: true},
		queue:  {Parent: cohort, Weight: float64(u.Weight), Usage: check.Dense[int64](u.Used)},
	}
	for slot, total := range check.Dense[int64](u.Total) {
		q := kueue.Quota{Slot: slot, Lend: kueue.Unlimited, Borrow: kueue.Unlimited}
		nodes[queue].Quotas = append(nodes[queue].Quotas, q)
		q.Nominal = total
		nodes[cohort].Quotas = append(nodes[cohort].Quotas, q)
	}
	return check.Must(kueue.NewTree([]int{1, 1, 1}, nodes, isa.Best))
}

func TestShareSuite(t *testing.T) {
	nothingLendable := 0.0
	props.Test(t, props.Share[props.Usage]{
		Share: func(u props.Usage) (float64, error) {
			score, err := borrowing(u).Score(queue, nil)
			return score.Share() / 1000, err
		},
		Shape:     props.Shape{Weighted: true},
		ZeroTotal: &nothingLendable,
	}, props.Claim(props.ShareExact))
}

func TestComparatorSuite(t *testing.T) {
	props.Test(t, props.Comparator[kueue.Score]{
		Compare: kueue.CompareScores,
		Gen: func(s *draw.Source) kueue.Score {
			return kueue.Score{Ratio: s.Float(0, 2000), Weight: draw.OneOf(s, 1, 0, 2, 0.5, 1e-8)}
		},
		Keys: []props.Key[kueue.Score]{props.By(kueue.Score.Share)},
	})
}

func TestLedgerSuite(t *testing.T) {
	move := func(sign int64) func(*kueue.Tree, props.Task) {
		return func(tree *kueue.Tree, task props.Task) {
			for slot, amount := range check.Dense[int64](task.Request) {
				check.Is(t, "SetUsage", tree.SetUsage(queue, slot, tree.Usage(queue, slot)+sign*amount), nil)
			}
		}
	}
	props.Test(t, props.Ledger[*kueue.Tree, props.Task]{
		Build:   func(n props.Node) *kueue.Tree { return borrowing(props.Usage{Used: n.Used, Total: n.Capacity}) },
		Add:     move(1),
		Release: move(-1),
	}, props.Cases(200))
}

// A node takes a request without borrowing if that leaves it within its nominal
// quota. Here it is a cohort, so that the tree sums what is held.
func TestQuotaSuite(t *testing.T) {
	props.Test(t, props.Quota[props.Admission]{
		Shape: props.Shape{Max: kueue.Unlimited - 1},
		Admit: func(a props.Admission) (bool, error) {
			nodes := []kueue.Node{cohort: {Parent: -1, Cohort: true}, queue: {Parent: cohort, Cohort: true, Quotas: []kueue.Quota{{Nominal: a.Limit}}}}
			for _, held := range a.Held {
				nodes = append(nodes, kueue.Node{Parent: queue, Usage: []int64{held}})
			}
			score, err := check.Must(kueue.NewTree([]int{1}, nodes, isa.Best)).Score(queue, []int64{a.Asked})
			return !score.Borrowing, err
		},
	}, props.Claim(props.QuotaExact))
}

func TestNoAllocSuite(t *testing.T) {
	dst := make([]kueue.Score, 0, 2)
	props.Test(t, props.NoAlloc[*kueue.Tree]{
		Gen:  func(s *draw.Source) *kueue.Tree { return borrowing(props.Shape{Weighted: true}.Usage(s)) },
		Call: func(tree *kueue.Tree) { _, _ = tree.AppendScores(dst, nil) },
	}, props.Cases(100))
}
