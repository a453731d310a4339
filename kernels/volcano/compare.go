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
	return h.comparePaths(&h.queues[a], &h.queues[b]), nil
}

// AppendComparisons appends the answer of [Hierarchy.Compare] for each pair to
// dst, within [MaxSteps]. On a refusal dst is returned unchanged.
func (h *Hierarchy) AppendComparisons(dst []int, pairs [][2]int) ([]int, error) {
	steps := 0
	for k, pair := range pairs {
		if !h.Present(pair[0]) || !h.Present(pair[1]) {
			return dst, fmt.Errorf("%w: pair %d: a queue is unknown or absent", kernels.ErrOutOfRange, k)
		}
		if steps += int(h.queues[pair[0]].depth + h.queues[pair[1]].depth); steps > MaxSteps {
			return dst, errSteps
		}
	}
	for _, pair := range pairs {
		dst = append(dst, h.comparePaths(&h.queues[pair[0]], &h.queues[pair[1]]))
	}
	return dst, nil
}

// comparePaths climbs to where the paths meet, which needs no memory for them.
// The difference nearest the root decides, so the last one seen is kept.
func (h *Hierarchy) comparePaths(a, b *branch) (order int) {
	for a.depth > b.depth {
		a = &h.queues[a.parent]
	}
	for b.depth > a.depth {
		b = &h.queues[b.parent]
	}
	for ; a != b; a, b = &h.queues[a.parent], &h.queues[b.parent] {
		switch x, y := h.nodes[a.node], h.nodes[b.node]; {
		case x.saturated() == y.saturated():
			order = cmp.Or(cmp.Compare(x.share/a.weight, y.share/b.weight), order)
		case x.saturated():
			order = 1
		default:
			order = -1
		}
	}
	return order
}
