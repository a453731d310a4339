package sequences

import (
	"errors"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/internal/family/lists"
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
	Node, Slot, Parent   int
	Amount, Lend, Borrow int64
}

// A kueuePair is a tree and the reference's case for its present state.
type kueuePair struct {
	tree *kueue.Tree
	in   kueueref.ShareIn
}

func kueueModel(n kueue.Node) kueueref.Node {
	model := kueueref.Node{Parent: n.Parent, Cohort: n.Cohort, Weight: n.Weight, Quota: map[string]kueueref.Quota{}, Usage: map[string]int64{}}
	for _, q := range n.Quotas {
		model.Quota[kueueSlots[q.Slot]] = kueueref.Quota{Nominal: q.Nominal, Lend: &q.Lend, Borrow: &q.Borrow}
	}
	for k, amount := range n.Usage {
		model.Usage[kueueSlots[k]] = amount
	}
	return model
}

func (p *kueuePair) reset() error {
	p.in.Nodes = lists.Map(kueueNodes, kueueModel)
	return p.tree.Reset(kueueFlavors, kueueNodes)
}

// node returns a node that could be the i-th, unless the call makes it invalid.
func (c kueueCall) node(i int) (n kueue.Node, valid bool) {
	n = kueue.Node{Parent: min(c.Parent, i-1), Cohort: kueueNodes[i].Cohort, Weight: float64(c.Slot)}
	n.Quotas = []kueue.Quota{{Slot: (c.Slot + i) % len(kueueSlots), Nominal: c.Amount, Lend: c.Lend, Borrow: c.Borrow}}
	if !n.Cohort {
		n.Usage = []int64{c.Borrow, 9, c.Lend}
	}
	return n, min(c.Amount, c.Lend, c.Borrow) >= 0 && (n.Parent < 0 || kueueNodes[n.Parent].Cohort)
}

// load replaces the tree by one that ends at the call's node.
func (p *kueuePair) load(c kueueCall) error {
	p.in.Nodes = nil
	_, valid := c.node(c.Node)
	err := p.tree.Load(kueueFlavors, c.Node+1, func(i int) (kueue.Node, error) {
		n, _ := c.node(i)
		if valid {
			p.in.Nodes = append(p.in.Nodes, kueueModel(n))
		}
		return n, nil
	})
	return refusedUnless(valid, err)
}

func (p *kueuePair) do(c kueueCall) (err error) {
	switch known, slot := c.Node < len(p.in.Nodes), kueueSlots[c.Slot]; c.Method {
	case "SetUsage":
		valid := known && !kueueNodes[c.Node].Cohort && c.Amount >= 0
		if err = refusedUnless(valid, p.tree.SetUsage(c.Node, c.Slot, c.Amount)); valid {
			p.in.Nodes[c.Node].Usage[slot] = c.Amount
		}
	case "SetQuota":
		valid := known && min(c.Amount, c.Lend, c.Borrow) >= 0
		if err = refusedUnless(valid, p.tree.SetQuota(c.Node, kueue.Quota{Slot: c.Slot, Nominal: c.Amount, Lend: c.Lend, Borrow: c.Borrow})); valid {
			p.in.Nodes[c.Node].Quota[slot] = kueueref.Quota{Nominal: c.Amount, Lend: &c.Lend, Borrow: &c.Borrow}
		}
	case "SetNode":
		n, valid := c.node(c.Node)
		if err = refusedUnless(known && valid, p.tree.SetNode(c.Node, n)); known && valid {
			p.in.Nodes[c.Node] = kueueModel(n)
		}
	case "Load":
		err = p.load(c)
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
		"Method": gen.OneGenOf(methods("Reset", "SetUsage", "SetQuota"), methods("Load", "SetUsage", "SetNode")),
		"Parent": gen.IntRange(-1, 3),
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
