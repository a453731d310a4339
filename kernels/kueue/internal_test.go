package kueue

import (
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
)

func TestTreeTakesNoSpareMemory(t *testing.T) {
	for nodes, groups := range map[int]int{0: 0, 1: 1, lanes: 1, lanes + 1: 2} {
		tree := check.Must(NewTree([]int{1, 2}, slices.Repeat([]Node{{Parent: -1, Quotas: []Quota{{Slot: 1}}}}, nodes), isa.Best))
		for node := range nodes {
			check.Is(t, "restating a quota", tree.SetQuota(node, Quota{Slot: 1, Nominal: 5}), nil)
		}
		if usages, grants := len(tree.tables.Usages), len(tree.grants); usages != groups*tree.Slots() || grants != 1+nodes {
			t.Errorf("%d nodes take %d usages and %d grants", nodes, usages, grants)
		}
	}
}
