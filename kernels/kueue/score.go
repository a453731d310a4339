package kueue

import (
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/kueue/internal/kueueasm"
)

// A Score says how much a node borrows from its cohort.
type Score struct {
	// Ratio is the greatest, over the resources, of what the node borrows in
	// thousandths of what its parent can lend. It is 0 or more.
	Ratio float64

	Weight    float64 // the node's own
	Dominant  int     // the resource that gives Ratio, or -1 if Ratio is 0
	Borrowing bool    // true even if nothing is lendable, which leaves Ratio at 0
}

// Share returns the ratio over the weight: 0 if the ratio is 0, and otherwise
// +Inf if the weight is.
func (s Score) Share() float64 {
	if s.Ratio == 0 {
		return 0
	}
	return s.Ratio / math.Abs(s.Weight) // a weight of -0 is 0
}

// Rounded returns the share rounded up, or [Unlimited] if int64 cannot hold it.
func (s Score) Rounded() int64 {
	if share := math.Ceil(s.Share()); share < 1<<63 {
		return int64(share)
	}
	return Unlimited
}

// Score scores a node as if it alone took the request, which has an amount for
// each slot or is empty. An unknown node or any other request is refused with
// [kernels.ErrOutOfRange].
func (t *Tree) Score(node int, request []int64) (Score, error) {
	request, ok := t.fullRequest(request)
	if !ok || uint(node) >= uint(len(t.nodes)) {
		return Score{}, kernels.ErrOutOfRange
	}
	return t.score(node, request), nil
}

// AppendScores appends the [Tree.Score] of every node to dst. On a refusal dst
// is returned unchanged.
func (t *Tree) AppendScores(dst []Score, request []int64) ([]Score, error) {
	request, ok := t.fullRequest(request)
	if !ok {
		return dst, kernels.ErrOutOfRange
	}
	start := len(dst)
	dst = slices.Grow(dst, len(t.nodes))[:start+len(t.nodes)]
	scores := dst[start:]
	if !kueueasm.ScoreAll(t.set, &t.tables, scores, request) {
		for i := range scores {
			scores[i] = t.score(i, request)
		}
	}
	return dst, nil
}

// fullRequest returns the request with an amount for each slot, if it is valid.
func (t *Tree) fullRequest(request []int64) ([]int64, bool) {
	if len(request) == 0 {
		return t.nothing, true
	}
	return request, validAmounts(request, len(t.nothing))
}

func (t *Tree) score(node int, request []int64) Score {
	group, lane := &t.tables.Groups[node/lanes], uint(node)%lanes
	usages := t.tables.Usages[node/lanes*len(request):][:len(request)]
	s := Score{Weight: group.Weight[lane], Dominant: -1}
	resource, borrowed := -1, int64(0)
	for k := range usages {
		wanted, limit := plus(usages[k].Usage[lane], request[k]), usages[k].Limit[lane]
		if wanted <= limit {
			continue
		}
		if r := int(t.tables.Slots[k].Resource); r != resource {
			resource, borrowed = r, 0
		}
		borrowed = plus(borrowed, beyond(wanted, limit))
		// A resource's ratio only grows with each flavor, so trying the partial
		// sums too does no harm, and saves finding its last slot.
		if ratio := float64(borrowed) * 1000 / t.tables.Lendable[group.Lendable[lane]+resource]; ratio > s.Ratio {
			s.Ratio, s.Dominant = ratio, resource
		}
	}
	s.Borrowing = resource >= 0
	return s
}
