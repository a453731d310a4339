package volcano

import (
	"cmp"

	"github.com/schedkern/schedkern/kernels"
)

// CompareQueues returns -1 if queue a is served first, 1 if b is, and 0 on a tie:
// their paths from the root are alike as far as the shorter one goes. An absent
// or unknown queue is refused with [kernels.ErrOutOfRange].
//
// As in Volcano, ties between queues of different depths are not transitive, so
// this is no strict weak order: do not sort queues of mixed depth by it.
func (h *Hierarchy) CompareQueues(a, b int) (int, error) {
	if !h.Present(a) || !h.Present(b) {
		return 0, kernels.ErrOutOfRange
	}
	return h.comparePaths(a, b), nil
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
