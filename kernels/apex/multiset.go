package apex

import "slices"

// A stack is a sparse multiset: layers that are sorted by word and never
// empty. A host that is in it n times is in the first n layers of its word,
// which makes the first layer the whole set.
type stack []layer

// search returns the index of the first layer that is of a later word than l, or
// of the same word and without any of its hosts.
func (s *stack) search(l layer) int {
	low, high := 0, len(*s)
	for low < high {
		if middle := (low + high) >> 1; (*s)[middle].word < l.word || (*s)[middle].meets(l) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func (s *stack) in(w int) uint64 {
	layers := *s
	for len(layers) > 1 {
		if half := len(layers) / 2; layers[half-1].word < w {
			layers = layers[half:]
		} else {
			layers = layers[:half]
		}
	}
	return layers[0].in(w)
}

func (s *stack) clear() { *s = (*s)[:0] }

func (s *stack) add(one layer) {
	if i := s.search(one); i < len(*s) && (*s)[i].word == one.word {
		(*s)[i].hosts |= one.hosts
	} else {
		*s = slices.Insert(*s, i, one)
	}
}

func (s *stack) remove(one layer) {
	i := s.search(one) - 1
	if (*s)[i].hosts &^= one.hosts; (*s)[i].hosts == 0 {
		*s = slices.Delete(*s, i, i+1)
	}
}

// A tally is a dense multiset. It answers in constant time where a stack would
// have to search and shift its many layers.
type tally struct {
	words  []uint64 // a bit for each host whose count is not 0
	counts []int32
}

func (t *tally) in(w int) uint64 { return t.words[w] }

func (t *tally) clear() {
	clear(t.words)
	clear(t.counts)
}

func (t *tally) add(one layer) {
	t.counts[one.first()]++
	t.words[one.word] |= one.hosts
}

func (t *tally) remove(one layer) {
	if t.counts[one.first()]--; t.counts[one.first()] == 0 {
		t.words[one.word] &^= one.hosts
	}
}
