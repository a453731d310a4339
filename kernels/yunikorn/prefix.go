package yunikorn

import (
	"iter"
	"math/bits"
	"unsafe"

	"github.com/schedkern/schedkern/kernels/yunikorn/internal/yunikornasm"
)

// A prefix holds the keys of an application's three greatest shares above 0, with 0
// for any that is lacking. Where two prefixes first differ, so do the whole lists,
// and the same way; and three keys fit in registers.
type prefix = yunikornasm.Prefix

// precedes is 1 if a is less than b as a 192-bit number, and else 0. It has no branch.
func precedes(a, b *prefix) uint64 {
	_, borrow := bits.Sub64(uint64(a[2]), uint64(b[2]), 0)
	_, borrow = bits.Sub64(uint64(a[1]), uint64(b[1]), borrow)
	_, borrow = bits.Sub64(uint64(a[0]), uint64(b[0]), borrow)
	return borrow
}

// putPrefixes computes the prefixes and keys of one or more applications, and returns
// the sum of the lengths of their vectors.
//
// Greatest shares often tie, so a key is the upper half of the first in the prefix
// and then that of the second. The order of the keys is nearly right.
func (s *Sorter) putPrefixes(apps []App, total *Total) (length int) {
	prefixes, keys := s.prefixes[:len(apps)], s.keys[:len(apps)]
	done, length := yunikornasm.PutPrefixes(s.set, prefixes, keys, &apps[0].Allocated.amounts, unsafe.Sizeof(App{}), &total.divisors)
	for i := done; i < len(apps); i++ {
		amounts := apps[i].Allocated.amounts
		first, second, third := total.prefixOf(amounts)
		prefixes[i], keys[i] = prefix{first, second, third}, uint64(first>>32<<32|second>>32)
		length += len(amounts)
	}
	return length
}

// prefixOf is kept out of line, where its loop has enough registers.
//
//go:noinline
func (t *Total) prefixOf(amounts []float64) (first, second, third int64) {
	for r, divisor := range t.divisors[:len(amounts)] {
		key := shareKey(amounts[r] / divisor)
		first, key = max(first, key), min(first, key)
		second, key = max(second, key), min(second, key)
		third = max(third, key)
	}
	return first, second, third
}

// doubts yields the positions whose prefix is not above the one before. Ties come at
// random, so it gathers them in a bit set, 64 positions at a time, without a branch.
func doubts(sorted []int, prefixes []prefix) iter.Seq[int] {
	return func(yield func(int) bool) {
		for first := 1; first < len(sorted); first += 64 {
			for set := doubtSet(sorted[first-1:min(first+64, len(sorted))], prefixes); set != 0; set &= set - 1 {
				if !yield(first + bits.TrailingZeros64(set)) {
					return
				}
			}
		}
	}
}

// doubtSet has bit i set if the prefix of sorted[i+1] is not above that of sorted[i].
//
//go:noinline
func doubtSet(sorted []int, prefixes []prefix) (set uint64) {
	after := &prefixes[sorted[len(sorted)-1]]
	for i := len(sorted) - 2; i >= 0; i-- {
		before := &prefixes[sorted[i]]
		set, after = 2*set+1-precedes(before, after), before
	}
	return set
}

// sortByPrefix is an insertion sort. It gives up at equal prefixes, and rather than
// move an item far.
func sortByPrefix(sorted []int, prefixes []prefix) (finished bool) {
	for next := 1; next < len(sorted); next++ {
		mover := &prefixes[sorted[next]]
		for at := next; at > 0 && precedes(&prefixes[sorted[at-1]], mover) == 0; at-- {
			if next-at == longTie || precedes(mover, &prefixes[sorted[at-1]]) == 0 {
				return false
			}
			sorted[at], sorted[at-1] = sorted[at-1], sorted[at]
		}
	}
	return true
}
