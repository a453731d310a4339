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
	resources Resources
	available matrix
	existing  []int64
	byID      []int

	total   []float64
	scale   scale
	keys    []uint64
	holders []int
	sorter  order.Sorter
}

// NewRanker copies the objects, whose ids must differ. It refuses more than
// [kernels.MaxNodes].
func NewRanker(resources Resources, objects []Object) (*Ranker, error) {
	n, width := len(objects), resources.Len()
	if n > kernels.MaxNodes {
		return nil, tooMany("objects", "MaxNodes", kernels.MaxNodes)
	}
	byID, err := sortByID("object", objects, func(o Object) string { return o.ID })
	if err != nil {
		return nil, err
	}
	r := &Ranker{
		resources: resources,
		available: newMatrix(n, width),
		existing:  make([]int64, n),
		byID:      byID,
		total:     make([]float64, width),
		scale:     scale{divisors: make([]float64, width)},
		keys:      make([]uint64, n),
		holders:   make([]int, n),
	}
	for i, o := range objects {
		if err := r.Set(i, o.Existing, o.Available); err != nil {
			return nil, fmt.Errorf("%w: object %q holds %d executors and has %v", err, o.ID, o.Existing, o.Available)
		}
	}
	return r, nil
}

// Set replaces what an object holds and has available. No number may be
// negative or infinite.
func (r *Ranker) Set(object int, existing int64, available []float64) error {
	if uint(object) >= uint(len(r.existing)) || existing < 0 || !r.resources.isVector(available) {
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
	scale, available, keys := r.scale, r.available, r.keys
	for i := range keys {
		keys[i] = ^order.FloatKey(scale.score(available.row(i)))
	}
	dst = append(dst, r.byID...)
	ranking := dst[len(dst)-len(r.byID):]
	r.sorter.Sort(ranking, keys)
	r.promoteHolders(ranking)
	return dst, nil
}

func (r *Ranker) setScale(request []float64) error {
	r.available.sumInto(r.total)
	if !r.resources.isVector(request) || !r.resources.isVector(r.total) {
		return kernels.ErrOutOfRange
	}
	r.scale.set(r.total, request, r.resources.basic)
	return nil
}

// promoteHolders sorts a ranking stably by executors held. Most objects hold
// none, and those only slide to the back.
func (r *Ranker) promoteHolders(ranking []int) {
	existing, holders := r.existing, r.holders
	back, first := len(ranking), len(holders)
	for _, object := range slices.Backward(ranking) {
		if n := existing[object]; n == 0 {
			back--
			ranking[back] = object
		} else {
			first--
			holders[first] = object
			r.keys[object] = ^uint64(n)
		}
	}
	r.sorter.Sort(holders[first:], r.keys)
	copy(ranking, holders[first:])
}
