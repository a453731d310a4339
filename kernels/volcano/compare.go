package volcano

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/kernels"
)

// Compare returns -1 if queue a is to be served before queue b, 1 if after, and
// 0 if their paths from the root are alike as far as the shorter one goes. An
// absent or unknown queue is refused with [kernels.ErrOutOfRange].
//
// As in Volcano, ties between queues of different depths are not transitive, so
// this is no strict weak order: do not sort queues of mixed depth by it.
func (h *Hierarchy) Compare(a, b int) (int, error) {
	if !h.Present(a) || !h.Present(b) {
		return 0, kernels.ErrOutOfRange
	}
	return h.comparePaths(a, b), nil
}

// AppendComparisons appends the answer of [Hierarchy.Compare] for each pair to
// dst, within [MaxSteps]. On a refusal dst is returned unchanged.
func (h *Hierarchy) AppendComparisons(dst []int, pairs [][2]int) ([]int, error) {
	steps := 0
	for k, pair := range pairs {
		if !h.Present(pair[0]) || !h.Present(pair[1]) {
			return dst, fmt.Errorf("%w: pair %d: a queue is unknown or absent", kernels.ErrOutOfRange, k)
		}
		if steps += int(h.tree.Branches[pair[0]].Depth + h.tree.Branches[pair[1]].Depth); steps > MaxSteps {
			return dst, errSteps
		}
	}
	for _, pair := range pairs {
		order, _ := h.Compare(pair[0], pair[1]) // both are present
		dst = append(dst, order)
	}
	return dst, nil
}

// comparePaths climbs to where the paths meet, which needs no memory for them.
// The difference nearest the root decides, so the last one seen is kept.
func (h *Hierarchy) comparePaths(left, right int) (order int) {
	branches := h.tree.Branches
	a, b := &branches[left], &branches[right]
	for a.Depth > b.Depth {
		a = &branches[a.Parent]
	}
	for b.Depth > a.Depth {
		b = &branches[b.Parent]
	}
	for ; a != b; a, b = &branches[a.Parent], &branches[b.Parent] {
		switch x, y := h.tree.Nodes[a.Node], h.tree.Nodes[b.Node]; {
		case x.Saturated() == y.Saturated():
			order = cmp.Or(cmp.Compare(x.Share/a.Weight, y.Share/b.Weight), order)
		case x.Saturated():
			order = 1
		default:
			order = -1
		}
	}
	return order
}
