//go:build !purego

package kueueasm

import (
	"unsafe"

	"github.com/schedkern/schedkern/kernels/isa"
)

// ScoreAll scores every node, and reports whether the set has a routine for that.
// The request has an amount for each slot.
func ScoreAll[S ~Score](set isa.Set, t *Tables, scores []S, request []int64) (done bool) {
	if set < isa.AVX2 || len(scores) == 0 || len(request) == 0 || len(t.Lendable) == 0 {
		return false
	}
	first := (*Score)(unsafe.Pointer(&scores[0]))
	if set == isa.AVX2 {
		scoreAVX2(first, &t.Groups[0], len(scores), &t.Usages[0], &t.Slots[0], request, &t.Lendable[0])
	} else {
		scoreAVX512(first, &t.Groups[0], len(scores), &t.Usages[0], &t.Slots[0], request, &t.Lendable[0])
	}
	return true
}

//go:noescape
func scoreAVX2(scores *Score, groups *Group, n int, usages *SlotUsage, slots *Slot, request []int64, lendable *float64)

//go:noescape
func scoreAVX512(scores *Score, groups *Group, n int, usages *SlotUsage, slots *Slot, request []int64, lendable *float64)
