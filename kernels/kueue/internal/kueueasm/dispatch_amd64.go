//go:build !purego

package kueueasm

import (
	"unsafe"

	"github.com/schedkern/schedkern/kernels/isa"
)

// ScoreGroups scores the nodes of all whole groups, and returns how many nodes
// that was. The request has an amount for each slot. AVX-512 takes the AVX2 routine.
func ScoreGroups[S ~Score](set isa.Set, t *Tables, scores []S, request []int64) (done int) {
	groups := len(scores) / Lanes
	if set < isa.AVX2 || groups == 0 || len(request) == 0 || len(t.Lendable) == 0 {
		return 0
	}
	scoreAVX2((*Score)(unsafe.Pointer(&scores[0])), &t.Groups[0], groups, &t.Usages[0], &t.Slots[0], request, &t.Lendable[0])
	return groups * Lanes
}

//go:noescape
func scoreAVX2(scores *Score, groups *Group, n int, usages *SlotUsage, slots *Slot, request []int64, lendable *float64)
