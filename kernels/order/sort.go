package order

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// shortRun is the longest run of items that is left to insertion sort.
	shortRun = 24

	// maxBucketBits keeps the counters, and the cache lines that one pass
	// writes to, within a core's own caches.
	maxBucketBits = 13
)

// A Sorter sorts indices by their keys, stably and in linear time. It keeps its
// scratch memory, so it allocates only for a list longer than any before. Lists
// hold fewer than 2³² items. The zero value is ready to use.
//
// The method is a radix sort from the top whose digit adapts to the data: a run
// is dealt into about as many buckets as it has items, spread evenly between
// its own least and greatest key. Bits that all keys share therefore cost
// nothing, and a run of ties ends at once. Crowded buckets are dealt again, and
// one insertion sort finishes all the others.
type Sorter struct {
	loose, dealt []item
	counts       []uint32
	crowded      []run // runs of items that are still to be dealt
}

type item struct {
	key   uint64
	index int
}

type run struct{ start, end uint32 }

// AppendSorted appends the indices of keys to dst, least key first. Equal keys
// stay in index order.
func (s *Sorter) AppendSorted(dst []int, keys []uint64) []int {
	start := len(dst)
	dst = slices.Grow(dst, len(keys))[:start+len(keys)]
	items, b := s.reserve(len(keys)), noBounds
	for i, key := range keys {
		items[i], b = item{key, i}, b.with(key)
	}
	s.sortInto(dst[start:], items, b)
	return dst
}

// Sort sorts indices in place by keys[index], least key first. Equal keys keep
// their order, so sorting by a minor key and then by a major one sorts by both.
func (s *Sorter) Sort(indices []int, keys []uint64) {
	items, b := s.reserve(len(indices)), noBounds
	for i, index := range indices {
		items[i], b = item{keys[index], index}, b.with(keys[index])
	}
	s.sortInto(indices, items, b)
}

// reserve makes room to sort n items, whatever their keys, and returns the place
// to put them.
func (s *Sorter) reserve(n int) []item {
	if n > cap(s.loose) {
		s.loose = slices.Grow(s.loose[:0], n)
		room := cap(s.loose)
		s.dealt = make([]item, room)
		s.counts = make([]uint32, 1<<bucketBits(room))
		s.crowded = make([]run, 0, room/shortRun)
	}
	return s.loose[:n]
}

func bucketBits(n int) int { return min(bits.Len(uint(n)), maxBucketBits) }

func (s *Sorter) sortInto(indices []int, items []item, b bounds) {
	if len(items) > shortRun && b.least < b.greatest {
		s.deal(0, items, b)
		s.dealCrowded()
		items = s.dealt[:len(items)]
	}
	insertionSort(items)
	indices = indices[:len(items)]
	for i := range items {
		indices[i] = items[i].index
	}
}

func (s *Sorter) dealCrowded() {
	for len(s.crowded) > 0 {
		last := len(s.crowded) - 1
		r := s.crowded[last]
		s.crowded = s.crowded[:last]
		items, b := s.dealt[r.start:r.end], noBounds
		for _, it := range items {
			b = b.with(it.key)
		}
		if b.least < b.greatest {
			s.deal(r.start, append(s.loose[:0], items...), b)
		}
	}
}

// deal lays items out by bucket in s.dealt from an offset on, and notes the
// buckets that are crowded.
func (s *Sorter) deal(offset uint32, items []item, b bounds) {
	d := digit{b.least, uint(max(bits.Len64(b.greatest-b.least)-bucketBits(len(items)), 0))}
	next := s.counts[:d.of(b.greatest)+1]
	d.count(next, items)
	for bucket, count := range next {
		if count > shortRun {
			s.crowded = append(s.crowded, run{offset, offset + count})
		}
		next[bucket] = offset
		offset += count
	}
	d.scatter(s.dealt, next, items)
}

// bounds are the least and the greatest of some keys.
type bounds struct{ least, greatest uint64 }

var noBounds = bounds{least: math.MaxUint64}

func (b bounds) with(key uint64) bounds { return bounds{min(b.least, key), max(b.greatest, key)} }

// A digit maps keys to buckets.
type digit struct {
	base  uint64
	shift uint
}

func (d digit) of(key uint64) uint64 { return (key - d.base) >> (d.shift & 63) }

// Inlined into deal, the next two loops run out of registers.

//go:noinline
func (d digit) count(counts []uint32, items []item) {
	clear(counts)
	for i := range items {
		counts[d.of(items[i].key)]++
	}
}

//go:noinline
func (d digit) scatter(dst []item, next []uint32, items []item) {
	for _, it := range items {
		place := &next[d.of(it.key)]
		dst[*place], *place = it, *place+1
	}
}

func insertionSort(items []item) {
	for i := 1; i < len(items); i++ {
		it := items[i]
		if items[i-1].key <= it.key {
			continue
		}
		j := i
		for ; j > 0 && items[j-1].key > it.key; j-- {
			items[j] = items[j-1]
		}
		items[j] = it
	}
}
