package yunikorn

import (
	"cmp"

	"github.com/schedkern/schedkern/kernels"
)

// A Total is what the shares of applications are fractions of. YuniKorn uses the
// guaranteed resources of their queue. The zero value lists nothing.
type Total struct {
	divisors, reciprocals [kernels.MaxResources]float64
	width                 int // from this column on, both are 1; or 0 if they are not yet set
}

// NewTotal returns the total with the given amounts.
func NewTotal(amounts Vector) *Total {
	t := new(Total)
	t.Load(amounts)
	return t
}

// Load replaces the amounts.
func (t *Total) Load(amounts Vector) {
	for r := len(amounts.amounts); r < cmp.Or(t.width, kernels.MaxResources); r++ {
		t.divisors[r], t.reciprocals[r] = 1, 1
	}
	for r, amount := range amounts.amounts {
		divisor := cmp.Or(amount, 1)
		t.divisors[r], t.reciprocals[r] = divisor, 1/divisor
	}
	t.width = max(len(amounts.amounts), 1)
}

var emptyTotal = NewTotal(Vector{})

// loaded stands in for a total that was never loaded.
func (t *Total) loaded() *Total {
	if t == nil || t.width == 0 {
		return emptyTotal
	}
	return t
}

// Compare returns -1 if a is served first, 1 if b is, and 0 on a tie. The one with
// the smaller share list is served first.
//
// A share list has an entry for each listed resource: its amount divided by the
// total, or the raw amount if the total is 0 or missing. The entries are sorted,
// greatest first, and followed by zeros. The first difference decides.
func (t *Total) Compare(a, b *Vector) int {
	t = t.loaded()
	if gap := t.estimateTop(a) - t.estimateTop(b); max(gap, -gap) > estimateDoubt {
		return int(gap>>63 | 1) // its sign, without a branch
	}
	return t.compareWholeLists(a, b)
}

// estimateDoubt bounds the error in the gap between two estimates. A product with
// a reciprocal is rounded twice and a quotient once, each time by at most 2⁻⁵³ of
// the value, so either key is off by at most 3.
const estimateDoubt = 8

// estimateTop estimates, without dividing, the key of the greatest share above 0.
// It is 0 if there is none.
func (t *Total) estimateTop(v *Vector) (key int64) {
	amounts := v.amounts
	for r, reciprocal := range t.reciprocals[:len(amounts)] {
		key = max(key, shareKey(amounts[r]*reciprocal))
	}
	return key
}

func (t *Total) compareWholeLists(a, b *Vector) int {
	var roomA, roomB [kernels.MaxResources]float64
	return compareLists(t.shareList(roomA[:], a), t.shareList(roomB[:], b))
}

// shareList builds the share list of v at the start of room.
func (t *Total) shareList(room []float64, v *Vector) []float64 {
	n := 0
	for r, amount := range v.amounts {
		if amount == 0 && !v.lists(r) {
			continue
		}
		share, at := amount/t.divisors[r], n
		for ; at > 0 && room[at-1] < share; at-- {
			room[at] = room[at-1]
		}
		room[at] = share
		n++
	}
	return room[:n]
}

// compareLists compares two share lists as if the shorter went on with zeros.
func compareLists(a, b []float64) int {
	for r := range max(len(a), len(b)) {
		if x, y := shareAt(a, r), shareAt(b, r); x != y {
			return cmp.Compare(x, y)
		}
	}
	return 0
}

func shareAt(list []float64, r int) float64 {
	if r < len(list) {
		return list[r]
	}
	return 0
}
