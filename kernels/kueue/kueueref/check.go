package kueueref

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/kernels"
)

const maxCells = 1 << 24

// slotsByResource lists every slot that the input names under its resource.
func (in ShareIn) slotsByResource() (map[string][]string, error) {
	named := make(map[string]bool)
	for slot := range in.Request {
		named[slot] = true
	}
	for _, n := range in.Nodes {
		for slot := range n.Quota {
			named[slot] = true
		}
		for slot := range n.Usage {
			named[slot] = true
		}
	}
	slots := make(map[string][]string)
	for _, slot := range slices.Sorted(maps.Keys(named)) {
		parts := strings.Split(slot, ":")
		if len(parts) != 2 || parts[0] == "" || parts[1] == "" {
			return nil, fmt.Errorf("%w: slot %q is not flavor:resource", kernels.ErrOutOfRange, slot)
		}
		slots[parts[1]] = append(slots[parts[1]], slot)
	}
	switch {
	case len(slots) > kernels.MaxResources:
		return nil, fmt.Errorf("%w: more than MaxResources (%d) resources", kernels.ErrTooLarge, kernels.MaxResources)
	case len(in.Nodes) > kernels.MaxItems:
		return nil, fmt.Errorf("%w: more than MaxItems (%d) nodes", kernels.ErrTooLarge, kernels.MaxItems)
	case max(len(in.Nodes), 1)*len(named) > maxCells:
		return nil, fmt.Errorf("%w: nodes times slots exceed MaxCells (%d)", kernels.ErrTooLarge, maxCells)
	}
	return slots, nil
}

func (in ShareIn) checkValues() error {
	for i, n := range in.Nodes {
		var fault string
		switch {
		case n.Parent != -1 && (n.Parent < 0 || n.Parent >= i || !in.Nodes[n.Parent].Cohort):
			fault = fmt.Sprintf("parent %d is neither -1 nor an earlier cohort", n.Parent)
		case n.Weight != 0 && n.Weight <= 1e-9 || math.IsNaN(n.Weight) || math.IsInf(n.Weight, 0):
			fault = fmt.Sprintf("weight %v is neither 0 nor above 1e-9 and finite", n.Weight)
		case n.Cohort && len(n.Usage) > 0:
			fault = "a cohort has usage"
		case anyNegative(n.Usage) || slices.ContainsFunc(slices.Collect(maps.Values(n.Quota)), Quota.negative):
			fault = "a negative amount"
		default:
			continue
		}
		return fmt.Errorf("%w: node %d: %s", kernels.ErrOutOfRange, i, fault)
	}
	if anyNegative(in.Request) {
		return fmt.Errorf("%w: a negative request", kernels.ErrOutOfRange)
	}
	return nil
}

func (q Quota) negative() bool {
	return q.Nominal < 0 || q.Lend != nil && *q.Lend < 0 || q.Borrow != nil && *q.Borrow < 0
}

func anyNegative(amounts map[string]int64) bool {
	for _, amount := range amounts {
		if amount < 0 {
			return true
		}
	}
	return false
}
