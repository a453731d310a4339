package yunikorn

import (
	"cmp"
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// Compare returns -1 if the share list of a is smaller than that of b, 1 if it is
// greater, and 0 if they are equal.
//
// A share list has an entry for each listed resource: its amount divided by the
// total, or the raw amount if the total is 0 or missing. The entries are sorted,
// greatest first, and followed by zeros. The first difference decides.
func Compare(a, b Vector, total []int64) int {
	if x, y := greatestShare(a.Amounts, total), greatestShare(b.Amounts, total); x != y {
		return cmp.Compare(x, y)
	}
	return compareWholeLists(&a, &b, total)
}

func compareWholeLists(a, b *Vector, total []int64) int {
	var roomA, roomB [kernels.MaxResources]float64
	width := max(len(a.Amounts), len(b.Amounts))
	return slices.Compare(appendShareList(roomA[:0], a, total, width), appendShareList(roomB[:0], b, total, width))
}

// shareOf returns the share that an amount of resource r is.
func shareOf(amount int64, total []int64, r int) float64 {
	if whole := amountAt(total, r); whole != 0 {
		return float64(amount) / float64(whole)
	}
	return float64(amount)
}

// appendShareList appends the share list of v, padded with zeros to width entries.
func appendShareList(dst []float64, v *Vector, total []int64, width int) []float64 {
	start := len(dst)
	for r := range v.Amounts {
		if amount, listed := v.lookup(r); listed {
			dst = append(dst, shareOf(amount, total, r))
		}
	}
	slices.Sort(dst[start:])
	slices.Reverse(dst[start:])
	for len(dst) < start+width {
		dst = append(dst, 0)
	}
	return dst
}

// shareKey returns an integer that orders as a share above 0 does, and is 0 or
// less for any other. A maximum of integers needs no branch and no test for NaN.
func shareKey(share float64) int64 { return int64(math.Float64bits(share)) }

// greatestShare is the first of leadingShares, which decides most comparisons.
func greatestShare(amounts, total []int64) (key int64) {
	for r, amount := range amounts {
		key = max(key, shareKey(shareOf(amount, total, r)))
	}
	return key
}

// leadingShares returns the keys of the three greatest shares above 0, with 0
// for any that is lacking. Where those of two vectors first differ, so do the
// whole lists, and the same way; and three fit in registers.
func leadingShares(amounts, total []int64) (first, second, third int64) {
	for r, amount := range amounts {
		key := shareKey(shareOf(amount, total, r))
		first, key = max(first, key), min(first, key)
		second, key = max(second, key), min(second, key)
		third = max(third, key)
	}
	return first, second, third
}
