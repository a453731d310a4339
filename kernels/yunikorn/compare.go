package yunikorn

import (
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
func Compare(a, b *Vector, total []int64) int {
	left, right := a.Amounts, b.Amounts
	if len(left) != len(total) || len(right) != len(total) {
		return compareWholeLists(a, b, total)
	}
	// The greatest shares decide most comparisons, and estimates of them will do.
	// That takes one division for each resource, not two.
	var topLeft, topRight int64
	for r, whole := range total {
		reciprocal := 1 / divisor(whole)
		topLeft = max(topLeft, shareKey(float64(left[r])*reciprocal))
		topRight = max(topRight, shareKey(float64(right[r])*reciprocal))
	}
	if gap := topLeft - topRight; max(gap, -gap) > estimateDoubt {
		return int(gap>>63 | 1) // its sign, without a branch
	}
	return compareWholeLists(a, b, total)
}

// estimateDoubt bounds the error in the gap between two estimated keys. A product
// with a reciprocal is rounded twice and a quotient once, each time by at most
// 2⁻⁵³ of the value, so either key is off by at most 3.
const estimateDoubt = 8

func compareWholeLists(a, b *Vector, total []int64) int {
	var roomA, roomB [kernels.MaxResources]float64
	width := max(len(a.Amounts), len(b.Amounts))
	return slices.Compare(appendShareList(roomA[:0], a, total, width), appendShareList(roomB[:0], b, total, width))
}

// divisor returns what an amount is divided by, given the total of its resource.
func divisor(whole int64) float64 {
	if whole == 0 {
		whole = 1
	}
	return float64(whole)
}

// appendShareList appends the share list of v, padded with zeros to width entries.
func appendShareList(dst []float64, v *Vector, total []int64, width int) []float64 {
	start := len(dst)
	for r, amount := range v.Amounts {
		if v.lists(r) {
			dst = append(dst, float64(amount)/divisor(amountAt(total, r)))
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
