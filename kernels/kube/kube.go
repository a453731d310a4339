// Package kube is the default preemption of kube-scheduler: which pods must
// leave a node so that a waiting pod fits, and on which node that costs least.
// docs/kernels/kube.md defines them.
//
// Load a [Node] for each node and a [Preemptor] for the waiting pod. Then
// [Preemptor.AppendPlan] answers for a whole cluster. Its two halves are there
// too, for a scheduler that runs filters of its own between them:
// [Preemptor.AppendVictims] and [PickNodeFunc].
//
// Resource vectors are slices by column, in any order of columns that all of
// them share; package resource makes such slices from maps. Amounts past the end
// of a slice are 0. Matching pods to disruption budgets is the caller's job.
//
// # Algorithm
//
// kube-scheduler evicts every pod of lower priority, sorts them all, and reprieves
// each that still fits. A Preemptor finds the same victims with less work: it takes
// pods from a tournament tree, the least important first, only until it fits, and
// then reprieves among those. If a few are not enough, one sum over the others shows
// whether pods that a budget protects must leave too.
//
// # Goroutines
//
// Goroutines may share a [Candidate], and a Node that none of them loads. A
// Preemptor holds scratch memory, and belongs to one goroutine at a time.
package kube

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels"
)

// MaxCells bounds a node's pods times its resources.
const MaxCells = 1 << 25

func checkColumns(columns int) error {
	if columns > kernels.MaxResources {
		return fmt.Errorf("%w: more than MaxResources (%d) resources", kernels.ErrTooLarge, kernels.MaxResources)
	}
	return nil
}

func checkItems(count int, what string) error {
	if count < 0 {
		return fmt.Errorf("%w: %d %s", kernels.ErrOutOfRange, count, what)
	}
	if count > kernels.MaxItems {
		return fmt.Errorf("%w: more than MaxItems (%d) %s", kernels.ErrTooLarge, kernels.MaxItems, what)
	}
	return nil
}

func checkAmounts(amounts []int64, what string) error {
	for i, amount := range amounts {
		if amount < 0 {
			return fmt.Errorf("%w: %s[%d] is %d", kernels.ErrOutOfRange, what, i, amount)
		}
	}
	return nil
}
