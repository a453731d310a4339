package sequences

import (
	"errors"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/kernels/kueue"
	"github.com/schedkern/schedkern/kernels/kueue/kueueref"
)

var (
	kueueFlavors = []int{2, 1}
	kueueSlots   = []string{"a:cpu", "b:cpu", "a:gpu"}
	kueueNodes   = []kueue.Node{
		{Parent: -1, Cohort: true}, {Cohort: true, Weight: 1}, {Parent: 1, Cohort: true, Weight: 2},
		{Weight: 1}, {Parent: 1}, {Parent: 2, Weight: 1}, {Parent: 2, Weight: 3},
	}
)

type kueueCall struct {
	Method               string
	Node, Slot           int
	Amount, Lend, Borrow int64
}

// A kueuePair is a tree and the reference's case for its present state.
type kueuePair struct {
	tree *kueue.Tree
	in   kueueref.ShareIn
}

func (p *kueuePair) reset() error {
	p.in.Nodes = nil
	for _, n := range kueueNodes {
		p.in.Nodes = append(p.in.Nodes, kueueref.Node{Parent: n.Parent, Cohort: n.Cohort, Weight: n.Weight, Quota: map[string]kueueref.Quota{}, Usage: map[string]int64{}})
	}
	return p.tree.Reset(kueueFlavors, kueueNodes)
}

func (p *kueuePair) do(c kueueCall) (err error) {
	switch n, slot := p.in.Nodes[c.Node], kueueSlots[c.Slot]; c.Method {
	case "SetUsage":
		valid := !n.Cohort && c.Amount >= 0
		if err = refusedUnless(valid, p.tree.SetUsage(c.Node, c.Slot, c.Amount)); valid {
			n.Usage[slot] = c.Amount
		}
	case "SetQuota":
		valid := min(c.Amount, c.Lend, c.Borrow) >= 0
		if err = refusedUnless(valid, p.tree.SetQuota(c.Node, kueue.Quota{Slot: c.Slot, Nominal: c.Amount, Lend: c.Lend, Borrow: c.Borrow})); valid {
			n.Quota[slot] = kueueref.Quota{Nominal: c.Amount, Lend: &c.Lend, Borrow: &c.Borrow}
		}
	case "Reset":
		err = p.reset()
	}
	scores := must(p.tree.AppendScores(nil, nil))
	got := kueueref.ShareOut{Order: new(kueue.Sorter).AppendOrder(nil, scores)}
	for _, s := range scores {
		dominant := []string{"", "cpu", "gpu"}[s.Dominant+1]
		got.Nodes = append(got.Nodes, kueueref.Score{Ratio: s.Ratio, Share: kueueref.WeightedShare(s.Share()), Rounded: s.Rounded(), Dominant: dominant, Borrowing: s.Borrowing})
	}
	return errors.Join(err, same(got, must(kueueref.Share(p.in))))
}

func TestKueueTree(t *testing.T) {
	small, huge := gen.Int64Range(-1, 12), gen.OneConstOf(int64(kueue.Unlimited), int64(kueue.Unlimited-1), int64(1<<62))
	follow(t, "Tree", fields{
		"Method": methods("Reset", "SetUsage", "SetUsage", "SetUsage", "SetQuota", "SetQuota"),
		"Node":   gen.IntRange(0, len(kueueNodes)-1),
		"Slot":   gen.IntRange(0, len(kueueSlots)-1),
		"Amount": gen.OneGenOf(small, small, small, small, huge),
		"Lend":   gen.OneGenOf(small, huge),
		"Borrow": gen.OneGenOf(small, huge),
	}, func(seed int) func(kueueCall) error {
		p := &kueuePair{tree: must(kueue.NewTree(nil, nil, setFor(seed)))}
		if err := p.reset(); err != nil {
			panic(err)
		}
		return p.do
	})
}
