package yunikorn

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/order"
)

var errTooManyItems = fmt.Errorf("%w: more than MaxItems (%d) applications or queues", kernels.ErrTooLarge, kernels.MaxItems)

// A Policy says which of the two keys comes first. The zero value puts the
// lesser share first, and the higher priority among equal shares.
type Policy struct {
	PriorityFirst bool // the higher priority first, and the lesser share among equals
}

// A Sorter orders applications or queues. It holds only scratch memory, which
// grows to fit the largest call so far. The zero value is ready to use.
type Sorter struct {
	radix    order.Sorter
	keys     []uint64  // the columns of keys, end to end
	divisors []float64 // by resource
	tied     []tiedApp // applications that the keys could not separate
	lists    []float64 // their share lists
}

// column returns room for the keys of n items, in column c of those reserved.
func (s *Sorter) column(c, n int) []uint64 { return s.keys[c*n:][:n] }

func (s *Sorter) reserve(columns, n int) { s.keys = slices.Grow(s.keys[:0], columns*n)[:columns*n] }

// priorityKey returns a key that puts the higher priority first.
func priorityKey(priority int32) uint64 { return ^order.IntKey(int64(priority)) }

// appendSorted appends the indices of items whose keys are in columns, the major
// key first. Each run that ties on every key is handed, in index order, to settle.
func (s *Sorter) appendSorted(dst []int, columns [][]uint64, settle func(tied []int)) []int {
	start := len(dst)
	dst = s.radix.AppendSorted(dst, columns[0])
	s.refine(dst[start:], columns, settle)
	return dst
}

// refine finishes a list that is sorted by the first of columns. A minor key is
// sorted only within the runs that tie on all keys before it.
func (s *Sorter) refine(sorted []int, columns [][]uint64, settle func(tied []int)) {
	keys := columns[0]
	for start := 0; ; {
		var run []int
		if run, start = nextTie(sorted, keys, start); run == nil {
			return
		}
		if len(columns) == 1 {
			settle(run)
			continue
		}
		s.radix.Sort(run, columns[1])
		s.refine(run, columns[1:], settle)
	}
}

// nextTie returns the first run of two or more equal keys in sorted[from:], or
// nil, and where it ends.
func nextTie(sorted []int, keys []uint64, from int) (run []int, end int) {
	previous := ^uint64(0)
	for at := from; at < len(sorted); at++ {
		key := keys[sorted[at]]
		if key == previous && at > from {
			for end = at + 1; end < len(sorted) && keys[sorted[end]] == key; {
				end++
			}
			return sorted[at-1 : end], end
		}
		previous = key
	}
	return nil, len(sorted)
}
