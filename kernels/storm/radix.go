package storm

import (
	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/storm/internal/stormasm"
)

// A radixSorter does most of a ranking's sorting, without a comparison. It shares
// a million buckets among the counts of executors, cuts the range of the estimates
// into equal intervals for each count, and sorts by bucket with two counting passes,
// low digit first.
//
// A bucket is at least nearTie wide, so objects that are two or more buckets
// apart are in their final order.
type radixSorter struct {
	estimates []float64 // by object; the caller fills it
	buckets   []uint64  // by object, until it is overwritten with the sorted items
	half      []uint64  // the items, sorted by their low digits

	// The low digit's counters are in the lower halves and the high digit's in
	// the upper, so that one pass sums both.
	counters [digits]uint64
}

const (
	digitBits = 10
	digits    = 1 << digitBits

	// maxBucketedCount leaves each count enough buckets. The objects that hold
	// more executors all get bucket 0.
	maxBucketedCount = 15

	// minRadixSort objects repay the pass over the counters.
	minRadixSort = 64
)

func (g *radixSorter) resize(n int) {
	g.estimates, g.buckets, g.half = scratch.Resized(g.estimates, n), scratch.Resized(g.buckets, n), scratch.Resized(g.half, n)
}

// sort returns an item for each object: by bucket, best first, and within one in
// the order given. None holds more executors than mostHeld.
func (g *radixSorter) sort(set isa.Set, objects []int, existing []int64, mostHeld int64) []uint64 {
	least, greatest := stormasm.Extremes(set, g.estimates)
	b := stormasm.Bucketing{MostHeld: min(mostHeld, maxBucketedCount), Greatest: greatest}
	b.PerCount = digits * digits / (b.MostHeld + 1)
	b.PerUnit = min(float64(b.PerCount-1-stormasm.FirstBucket)/(greatest-least), 1/nearTie)
	stormasm.AssignBuckets(set, g.buckets, g.estimates, existing, b)
	g.count()

	buckets, half := g.buckets, g.half
	for _, object := range objects {
		bucket := buckets[object]
		next := &g.counters[bucket%digits]
		half[uint32(*next)] = stormasm.Item(bucket, object)
		*next++
	}
	items := buckets
	for _, item := range half {
		next := &g.counters[stormasm.BucketOf(item)/digits%digits]
		items[*next>>32] = item
		*next += 1 << 32
	}
	return items
}

// count sets each digit's counter to the place of its first item.
func (g *radixSorter) count() {
	clear(g.counters[:])
	for _, bucket := range g.buckets {
		g.counters[bucket%digits]++
		g.counters[bucket/digits%digits] += 1 << 32
	}
	var sum uint64
	for d := range digits {
		g.counters[d], sum = sum, sum+g.counters[d]
	}
}
