package order

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// shortRun is the longest run of items that is left to insertion sort.
	shortRun = 24

	// fewKeys is how close together keys must lie for one pass to sort them.
	fewKeys = 16

	// maxBucketBits keeps the counters, and the cache lines that one pass
	// writes to, within a core's own caches.
	maxBucketBits = 13
)

// A Sorter sorts indices by their keys, stably and in linear time. It keeps its
// scratch memory, so it allocates only for a list longer than any before. Lists
// hold fewer than 2³² items. The zero value is ready to use.
//
// The method is a most-significant-digit radix sort whose digit adapts to the
// data: a run is distributed into about as many buckets as it has items, spread
// evenly between its own least and greatest key. Bits that all keys share
// therefore cost nothing, and a run of ties ends at once. Crowded buckets are
// distributed again, and one insertion sort finishes all the others. Keys of 0
// are first set aside, and keys that differ by little are simply counted.
type Sorter struct {
	keys        []uint64 // of the run that is being distributed
	distributed []item
	counts      []uint32
	crowded     []run // runs that are to be distributed again
}

type item struct {
	key   uint64
	index int
}

type run struct{ start, end uint32 }

// AppendSorted appends the indices of keys to dst, least key first. Equal keys
// stay in index order.
func (s *Sorter) AppendSorted(dst []int, keys []uint64) []int {
	s.reserve(len(keys))
	dst = slices.Grow(dst, len(keys))
	indices, b := dst[len(dst):][:len(keys)], noBounds
	for i, key := range keys {
		indices[i], b = i, b.with(key)
	}
	s.sort(indices, keys, b)
	return dst[:len(dst)+len(keys)]
}

// Sort sorts indices in place by keys[index], least key first. Equal keys keep
// their order, so sorting by a minor key and then by a major one sorts by both.
func (s *Sorter) Sort(indices []int, keys []uint64) {
	s.reserve(len(indices))
	gathered, b := s.keys[:len(indices)], noBounds
	for i, index := range indices {
		key := keys[index]
		gathered[i], b = key, b.with(key)
	}
	s.sort(indices, gathered, b)
}

// reserve makes room to sort n items, whatever their keys.
func (s *Sorter) reserve(n int) {
	if n > cap(s.keys) {
		s.keys = slices.Grow(s.keys[:0], n)
		room := cap(s.keys)
		s.distributed = make([]item, room)
		s.counts = make([]uint32, 1<<bucketBits(room))
		s.crowded = make([]run, 0, room/shortRun)
	}
}

func bucketBits(n int) int { return min(bits.Len(uint(n)), maxBucketBits) }

// sort sorts indices, given the key of each at the same position of keys.
func (s *Sorter) sort(indices []int, keys []uint64, b bounds) {
	if b.least >= b.greatest {
		return
	}
	items := s.distributed[:len(indices)]
	if len(items) > shortRun {
		if b.greatest-b.least < fewKeys {
			s.sortFewKeys(indices, keys, b)
			return
		}
		if b.least == 0 {
			s.sort(s.zerosFirst(indices, keys, b))
			return
		}
		clear(items) // fetches them in order, where distributing would miss the cache at random
		s.distribute(0, indices, keys, b)
		s.distributeCrowded(indices)
	} else {
		for i, index := range indices {
			items[i] = item{keys[i], index}
		}
	}
	insertionSort(indices, items)
}

// sortFewKeys is a counting sort, for keys such as priorities. It overwrites s.keys.
func (s *Sorter) sortFewKeys(indices []int, keys []uint64, b bounds) {
	var next [fewKeys]uint32
	indices, packed := indices[:len(keys)], s.keys[:len(keys)]
	for i, key := range keys {
		bucket := (key - b.least) % fewKeys
		next[bucket]++
		packed[i] = uint64(indices[i])*fewKeys + bucket
	}
	var start uint32
	for bucket, count := range next {
		next[bucket], start = start, start+count
	}
	for _, both := range packed {
		place := next[both%fewKeys]
		indices[place], next[both%fewKeys] = int(both/fewKeys), place+1
	}
}

// zerosFirst moves the indices whose key is 0 to the front, and returns the others.
// Whoever holds nothing has that share, which as a key lies so far below all others
// that they would crowd into a few buckets.
func (s *Sorter) zerosFirst(indices []int, keys []uint64, b bounds) ([]int, []uint64, bounds) {
	n := len(keys)
	zeros, others := s.distributed[:n], s.keys[:n]
	firstZero, firstOther, belowLeast := n, n, uint64(math.MaxUint64)
	for i, key := range slices.Backward(keys) {
		// Each is written to both lists and kept in one, which needs no branch.
		index := indices[i]
		zeros[firstZero-1].index, indices[firstOther-1], others[firstOther-1] = index, index, key
		below, isZero := bits.Sub64(key, 1, 0)
		firstZero, firstOther, belowLeast = firstZero-int(isZero), firstOther-1+int(isZero), min(belowLeast, below)
	}
	for i, zero := range zeros[firstZero:] {
		indices[i] = zero.index
	}
	return indices[firstOther:], others[firstOther:], bounds{belowLeast + 1, b.greatest}
}

// distributeCrowded distributes runs until none is crowded. It overwrites spare.
func (s *Sorter) distributeCrowded(spare []int) {
	for len(s.crowded) > 0 {
		last := len(s.crowded) - 1
		r := s.crowded[last]
		s.crowded = s.crowded[:last]
		items, b := s.distributed[r.start:r.end], noBounds
		indices, keys := spare[:len(items)], s.keys[:len(items)]
		for i, it := range items {
			indices[i], keys[i], b = it.index, it.key, b.with(it.key)
		}
		if b.least < b.greatest {
			s.distribute(r.start, indices, keys, b)
		}
	}
}

// distribute lays indices and their keys out by bucket in s.distributed from an offset on,
// and notes the buckets that are crowded.
func (s *Sorter) distribute(offset uint32, indices []int, keys []uint64, b bounds) {
	d := digit{b.least, uint(max(bits.Len64(b.greatest-b.least)-bucketBits(len(keys)), 0))}
	next := s.counts[:d.of(b.greatest)+1]
	d.count(next, keys)
	for bucket, count := range next {
		if count > shortRun {
			s.crowded = append(s.crowded, run{offset, offset + count})
		}
		next[bucket] = offset
		offset += count
	}
	d.scatter(s.distributed, next, indices, keys)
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

// Inlined into distribute, the next two loops run out of registers.

//go:noinline
func (d digit) count(counts []uint32, keys []uint64) {
	clear(counts)
	for _, key := range keys {
		counts[d.of(key)]++
	}
}

//go:noinline
func (d digit) scatter(dst []item, next []uint32, indices []int, keys []uint64) {
	indices = indices[:len(keys)]
	for i, key := range keys {
		bucket := d.of(key)
		place := next[bucket]
		dst[place], next[bucket] = item{key, indices[i]}, place+1
	}
}

// insertionSort fills indices with those of items, in order of key. As it goes,
// items keeps only the keys that belong to them.
func insertionSort(indices []int, items []item) {
	indices = indices[:len(items)]
	var greatest uint64
	for i, it := range items {
		if it.key >= greatest {
			indices[i], greatest = it.index, it.key
			continue
		}
		for ; i > 0 && items[i-1].key > it.key; i-- {
			items[i].key, indices[i] = items[i-1].key, indices[i-1]
		}
		items[i].key, indices[i] = it.key, it.index
	}
}
