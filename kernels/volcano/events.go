package volcano

import (
	"math/bits"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/volcano/internal/volcanoasm"
)

// Allocate adds amounts to what a job holds. An unknown job, an invalid vector or
// a holding above [MaxHierarchyAmount] is refused with [kernels.ErrOutOfRange].
func (h *Hierarchy) Allocate(job int, amounts []int64) error { return h.move(job, amounts, 1) }

// Deallocate takes amounts from what a job holds. An unknown job, an invalid
// vector or more than the job holds is refused with [kernels.ErrOutOfRange].
func (h *Hierarchy) Deallocate(job int, amounts []int64) error { return h.move(job, amounts, -1) }

// SetRequest replaces what a job asks for. An unknown job or an invalid vector is
// refused with [kernels.ErrOutOfRange].
func (h *Hierarchy) SetRequest(job int, request []int64) error {
	if !h.validEvent(job, request) {
		return kernels.ErrOutOfRange
	}
	holdings := h.holdingsOf(job)
	for r := range holdings {
		holdings[r].wanted = amountAt(request, r)
	}
	h.recomputePath(job)
	return nil
}

func (h *Hierarchy) move(job int, amounts []int64, sign int64) error {
	if !h.validEvent(job, amounts) {
		return kernels.ErrOutOfRange
	}
	holdings, supplies := h.holdingsOf(job)[:len(amounts)], h.supply[:len(amounts)]
	for r, amount := range amounts {
		if uint64(holdings[r].held+sign*amount) > MaxHierarchyAmount {
			return kernels.ErrOutOfRange
		}
	}
	var flips int64 // negative once a supply has changed its sign
	for r, amount := range amounts {
		s := &supplies[r]
		before := s.high
		holdings[r].held += sign * amount
		s.add(sign * amount)
		flips |= before ^ s.high
	}
	if flips < 0 {
		h.recomputeAll()
	} else {
		h.recomputePath(job)
	}
	return nil
}

func (h *Hierarchy) validEvent(job int, v []int64) bool {
	return uint(job) < uint(len(h.jobs)) && validVector(v, len(h.supply), MaxHierarchyAmount)
}

func (h *Hierarchy) holdingsOf(job int) []holding {
	width := len(h.supply)
	return h.holdings[job*width:][:width]
}

func (h *Hierarchy) findExhausted() (columns uint64) {
	for r, s := range h.supply {
		if s.high >= 0 {
			columns |= 1 << r
		}
	}
	return columns
}

func (h *Hierarchy) recomputeAll() {
	h.exhausted = h.findExhausted()
	for job := range h.jobs {
		h.recomputeJob(job)
	}
	for i, q := range slices.Backward(h.tree.Branches) {
		if q.Children > 0 {
			h.tree.Climb(h.set, int32(i), q.Parent)
		}
	}
}

func (h *Hierarchy) recomputePath(job int) {
	h.recomputeJob(job)
	h.tree.Climb(h.set, h.jobs[job].queue, -1)
}

func (h *Hierarchy) recomputeJob(job int) {
	t, node := &h.tree, int(h.jobs[job].node)
	holdings, exhausted := h.holdingsOf(job), h.exhausted
	share, saturated := 0.0, false
	for k := range t.Divisors {
		v := &t.Vectors[k*len(t.Nodes)+node]
		for lane, r := range holdings[4*k : min(4*k+4, len(holdings))] {
			v[lane&3] = float64(r.held)
			if (r.held >= r.wanted || exhausted&1 != 0) && r.held > 0 && r.wanted > 0 {
				saturated = true
			}
			exhausted >>= 1
		}
		share = volcanoasm.RaiseShare(share, v, &t.Divisors[k])
	}
	t.Nodes[node] = volcanoasm.NewNode(share, saturated)
}

// A supply is what the jobs hold of a resource less its total, as a signed
// 128-bit number: 1,024 jobs can hold more than fits in 64 bits.
type supply struct {
	high int64
	low  uint64
}

func (s *supply) add(amount int64) {
	low, carry := bits.Add64(s.low, uint64(amount), 0)
	s.high, s.low = s.high+amount>>63+int64(carry), low
}
