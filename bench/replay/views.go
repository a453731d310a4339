package replay

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
)

// maxViews bounds memory on traces in which most pods differ. The commonest
// shapes have a view each, and the rest share one, which starts afresh each time.
const maxViews = 512

// views holds a [view] for each shape.
type views struct {
	all   []view  // the first is the shared one
	index []int32 // by shape
}

func (v *views) reset(w *workload, queue []int32) {
	arrivals := make([]int, len(w.shapes))
	var repeated []int32
	for _, pod := range queue {
		if arrivals[w.shapeOf[pod]]++; arrivals[w.shapeOf[pod]] == 2 {
			repeated = append(repeated, w.shapeOf[pod])
		}
	}
	slices.SortFunc(repeated, func(a, b int32) int { return cmp.Compare(arrivals[b], arrivals[a]) })
	repeated = repeated[:min(len(repeated), maxViews)]
	v.all, v.index = scratch.Resized(v.all, 1+len(repeated)), scratch.Resized(v.index, len(w.shapes))
	clear(v.index)
	for i, shape := range repeated {
		v.index[shape] = int32(1 + i)
	}
	for i := range v.all {
		v.all[i].shape = -1
	}
}

// viewOf returns a shape's view, up to date. With a nil scorer any scores will do.
func (s *simulator) viewOf(shape int32, scorer *scored) *view {
	v := &s.views.all[s.views.index[shape]]
	if v.shape != shape || (scorer != nil && v.scorer != scorer) {
		v.reset(s, shape, scorer)
	}
	v.catchUp(s)
	return v
}
