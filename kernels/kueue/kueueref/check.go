package kueueref

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/kernels"
)

// Limits beside those of package kernels. Past one, the answer is [kernels.ErrTooLarge].
const (
	// MaxCaseCells limits the number of nodes times the number of slots. It is below
	// the fast version's own limit because a short case can name many of both.
	MaxCaseCells = 102_400 * kernels.MaxResources

	// MaxNameBytes limits the number of nodes times the length of the longest slot,
	// quoted, since the answer may repeat a name for every node.
	MaxNameBytes = 1 << 26
)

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
	slots, longest := make(map[string][]string), 0
	for _, slot := range slices.Sorted(maps.Keys(named)) {
		parts := strings.Split(slot, ":")
		if len(parts) != 2 || parts[0] == "" || parts[1] == "" {
			return nil, fmt.Errorf("%w: slot %q is not flavor:resource", kernels.ErrOutOfRange, slot)
		}
		slots[parts[1]] = append(slots[parts[1]], slot)
		longest = max(longest, len(strconv.Quote(slot)))
	}
	switch {
	case len(slots) > kernels.MaxResources:
		return nil, fmt.Errorf("%w: more than MaxResources (%d) resources", kernels.ErrTooLarge, kernels.MaxResources)
	case len(in.Nodes) > kernels.MaxNodes:
		return nil, fmt.Errorf("%w: more than MaxNodes (%d) nodes", kernels.ErrTooLarge, kernels.MaxNodes)
	case max(len(in.Nodes), 1)*len(named) > MaxCaseCells:
		return nil, fmt.Errorf("%w: nodes times slots exceed MaxCaseCells (%d)", kernels.ErrTooLarge, MaxCaseCells)
	case len(in.Nodes)*longest > MaxNameBytes:
		return nil, fmt.Errorf("%w: nodes times the longest slot exceed MaxNameBytes (%d)", kernels.ErrTooLarge, MaxNameBytes)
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
