package replay

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
)

const (
	// maxViews bounds memory on a large cluster.
	maxViews = 512

	// A view pays only if few nodes change between two pods of its shape: on
	// average, at most one in so many.
	nodesPerChange = 8
)

// views holds a [view] for each of the commonest shapes.
type views struct {
	all     []view
	byShape []*view
}

func (v *views) reset(w *workload, queue []int32, nodes int) {
	enough := 1 + nodesPerChange*len(queue)/nodes
	arrivals := make([]int, len(w.shapes))
	var common []int32
	for _, pod := range queue {
		if arrivals[w.shapeOf[pod]]++; arrivals[w.shapeOf[pod]] == enough {
			common = append(common, w.shapeOf[pod])
		}
	}
	slices.SortFunc(common, func(a, b int32) int { return cmp.Compare(arrivals[b], arrivals[a]) })
	v.all, v.byShape = scratch.Resized(v.all, min(len(common), maxViews)), scratch.Zeroed(v.byShape, len(w.shapes))
	for i := range v.all {
		v.all[i].scorer, v.byShape[common[i]] = nil, &v.all[i]
	}
}

// viewOf returns a shape's view, up to date, or nil if it has none.
func (s *simulator) viewOf(shape int32, scorer *scored) *view {
	v := s.views.byShape[shape]
	if v == nil {
		return nil
	}
	if v.scorer != scorer {
		v.reset(s, shape, scorer)
	}
	v.catchUp(s)
	return v
}
