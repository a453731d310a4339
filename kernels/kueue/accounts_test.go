package kueue_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kueue"
	"github.com/schedkern/schedkern/kernels/kueue/kueueref"
)

// A forest is the plain state from which a Tree is built.
type forest struct {
	flavors []int
	slots   []string // names for the reference; resource r is the letter 'a'+r
	nodes   []kueue.Node
}

// dice draw small amounts, and now and then ones whose sums stop at Unlimited.
type dice struct {
	*rand.Rand
	hugeOneIn int
}

func (d dice) amount() int64 {
	if d.IntN(d.hugeOneIn) == 0 {
		return []int64{kueue.Unlimited, kueue.Unlimited - 1, 1 << 62, 1<<53 + 1}[d.IntN(4)]
	}
	return d.Int64N(12)
}

func (d dice) amounts(n int) []int64 {
	v := make([]int64, n)
	for k := range v {
		v[k] = d.amount()
	}
	return v
}

func (d dice) quota(slots int) kueue.Quota {
	limit := func() int64 { return []int64{kueue.Unlimited, d.amount()}[d.IntN(2)] }
	return kueue.Quota{Slot: d.IntN(slots), Nominal: d.amount(), Lend: limit(), Borrow: limit()}
}

func (d dice) forest() forest {
	f := forest{flavors: []int{1 + d.IntN(2), d.IntN(3), d.IntN(2)}}
	for r, n := range f.flavors {
		for flavor := range n {
			f.slots = append(f.slots, fmt.Sprintf("%d:%c", flavor, 'a'+r))
		}
	}
	cohorts := 1 + d.IntN(5)
	for i := range cohorts + 1 + d.IntN(7) {
		n := kueue.Node{Parent: min(i, cohorts) - 1 - d.IntN(min(i, cohorts)+1)*d.IntN(2), Cohort: i < cohorts, Weight: float64(d.IntN(4))}
		for range d.IntN(3) {
			n.Quotas = append(n.Quotas, d.quota(len(f.slots)))
		}
		if !n.Cohort {
			n.Usage = d.amounts(len(f.slots))
		}
		f.nodes = append(f.nodes, n)
	}
	return f
}

func (f forest) named(amounts []int64) map[string]int64 {
	named := make(map[string]int64)
	for k, amount := range amounts {
		named[f.slots[k]] = amount
	}
	return named
}

// check holds every node's score to the reference's, bit for bit, and returns
// how many have a ratio above 0.
func (f forest) check(t *testing.T, tree *kueue.Tree, request []int64) (borrowers int) {
	in := kueueref.ShareIn{Request: f.named(request)}
	for _, n := range f.nodes {
		quotas := make(map[string]kueueref.Quota)
		for _, q := range n.Quotas {
			quotas[f.slots[q.Slot]] = kueueref.Quota{Nominal: q.Nominal, Lend: &q.Lend, Borrow: &q.Borrow}
		}
		in.Nodes = append(in.Nodes, kueueref.Node{Parent: n.Parent, Cohort: n.Cohort, Weight: n.Weight, Quota: quotas, Usage: f.named(n.Usage)})
	}
	out, err := kueueref.Share(in)
	if err != nil {
		t.Fatal(err)
	}
	all, err := tree.AppendScores(make([]kueue.Score, 1), request)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range out.Nodes {
		s, err := tree.Score(i, request)
		if all[1+i] != s {
			t.Fatalf("node %d of %+v, request %v: %+v among all, %+v alone", i, f, request, all[1+i], s)
		}
		got := kueueref.Score{Ratio: s.Ratio, Share: kueueref.WeightedShare(s.Share()), Rounded: s.Rounded(), Borrowing: s.Borrowing}
		if s.Dominant != -1 {
			got.Dominant = string(rune('a' + s.Dominant))
			borrowers++
		}
		if err != nil || got != want {
			t.Fatalf("node %d of %+v, request %v: got %+v, %v; want %+v", i, f, request, got, err, want)
		}
	}
	return borrowers
}

func TestUpdatesEqualRecomputation(t *testing.T) {
	tree := mustBuild(t, forest{}) // one for all, so that Reset has old state to clear
	borrowers := 0
	for seed := range uint64(24) {
		d := dice{rand.New(rand.NewPCG(seed, 0)), []int{2, 8, 1000}[seed%3]}
		f := d.forest()
		if err := tree.Reset(f.flavors, f.nodes); err != nil {
			t.Fatal(err)
		}
		for range 1000 {
			f.update(t, d, tree)
			borrowers += f.check(t, tree, d.amounts(len(f.slots)*d.IntN(2)))
		}
	}
	if borrowers < 10_000 {
		t.Errorf("only %d scores were above 0", borrowers)
	}
}

// update makes one change to both the tree and f.
func (f forest) update(t *testing.T, d dice, tree *kueue.Tree) {
	i := d.IntN(len(f.nodes))
	for f.nodes[i].Cohort && d.IntN(8) > 0 {
		i = d.IntN(len(f.nodes))
	}
	if n := &f.nodes[i]; n.Cohort || d.IntN(16) == 0 {
		q := d.quota(len(f.slots))
		n.Quotas = append(slices.DeleteFunc(n.Quotas, func(old kueue.Quota) bool { return old.Slot == q.Slot }), q)
		if err := tree.SetQuota(i, q); err != nil {
			t.Fatal(err)
		}
	} else {
		slot := d.IntN(len(f.slots))
		n.Usage[slot] = d.amount()
		if err := tree.SetUsage(i, slot, n.Usage[slot]); err != nil || tree.Usage(i, slot) != n.Usage[slot] {
			t.Fatalf("usage %d after setting %d: %v", tree.Usage(i, slot), n.Usage[slot], err)
		}
	}
}

func TestUsageComesBackFromUnlimited(t *testing.T) {
	full := kueue.Node{Parent: 0, Usage: []int64{kueue.Unlimited - 1}}
	tree := mustBuild(t, forest{flavors: []int{1}, nodes: []kueue.Node{{Parent: -1, Cohort: true}, full, full, full}})
	for i, want := range []int64{kueue.Unlimited, kueue.Unlimited, 15} {
		if err := tree.SetUsage(1+i, 0, 5); err != nil || tree.Usage(0, 0) != want {
			t.Errorf("after %d releases the cohort uses %d (%v), want %d", i+1, tree.Usage(0, 0), err, want)
		}
	}
}

func TestBadCallsChangeNothing(t *testing.T) {
	f := dice{rand.New(rand.NewPCG(3, 3)), 100}.forest()
	tree, nodes, slots := mustBuild(t, f), len(f.nodes), len(f.slots)
	score := func(node int, request []int64) error { _, err := tree.Score(node, request); return err }
	scores, scoresErr := tree.AppendScores(make([]kueue.Score, 1), make([]int64, slots+1))
	for i, err := range []error{
		tree.SetUsage(-1, 0, 1), tree.SetUsage(nodes, 0, 1), tree.SetUsage(0, 0, 1),
		tree.SetUsage(nodes-1, -1, 1), tree.SetUsage(nodes-1, slots, 1), tree.SetUsage(nodes-1, 0, -1),
		tree.SetQuota(-1, kueue.Quota{}), tree.SetQuota(nodes, kueue.Quota{}), tree.SetQuota(0, kueue.Quota{Slot: slots}),
		tree.SetQuota(0, kueue.Quota{Nominal: -1}), tree.SetQuota(0, kueue.Quota{Lend: -1}), tree.SetQuota(0, kueue.Quota{Borrow: -1}),
		score(-1, nil), score(nodes, nil), score(0, slices.Repeat([]int64{-1}, slots)), scoresErr,
		tree.Reset([]int{-1}, nil), tree.Reset([]int{1}, []kueue.Node{{Parent: -1, Usage: []int64{1, 1}}}),
		tree.Reset([]int{1}, []kueue.Node{{Parent: -1, Quotas: []kueue.Quota{{Slot: 1}}}}),
	} {
		if !errors.Is(err, kernels.ErrOutOfRange) {
			t.Errorf("call %d: got %v", i, err)
		}
	}
	if len(scores) != 1 || tree.Usage(nodes, 0) != 0 || tree.Usage(nodes-1, slots) != 0 {
		t.Error("a bad call gave an answer")
	}
	f.check(t, tree, nil)
}

func TestTreeDoesNotAllocate(t *testing.T) {
	f := dice{rand.New(rand.NewPCG(4, 4)), 100}.forest()
	tree, last := mustBuild(t, f), len(f.nodes)-1
	var scores []kueue.Score
	var sorter kueue.Sorter
	var order []int
	allocs := testing.AllocsPerRun(10, func() {
		_, one := tree.Score(last, nil)
		var all error
		scores, all = tree.AppendScores(scores[:0], nil)
		order = sorter.AppendOrder(order[:0], scores)
		if err := errors.Join(one, all, tree.SetUsage(last, 0, 99), tree.SetQuota(last, kueue.Quota{}), tree.Reset(f.flavors, f.nodes)); err != nil {
			t.Fatal(err)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func mustBuild(t *testing.T, f forest) *kueue.Tree {
	t.Helper()
	tree, err := kueue.NewTree(f.flavors, f.nodes, isa.Best)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}
