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
	h.storeRequest(int(h.jobs[job].node), request)
	h.recomputePath(job)
	return nil
}

func (h *Hierarchy) move(job int, amounts []int64, sign int64) error {
	if !h.validEvent(job, amounts) {
		return kernels.ErrOutOfRange
	}
	held, supplies := h.holdingAt(int(h.jobs[job].node)), h.supply[:len(amounts)]
	for r, amount := range amounts {
		if uint64(int64(*held.in(r))+sign*amount) > MaxHierarchyAmount {
			return kernels.ErrOutOfRange
		}
	}
	var flips int64 // negative once a supply has changed its sign
	for r, amount := range amounts {
		s := &supplies[r]
		before := s.high
		*held.in(r) += float64(sign * amount)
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

// A holding is a job's allocation, as it lies in the tree's vectors.
type holding struct {
	quads  []volcanoasm.Quad
	stride int
}

func (h *Hierarchy) holdingAt(node int) holding {
	return holding{h.tree.Vectors[node:], len(h.tree.Nodes)}
}

func (held holding) in(column int) *float64 { return &held.quads[column>>2*held.stride][column&3] }

func (h *Hierarchy) requestOf(node int) []float64 {
	width := len(h.supply)
	return h.requests[node*width:][:width]
}

func (h *Hierarchy) storeRequest(node int, request []int64) {
	stored := h.requestOf(node)
	for r, amount := range request {
		stored[r] = float64(amount)
	}
	clear(stored[len(request):])
}

func (h *Hierarchy) recomputeAll() {
	h.exhausted = 0
	for r, s := range h.supply {
		if s.high >= 0 {
			h.exhausted |= 1 << r
		}
	}
	// Taking every node for a job reads memory in order. The climbs put the queues right.
	for node := range h.tree.Nodes {
		h.recomputeJob(node)
	}
	for i, q := range slices.Backward(h.tree.Branches) {
		if q.Children > 0 {
			h.tree.Climb(h.set, int32(i), q.Parent)
		}
	}
}

func (h *Hierarchy) recomputePath(job int) {
	place := h.jobs[job]
	h.recomputeJob(int(place.node))
	h.tree.Climb(h.set, place.queue, -1)
}

func (h *Hierarchy) recomputeJob(node int) {
	t := &h.tree
	request, exhausted := h.requestOf(node), h.exhausted
	share, saturated := 0.0, false
	for k := range t.Divisors {
		v := &t.Vectors[k*len(t.Nodes)+node]
		for lane, wanted := range request[4*k : min(4*k+4, len(request))] {
			if held := v[lane&3]; (held >= wanted || exhausted&1 != 0) && held > 0 && wanted > 0 {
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
