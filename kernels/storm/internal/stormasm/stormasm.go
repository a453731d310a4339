// Package stormasm holds the inner loops of package storm. Each is written in
// plain Go, after a vector routine that does as much of it as it can, with the
// same bits. A set of AVX2 or wider chooses the vector routines.
package stormasm

import "github.com/schedkern/schedkern/kernels/isa"

//go:generate go run -C ../../../internal/asmgen ./storm -out ../../storm/internal/stormasm/storm_amd64.s

// Lanes is how many columns, or elements, the routines take at a time.
const Lanes = 4

// A Quad holds one number for each lane.
type Quad = [Lanes]float64

// Sum adds up the first four columns of n rows, from 0 and in row order.
func Sum(set isa.Set, total *Quad, cells []float64, width, n int) {
	if sumVectors(set, total, cells, width, n) {
		return
	}
	var a, b, c, d float64
	for at := 0; at < n*width; at += width {
		q := cells[at : at+Lanes : at+Lanes]
		a, b, c, d = a+q[0], b+q[1], c+q[2], d+q[3]
	}
	*total = Quad{a, b, c, d}
}

// Weigh adds to each sum the first four columns of its row, times the weights.
func Weigh(set isa.Set, sums, cells []float64, width int, weights *Quad) {
	i := weighVectors(set, sums, cells, width, weights)
	a, b, c, d := weights[0], weights[1], weights[2], weights[3]
	for at := i * width; i < len(sums); i, at = i+1, at+width {
		q := cells[at : at+Lanes : at+Lanes]
		sums[i] += (float64(q[0]*a) + float64(q[1]*b)) + (float64(q[2]*c) + float64(q[3]*d))
	}
}

// Extremes returns the least and the greatest of some numbers, none of them NaN.
func Extremes(set isa.Set, xs []float64) (least, greatest float64) {
	least, greatest, done := extremesOfVectors(set, xs)
	for _, x := range xs[done:] {
		// Comparing plainly is quicker than min and max, with their rules for NaN.
		if x < least {
			least = x
		} else if x > greatest {
			greatest = x
		}
	}
	return least, greatest
}

// FirstBucket is that of the greatest count and estimate. It is not [Close] to 0.
const FirstBucket = 2

// A Bucketing says which bucket an object gets. Each count of executors, from MostHeld
// down to 0, has PerCount buckets, which rise as the estimate falls. A greater count gets
// bucket 0. No bucket may reach 2³¹.
type Bucketing struct {
	MostHeld, PerCount int64
	Greatest, PerUnit  float64 // of the estimates
}

// AssignBuckets gives each object its bucket.
func AssignBuckets(set isa.Set, buckets []uint64, estimates []float64, existing []int64, b Bucketing) {
	estimates, existing = estimates[:len(buckets)], existing[:len(buckets)]
	for i := bucketVectors(set, buckets, estimates, existing, b); i < len(buckets); i++ {
		fewer := b.MostHeld - existing[i]
		bucket := uint64(fewer*b.PerCount + FirstBucket + int64((b.Greatest-estimates[i])*b.PerUnit))
		if fewer < 0 {
			bucket = 0
		}
		buckets[i] = bucket
	}
}

// Item returns an object's index, below 2³¹, with its bucket in the upper half.
func Item(bucket uint64, object int) uint64 { return bucket<<32 | uint64(object) }

// BucketOf returns the bucket of an item.
func BucketOf(item uint64) uint64 { return item >> 32 }

// ObjectOf returns the index of an item's object.
func ObjectOf(item uint64) int { return int(uint32(item)) }

// Close reports whether an item is at most one bucket before the next.
func Close(item, next uint64) bool { return BucketOf(next)-BucketOf(item) <= 1 }

// Unpack sets the objects of items that are sorted by bucket, as far as the first
// that is close to the next. It returns how many came before that one, or
// len(items). It may set some more.
func Unpack(set isa.Set, objects []int, items []uint64) (done int) {
	objects = objects[:len(items)]
	for i := unpackVectors(set, objects, items); i < len(items); i++ {
		if i+1 < len(items) && Close(items[i], items[i+1]) {
			return i
		}
		objects[i] = ObjectOf(items[i])
	}
	return len(items)
}
