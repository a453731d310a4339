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
	items, spare []item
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
	items := s.reserve(len(keys))
	for i, key := range keys {
		items[i] = item{key, i}
	}
	start := len(dst)
	dst = slices.Grow(dst, len(keys))[:start+len(keys)]
	s.sortInto(dst[start:])
	return dst
}

// Sort sorts indices in place by keys[index], least key first. Equal keys keep
// their order, so sorting by a minor key and then by a major one sorts by both.
func (s *Sorter) Sort(indices []int, keys []uint64) {
	items := s.reserve(len(indices))
	for i, index := range indices {
		items[i] = item{keys[index], index}
	}
	s.sortInto(indices)
}

// reserve makes room to sort n items, whatever their keys.
func (s *Sorter) reserve(n int) []item {
	if n > cap(s.items) {
		s.items = slices.Grow(s.items[:0], n)
		room := cap(s.items)
		s.spare = make([]item, room)
		s.counts = make([]uint32, 1<<bucketBits(room))
		s.crowded = make([]run, 0, room/shortRun)
	}
	s.items = s.items[:n]
	return s.items
}

func bucketBits(n int) int { return min(bits.Len(uint(n)), maxBucketBits) }

func (s *Sorter) sortInto(indices []int) {
	if len(s.items) > shortRun {
		s.crowded = append(s.crowded, run{0, uint32(len(s.items))})
	}
	for len(s.crowded) > 0 {
		last := len(s.crowded) - 1
		r := s.crowded[last]
		s.crowded = s.crowded[:last]
		s.deal(r)
	}
	insertionSort(s.items)
	for i, it := range s.items {
		indices[i] = it.index
	}
}

// deal orders a run by bucket, and notes the buckets that are crowded.
func (s *Sorter) deal(r run) {
	items := s.items[r.start:r.end]
	least, greatest := keyRange(items)
	if least == greatest {
		return
	}
	shift := max(bits.Len64(greatest-least)-bucketBits(len(items)), 0) & 63
	next := s.counts[:(greatest-least)>>shift+1]
	clear(next)
	spare := s.spare[:len(items)]
	for i, it := range items {
		spare[i] = it
		next[(it.key-least)>>shift]++
	}
	var start uint32
	for bucket, count := range next {
		if count > shortRun {
			s.crowded = append(s.crowded, run{r.start + start, r.start + start + count})
		}
		next[bucket] = start
		start += count
	}
	for _, it := range spare {
		place := &next[(it.key-least)>>shift]
		items[*place] = it
		*place++
	}
}

func keyRange(items []item) (least, greatest uint64) {
	least = math.MaxUint64
	for _, it := range items {
		least, greatest = min(least, it.key), max(greatest, it.key)
	}
	return least, greatest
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
