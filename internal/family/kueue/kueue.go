// Package kueue enters the kueue family in the catalog.
package kueue

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kueue"
	"github.com/schedkern/schedkern/kernels/kueue/kueueref"
)

type (
	shareIn  = kueueref.ShareIn
	shareOut = kueueref.ShareOut
)

// Family is the catalog's entry for Kueue.
var Family = family.Family{Name: "kueue", Workloads: workloads, Curves: curves}

func init() { Family.Add(Share) }

// Share defines kueue.share.
var Share = &family.Def[shareIn, shareOut]{
	Name:      "kueue.share",
	Summary:   "dominant resource shares in a cohort tree",
	Reference: kueueref.Share,
	Bind:      bindShare,
	Vector:    true,
	Generate:  drawShare,
	Laws:      shareLaws,
	Checks:    []family.Check[shareIn, shareOut]{{Of: "a Tree's updates, Score and CompareScores", Run: checkUpdates}},
}

func bindShare(in shareIn, set isa.Set) (family.Call[shareOut], error) {
	f, tree, err := build(in, set)
	var scores []kueue.Score
	var sorter kueue.Sorter
	var order []int
	return family.Call[shareOut]{
		Run: func() (err error) {
			if err := tree.Reset(f.flavors, f.nodes); err != nil {
				return err
			}
			scores, err = tree.AppendScores(scores[:0], f.request)
			order = sorter.AppendOrder(order[:0], scores)
			return err
		},
		Out: func() shareOut { return shareOut{Nodes: f.named(scores), Order: order} },
	}, err
}

func build(in shareIn, set isa.Set) (*forest, *kueue.Tree, error) {
	f, err := newForest(in)
	if err != nil {
		return nil, nil, err
	}
	tree, err := kueue.NewTree(f.flavors, f.nodes, set)
	return f, tree, err
}

// A forest is a case in the form that the fast version takes.
type forest struct {
	resources []string // by name, which settles ties
	flavors   []int
	slots     map[string]int
	nodes     []kueue.Node
	request   []int64
}

func newForest(in shareIn) (*forest, error) {
	f := new(forest)
	if err := cmp.Or(f.number(slotsOf(in)), f.checkSize(len(in.Nodes))); err != nil {
		return nil, err
	}
	f.request, f.nodes = f.dense(in.Request), make([]kueue.Node, len(in.Nodes))
	for i, n := range in.Nodes {
		f.nodes[i] = kueue.Node{Parent: n.Parent, Cohort: n.Cohort, Weight: n.Weight, Usage: f.dense(n.Usage)}
		for slot, q := range n.Quota {
			f.nodes[i].Quotas = append(f.nodes[i].Quotas, quotaOf(f.slots[slot], q))
		}
		slices.SortFunc(f.nodes[i].Quotas, func(a, b kueue.Quota) int { return a.Slot - b.Slot }) // the same on every run
	}
	return f, nil
}

// checkSize refuses a case whose dense form or answer would be too large to make.
func (f *forest) checkSize(nodes int) error {
	if nodes*len(f.slots) > kueueref.MaxCaseCells {
		return fmt.Errorf("%w: nodes times slots exceed MaxCaseCells (%d)", kernels.ErrTooLarge, kueueref.MaxCaseCells)
	}
	for slot := range f.slots {
		if nodes*len(strconv.Quote(slot)) > kueueref.MaxNameBytes {
			return fmt.Errorf("%w: nodes times the longest slot exceed MaxNameBytes (%d)", kernels.ErrTooLarge, kueueref.MaxNameBytes)
		}
	}
	return nil
}

// slotsOf lists, sorted, every slot that a case names.
func slotsOf(in shareIn) []string {
	named := make(map[string]int64)
	maps.Copy(named, in.Request)
	for _, n := range in.Nodes {
		maps.Copy(named, n.Usage)
		for slot := range n.Quota {
			named[slot] = 0
		}
	}
	return slices.Sorted(maps.Keys(named))
}

// number gives the slots their indices, resource by resource.
func (f *forest) number(slots []string) error {
	byResource := make(map[string][]string)
	for _, slot := range slots {
		flavor, resource, _ := strings.Cut(slot, ":")
		if flavor == "" || resource == "" || strings.Contains(resource, ":") {
			return fmt.Errorf("%w: slot %q is not flavor:resource", kernels.ErrOutOfRange, slot)
		}
		byResource[resource] = append(byResource[resource], slot)
	}
	f.resources, f.slots = slices.Sorted(maps.Keys(byResource)), make(map[string]int, len(slots))
	for _, resource := range f.resources {
		f.flavors = append(f.flavors, len(byResource[resource]))
		for _, slot := range byResource[resource] {
			f.slots[slot] = len(f.slots)
		}
	}
	return nil
}

func (f *forest) dense(amounts map[string]int64) []int64 {
	if len(amounts) == 0 {
		return nil
	}
	v := make([]int64, len(f.slots))
	for slot, amount := range amounts {
		v[f.slots[slot]] = amount
	}
	return v
}

func quotaOf(slot int, q kueueref.Quota) kueue.Quota {
	return kueue.Quota{Slot: slot, Nominal: q.Nominal, Lend: limitOf(q.Lend), Borrow: limitOf(q.Borrow)}
}

func limitOf(limit *int64) int64 {
	if limit == nil {
		return kueue.Unlimited
	}
	return *limit
}

// named turns scores into a case's.
func (f *forest) named(scores []kueue.Score) []kueueref.Score {
	named := make([]kueueref.Score, len(scores))
	for i, s := range scores {
		named[i] = kueueref.Score{Ratio: s.Ratio, Share: kueueref.WeightedShare(s.Share()), Rounded: s.Rounded(), Borrowing: s.Borrowing}
		if s.Dominant >= 0 {
			named[i].Dominant = f.resources[s.Dominant]
		}
	}
	return named
}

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
