package yunikorn

import (
	"math"

	"github.com/schedkern/schedkern/internal/scratch"
)

// A Quota is what a queue's use is measured against: a base for each resource.
// The zero value has no bases. Copies of a Quota share memory: load only one, and
// then use no other.
type Quota struct {
	bases     []float64 // +Inf, which makes any term 0, unless above 0
	exhausted uint64    // the resources whose base is 0 or less
}

// NewQuota is [Quota.Load] into new memory.
func NewQuota(guaranteed, fairMax Vector) (q Quota) {
	q.Load(guaranteed, fairMax)
	return q
}

// Load takes as the base of each resource its guarantee if one is listed, even
// as 0, and otherwise the queue's own or inherited maximum, if that is.
func (q *Quota) Load(guaranteed, fairMax Vector) {
	q.bases, q.exhausted = scratch.Resized(q.bases, max(len(guaranteed.amounts), len(fairMax.amounts))), 0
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
}

// Share returns the greatest fraction of a base that is allocated, or 0. A resource
// without a base is passed over, and any use of a base of 0 or less counts as 1.
func (q *Quota) Share(allocated *Vector) float64 {
	var key int64
	if q.exhausted&allocated.positive != 0 {
		key = shareKey(1)
	}
	amounts, bases := allocated.amounts, q.bases
	for r := range min(len(amounts), len(bases)) {
		key = max(key, shareKey(amounts[r]/bases[r]))
	}
	return math.Float64frombits(uint64(key))
}
