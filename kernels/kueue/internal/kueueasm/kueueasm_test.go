package kueueasm

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/schedkern/schedkern/kernels/internal/guard"
	"github.com/schedkern/schedkern/kernels/isa"
)

// guarded returns n copies of v against an unreadable page.
func guarded[T any](t *testing.T, v T, n int) []T {
	words := guard.Clone(t, make([]uint64, n*int(unsafe.Sizeof(v))/8))
	s := unsafe.Slice((*T)(unsafe.Pointer(&words[0])), n)
	copy(s, slices.Repeat([]T{v}, n))
	return s
}

// Package kueue holds the scores to its plain loop. This test shows that the
// routine runs, and stays inside its tables.
func TestScoreAllStaysInBounds(t *testing.T) {
	const groups, slots = 3, 2
	tables := Tables{
		Slots:    guarded(t, Slot{Resource: 1}, slots),
		Groups:   guarded(t, Group{Weight: [Lanes]float64{1, 2, 3, 4}, Lendable: [Lanes]int{0, 2, 0, 2}}, groups),
		Usages:   guarded(t, SlotUsage{Usage: [Lanes]int64{5, 6, 1, 9}, Limit: [Lanes]int64{5, 5, 5, 5}}, groups*slots),
		Lendable: guard.Clone(t, []float64{1, 100, 1, 200}),
	}
	tables.Slots[slots-1].Last = true
	want := slices.Repeat([]Score{{20, 1, 1, true}, {20, 2, 1, true}, {0, 3, -1, false}, {50, 4, 1, true}}, groups)
	for _, set := range isa.Available()[1:] {
		for n := 1; n <= len(want); n++ {
			scores := guarded(t, Score{}, n)
			if done := ScoreAll(set, &tables, scores, guarded(t, int64(1), slots)); !done || !slices.Equal(scores, want[:n]) {
				t.Errorf("%v: done is %t, %v; want %v", set, done, scores, want[:n])
			}
		}
	}
}
