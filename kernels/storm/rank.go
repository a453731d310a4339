package storm

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/order"
)

// An Object is a rack or a node that is to be ranked.
type Object struct {
	ID        string
	Existing  int64 // executors of the same topology that it holds
	Available []float64
}

// A Ranker orders a fixed list of racks, or of the nodes of one rack, for one
// executor after another.
type Ranker struct {
	columns   Columns
	available matrix
	existing  []int64
	byID      []int
	idRank    []uint64 // by object: its place in byID

	total  []float64
	scale  scale
	keys   []uint64
	grader *grader
	sorter order.Sorter
}

// NewRanker copies the objects, whose ids must differ. It refuses more than
// [kernels.MaxNodes].
func NewRanker(columns Columns, objects []Object) (*Ranker, error) {
	n, width := len(objects), columns.Len()
	if n > kernels.MaxNodes {
		return nil, tooMany("objects", "MaxNodes", kernels.MaxNodes)
	}
	byID, err := sortByID("object", objects, func(o Object) string { return o.ID })
	if err != nil {
		return nil, err
	}
	r := &Ranker{
		columns:   columns,
		available: newMatrix(n, width),
		existing:  make([]int64, n),
		byID:      byID,
		total:     make([]float64, width),
		scale:     newScale(width),
		grader:    newGrader(n),
		keys:      make([]uint64, n),
		idRank:    make([]uint64, n),
	}
	for i, o := range objects {
		r.idRank[byID[i]] = uint64(i)
		if err := r.Set(i, o.Existing, o.Available); err != nil {
			return nil, fmt.Errorf("%w: object %q holds %d executors and has %v", err, o.ID, o.Existing, o.Available)
		}
	}
	return r, nil
}

// Set replaces what an object holds and has available. No number may be
// negative or infinite.
func (r *Ranker) Set(object int, existing int64, available []float64) error {
	if uint(object) >= uint(len(r.existing)) || existing < 0 || !r.columns.isVector(available) {
		return kernels.ErrOutOfRange
	}
	r.existing[object] = existing
	copy(r.available.row(object), available)
	return nil
}

// AppendScores appends each object's score to dst, in the objects' own order.
// A score is the average percentage of the objects' total that one makes up,
// where a generic resource that is not requested counts against it.
//
// A total that overflows is refused with [kernels.ErrOutOfRange].
func (r *Ranker) AppendScores(dst, request []float64) ([]float64, error) {
	if err := r.setScale(request); err != nil {
		return dst, err
	}
	for i := range r.existing {
		dst = append(dst, r.scale.score(r.available.row(i)))
	}
	return dst, nil
}

// AppendOrder appends the indices of the objects to dst, best first: by
// executors held, then by score, then in id order. It refuses what
// [Ranker.AppendScores] does.
func (r *Ranker) AppendOrder(dst []int, request []float64) ([]int, error) {
	if err := r.setScale(request); err != nil {
		return dst, err
	}
	start := len(dst)
	dst = slices.Grow(dst, len(r.byID))[:start+len(r.byID)]
	if ranking := dst[start:]; r.grader != nil {
		r.rankByGrade(ranking)
	} else {
		copy(ranking, r.byID)
		r.settle(ranking)
	}
	return dst, nil
}

func (r *Ranker) setScale(request []float64) error {
	r.available.sumInto(r.total)
	if !r.columns.isVector(request) || !r.columns.isVector(r.total) {
		return kernels.ErrOutOfRange
	}
	r.scale.set(r.total, request, r.columns.basic)
	return nil
}

// rankByGrade sorts by grade, and settles each run that is too close to call.
func (r *Ranker) rankByGrade(ranking []int) {
	r.available.weighInto(r.grader.estimates, r.scale.weights)
	graded := r.grader.sort(r.byID, r.existing)
	for i, g := range graded {
		ranking[i] = g.object()
	}
	for first, end := closeRun(graded, 0); first < end; first, end = closeRun(graded, end) {
		if graded[first].grade() != graded[end-1].grade() {
			r.sorter.Sort(ranking[first:end], r.idRank)
		}
		r.settle(ranking[first:end])
	}
}

// settle puts objects that are in id order in their exact order.
func (r *Ranker) settle(objects []int) {
	anyHolds := false
	for _, object := range objects {
		r.keys[object] = ^order.FloatKey(r.scale.score(r.available.row(object)))
		anyHolds = anyHolds || r.existing[object] > 0
	}
	r.sorter.Sort(objects, r.keys)
	if anyHolds {
		for _, object := range objects {
			r.keys[object] = ^order.IntKey(r.existing[object])
		}
		r.sorter.Sort(objects, r.keys)
	}
}
