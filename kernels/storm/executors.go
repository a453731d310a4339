package storm

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// A centre is a component with its 128-bit weight.
type centre struct {
	component int
	high, low uint64
}

var errTooManyPending = tooMany("pending executors", "MaxItems", kernels.MaxItems)

// AppendOrder appends to dst the component of each pending executor, in the
// order in which Storm places them, leaving out system components. Placed counts
// the executors of each component that already run; nil means none.
//
// A topology without an ordinary spout is refused with [ErrNoSpout], bad counts
// with [kernels.ErrOutOfRange], and more than [kernels.MaxItems] pending executors
// with [kernels.ErrTooLarge].
func (t *Topology) AppendOrder(dst []int, placed []int64) ([]int, error) {
	if placed != nil && len(placed) != len(t.executors) {
		return dst, kernels.ErrOutOfRange
	}
	copy(t.pending, t.executors)
	for c, n := range placed {
		if !t.markPlaced(c, n) {
			return dst, kernels.ErrOutOfRange
		}
	}
	if t.countPending() > kernels.MaxItems {
		return dst, errTooManyPending
	}
	if !t.hasSpout {
		return dst, ErrNoSpout
	}
	return t.drainOrdinary(dst), nil
}

// markPlaced reports whether c has n more pending executors, and takes them off.
func (t *Topology) markPlaced(c int, n int64) bool {
	if uint(c) >= uint(len(t.pending)) || n < 0 || n > t.pending[c] {
		return false
	}
	t.pending[c] -= n
	return true
}

func (t *Topology) countPending() (sum int64) {
	for _, n := range t.pending {
		sum += n
	}
	return sum
}

// drainAll returns the whole queue of a schedule, in scratch memory.
func (t *Topology) drainAll() []int {
	t.queue = t.drainOrdinary(t.queue[:0])
	for _, c := range t.system {
		for range t.pending[c] {
			t.queue = append(t.queue, c)
		}
	}
	return t.queue
}

func (t *Topology) drainOrdinary(dst []int) []int {
	t.centres = t.centres[:0]
	for _, c := range t.ordinary {
		var around int64
		for _, d := range t.neighbours[c] {
			around += t.executors[d]
		}
		high, low := bits.Mul64(uint64(t.executors[c]), uint64(around))
		t.centres = append(t.centres, centre{c, high, low})
	}
	slices.SortStableFunc(t.centres, func(a, b centre) int {
		return cmp.Or(cmp.Compare(b.high, a.high), cmp.Compare(b.low, a.low))
	})
	for _, c := range t.centres {
		dst = t.drainRing(dst, c.component)
	}
	return dst
}

// drainRing goes round a centre and its neighbours until none has an executor
// pending. Those that run out leave the ring, so no lap is wasted on them.
func (t *Topology) drainRing(dst []int, centre int) []int {
	t.ring = append(append(t.ring[:0], centre), t.neighbours[centre]...)
	if t.executors[centre] > 0 {
		slices.SortStableFunc(t.ring[1:], func(a, b int) int { return cmp.Compare(t.executors[a], t.executors[b]) })
	}
	for ring := t.ring; len(ring) > 0; {
		left := ring[:0]
		for _, c := range ring {
			if t.pending[c] > 0 {
				t.pending[c]--
				dst = append(dst, c)
				left = append(left, c)
			}
		}
		ring = left
	}
	return dst
}
