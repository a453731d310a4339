//go:build !purego

package stormasm

import (
	"slices"

	"github.com/schedkern/schedkern/kernels/isa"
)

// whole returns how many of n elements the vector routines take.
func whole(set isa.Set, n int) int {
	if set < isa.AVX2 {
		return 0
	}
	return n / Lanes * Lanes
}

// firstCell checks that n rows are there.
func firstCell(cells []float64, width, n int) *float64 { return &cells[:(n-1)*width+Lanes][0] }

func sumVectors(set isa.Set, total *Quad, cells []float64, width, n int) (done bool) {
	if done = whole(set, n) > 0; done {
		sumAVX2(total, firstCell(cells, width, n), width, n)
	}
	return done
}

func weighVectors(set isa.Set, sums, cells []float64, width int, weights *Quad) (done int) {
	if done = whole(set, len(sums)); done > 0 {
		weighAVX2(&sums[0], firstCell(cells, width, done), width, done, weights)
	}
	return done
}

func extremesOfVectors(set isa.Set, xs []float64) (least, greatest float64, done int) {
	if done = whole(set, len(xs)); done == 0 {
		return xs[0], xs[0], 0
	}
	var lows, highs Quad
	extremesAVX2(&lows, &highs, &xs[0], done)
	return slices.Min(lows[:]), slices.Max(highs[:]), done
}

func bucketVectors(set isa.Set, buckets []uint64, estimates []float64, existing []int64, b Bucketing) (done int) {
	if done = whole(set, len(buckets)); done > 0 {
		bucketAVX2(&buckets[0], &estimates[0], &existing[0], done, b.MostHeld, b.PerCount, b.Greatest, b.PerUnit)
	}
	return done
}

// unpackVectors leaves out the last item, which has no next.
func unpackVectors(set isa.Set, objects []int, items []uint64) (done int) {
	if n := whole(set, len(items)-1); n > 0 {
		return unpackAVX2(&objects[0], &items[0], n)
	}
	return 0
}

//go:noescape
func sumAVX2(total *Quad, cells *float64, width int, n int)

//go:noescape
func weighAVX2(sums *float64, cells *float64, width int, n int, weights *Quad)

//go:noescape
func extremesAVX2(least *Quad, greatest *Quad, xs *float64, n int)

//go:noescape
func bucketAVX2(buckets *uint64, estimates *float64, existing *int64, n int, mostHeld int64, perCount int64, greatest float64, perUnit float64)

//go:noescape
func unpackAVX2(objects *int, items *uint64, n int) (done int)
