package yunikorn

import (
	"math"
	"math/bits"
)

// A Quota is what a queue's use is measured against: a base for each resource.
// It is immutable. The zero value has no bases.
type Quota struct {
	bases     []float64 // +Inf, which makes any term 0, unless above 0
	exhausted uint64    // the resources whose base is 0 or less
}

// NewQuota takes as the base of each resource its guarantee if one is listed, even
// as 0, and otherwise the queue's own or inherited maximum, if that is.
func NewQuota(guaranteed, fairMax Vector) Quota {
	q := Quota{bases: make([]float64, bits.Len64(guaranteed.listed|fairMax.listed))}
	for r := range q.bases {
		source := &guaranteed
		if !source.lists(r) {
			source = &fairMax
		}
		q.bases[r] = math.Inf(1)
		switch {
		case !source.lists(r):
		case source.amounts[r] > 0:
			q.bases[r] = source.amounts[r]
		default:
			q.exhausted |= 1 << r
		}
	}
	return q
}

// Share returns the greatest fraction of a base that is allocated, or 0. A resource
// without a base is passed over, and any use of a base of 0 or less counts as 1.
func (q *Quota) Share(allocated *Vector) float64 {
	var key int64
	amounts, bases := allocated.amounts, q.bases
	for r := range min(len(amounts), len(bases)) {
		key = max(key, shareKey(amounts[r]/bases[r]))
	}
	for left := q.exhausted & allocated.listed; left != 0; left &= left - 1 {
		if amounts[bits.TrailingZeros64(left)] > 0 {
			key = max(key, shareKey(1))
		}
	}
	return math.Float64frombits(uint64(key))
}
