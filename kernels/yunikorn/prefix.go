package yunikorn

import (
	"math/bits"
	"unsafe"

	"github.com/schedkern/schedkern/kernels/yunikorn/internal/yunikornasm"
)

// A prefix holds the keys of an application's three greatest shares above 0, with 0
// for any that is lacking. Where two prefixes first differ, so do the whole lists,
// and the same way; and three keys fit in registers.
type prefix = yunikornasm.Prefix

// precedes compares two prefixes as 192-bit numbers, without a branch.
func precedes(a, b *prefix) bool {
	_, borrow := bits.Sub64(uint64(a[2]), uint64(b[2]), 0)
	_, borrow = bits.Sub64(uint64(a[1]), uint64(b[1]), borrow)
	_, borrow = bits.Sub64(uint64(a[0]), uint64(b[0]), borrow)
	return borrow != 0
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

// repair is an insertion sort by prefix of a list that is in order before from. It
// returns the length of the list or, if it gives up, the position that it had
// reached. It gives up at equal prefixes, and rather than move an item far.
func repair(sorted []int, prefixes []prefix, from int) int {
	for next := from; next < len(sorted); next++ {
		mover := &prefixes[sorted[next]]
		for at := next; at > 0 && !precedes(&prefixes[sorted[at-1]], mover); at-- {
			if next-at == longTie || !precedes(mover, &prefixes[sorted[at-1]]) {
				return next
			}
			sorted[at], sorted[at-1] = sorted[at-1], sorted[at]
		}
	}
	return len(sorted)
}
