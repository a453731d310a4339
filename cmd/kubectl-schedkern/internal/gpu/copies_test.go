package gpu

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCopiesAreThoseThatPlacingGives(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	descending := func(a, b int) int { return b - a }
	for range 2000 {
		free, milli, count := make([]int, r.IntN(7)), 1+r.IntN(500), 1+r.IntN(4)
		for i := range free {
			free[i] = r.IntN(1001)
		}
		slices.SortFunc(free, descending)
		got, left, want := copiesOn(free, milli, int64(count)), slices.Clone(free), int64(0)
		for ; count <= len(left) && left[count-1] >= milli; want++ {
			for i := range count {
				left[i] -= milli
			}
			slices.SortFunc(left, descending)
		}
		if got != want {
			t.Fatalf("%d × %d on %v: got %d copies, want %d", count, milli, free, got, want)
		}
	}
}
