package storm

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/order"
	"github.com/schedkern/schedkern/kernels/storm/internal/stormasm"
)

// An Object is a rack or a node that is to be ranked.
type Object struct {
	ID        string
	Existing  int64 // executors of the same topology that it holds
	Available []float64
}

// A Ranker orders a list of racks, or of the nodes of one rack, for one executor
// after another.
type Ranker struct {
	columns   Columns
	set       isa.Set
	available matrix
	existing  []int64
	mostHeld  int64    // at least the greatest of them
	idList             // whose keys and sorter also serve a ranking
	idRank    []uint64 // by object: its place in byID

	total       []float64
	scale       scale
	radixSorter radixSorter
}

// NewRanker returns a ranker that has loaded the objects, if there are any: see
// [Ranker.Load]. Pass [isa.Best] for the set.
func NewRanker(columns Columns, objects []Object, set isa.Set) (*Ranker, error) {
	r := &Ranker{columns: columns, set: set}
	if err := r.Load(len(objects), func(i int) (Object, error) { return objects[i], nil }); err != nil {
		return nil, err
	}
	return r, nil
}

// Load replaces the objects with n others, whose ids must differ. It refuses more
// than [kernels.MaxNodes], or [MaxCells], with [kernels.ErrTooLarge], and a repeated id
// or what [Ranker.Set] refuses with [kernels.ErrOutOfRange]. The ranker is then empty.
func (r *Ranker) Load(n int, object func(i int) (Object, error)) error {
	err := r.load(n, object)
	if err != nil {
		r.reset(0)
	}
	return err
}

func (r *Ranker) load(n int, object func(i int) (Object, error)) (err error) {
	if r.set, err = r.set.Resolve(); err != nil {
		return err
	}
	if err := r.columns.checkRows(n, "objects", "MaxNodes", kernels.MaxNodes); err != nil {
		return err
	}
	r.reset(n)
	for i := range n {
		o, err := object(i)
		if err != nil {
			return fmt.Errorf("object %d: %w", i, err)
		}
		if err := r.Set(i, o.Existing, o.Available); err != nil {
			return fmt.Errorf("%w: object %q holds %d executors and has %v", err, o.ID, o.Existing, o.Available)
		}
		r.ids[i] = o.ID
	}
	if err := r.sort("object"); err != nil {
		return err
	}
	for rank, i := range r.byID {
		r.idRank[i] = uint64(rank)
	}
	return nil
}

// reset makes room for n objects.
func (r *Ranker) reset(n int) {
	r.available.reset(n, r.columns.width())
	r.existing, r.idRank = scratch.Resized(r.existing, n), scratch.Resized(r.idRank, n)
	r.total = scratch.Resized(r.total, r.columns.width())
	r.mostHeld = 0
	r.resize(n)
	r.scale.reset(r.columns)
	r.radixSorter.resize(n)
}

// Set replaces what an object holds and has available. An unknown object, or a
// number that is negative or not finite, is refused with [kernels.ErrOutOfRange].
func (r *Ranker) Set(object int, existing int64, available []float64) error {
	if uint(object) >= uint(len(r.existing)) || existing < 0 || !r.columns.isVector(available) {
		return kernels.ErrOutOfRange
	}
	r.existing[object], r.mostHeld = existing, max(r.mostHeld, existing)
	copy(r.available.row(object), available)
	return nil
}

// AppendScores appends each object's score to dst, in the objects' own order.
// A score is the average percentage of the objects' total that one makes up,
// where a generic resource that is not requested counts against it.
//
// A bad request, or a total that overflows, is refused with [kernels.ErrOutOfRange].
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
	if ranking := dst[start:]; len(ranking) >= minRadixSort {
		r.rankByRadix(ranking)
	} else {
		copy(ranking, r.byID)
		r.sortExactly(ranking)
	}
	return dst, nil
}

func (r *Ranker) setScale(request []float64) error {
	r.available.sumInto(r.set, r.total)
	if !r.columns.isVector(request) || !all(r.total, isAmount) {
		return kernels.ErrOutOfRange
	}
	r.scale.set(r.total, request)
	return nil
}

// rankByRadix sorts by bucket, and then exactly within each run of near ties.
func (r *Ranker) rankByRadix(ranking []int) {
	r.available.weighInto(r.set, r.radixSorter.estimates, r.scale.weights)
	items := r.radixSorter.sort(r.set, r.byID, r.existing, r.mostHeld)
	for done := 0; ; {
		if done += stormasm.Unpack(r.set, ranking[done:], items[done:]); done == len(items) {
			return
		}
		done += r.sortRun(ranking[done:], items[done:])
	}
}

// sortRun ranks the first items, as far as each is close to the one before, and
// returns how many that is.
func (r *Ranker) sortRun(ranking []int, items []uint64) (n int) {
	for ; n == 0 || n < len(items) && stormasm.Close(items[n-1], items[n]); n++ {
		ranking[n] = stormasm.ObjectOf(items[n])
	}
	if stormasm.BucketOf(items[0]) != stormasm.BucketOf(items[n-1]) {
		r.sorter.Sort(ranking[:n], r.idRank)
	}
	if !r.areIdentical(ranking[:n]) {
		r.sortExactly(ranking[:n])
	}
	return n
}

// areIdentical reports whether some objects differ only in id, as machines of one
// model do. They then need no scores.
func (r *Ranker) areIdentical(objects []int) bool {
	existing, available := r.existing[objects[0]], r.available.row(objects[0])
	for _, object := range objects[1:] {
		if r.existing[object] != existing || !slices.Equal(available, r.available.row(object)) {
			return false
		}
	}
	return true
}

// sortExactly puts objects that are in id order in their exact order.
func (r *Ranker) sortExactly(objects []int) {
	countsDiffer := false
	for _, object := range objects {
		r.keys[object] = ^order.FloatKey(r.scale.score(r.available.row(object)))
		countsDiffer = countsDiffer || r.existing[object] != r.existing[objects[0]]
	}
	r.sorter.Sort(objects, r.keys)
	if countsDiffer {
		for _, object := range objects {
			r.keys[object] = ^order.IntKey(r.existing[object])
		}
		r.sorter.Sort(objects, r.keys)
	}
}
