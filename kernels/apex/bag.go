package apex

import "slices"

// A hostBag is a multiset of hosts: the locations of one list of peers. It is a
// sparse bit set, so its size depends on the list and not on the cluster.
//
// Peers tend to land on neighbouring hosts, so one layer is kept at hand, and
// only the hosts that it cannot take go to the stack.
type hostBag struct {
	atHand layer
	rest   stack
}

// A layer is a set of the hosts from 64·word to 64·word+63.
type layer struct {
	word  int
	hosts uint64
}

func layerOf(host int) layer { return layer{host >> 6, 1 << (host & 63)} }

func (l layer) meets(other layer) bool { return l.word == other.word && l.hosts&other.hosts != 0 }

func (b *hostBag) clear() { b.atHand.hosts, b.rest = 0, b.rest[:0] }

// in returns the layer's hosts if it is of word w.
func (l layer) in(w int) uint64 {
	if l.word != w {
		return 0
	}
	return l.hosts
}

// take adds a host to the layer, unless it is there already or out of reach.
func (l *layer) take(one layer) bool {
	if l.hosts != 0 && (l.word != one.word || l.hosts&one.hosts != 0) {
		return false
	}
	l.word, l.hosts = one.word, l.hosts|one.hosts
	return true
}

func (b *hostBag) has(one layer) bool {
	return b.atHand.meets(one) || len(b.rest) > 0 && b.rest.in(one.word)&one.hosts != 0
}

// remove takes out one copy of a host that is in the bag.
func (b *hostBag) remove(one layer) {
	if b.atHand.meets(one) {
		b.atHand.hosts &^= one.hosts
	} else {
		b.rest.remove(one)
	}
}

// A stack is a multiset of hosts, as layers that are sorted by word and never
// empty. A host that is in it n times is in the first n layers of its word,
// which makes the first layer the whole set.
type stack []layer

// search returns the index of the first layer that is of a later word than l, or
// of the same word and without any of its hosts.
func (s stack) search(l layer) int {
	low, high := 0, len(s)
	for low < high {
		if middle := (low + high) >> 1; s[middle].word < l.word || s[middle].meets(l) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// in returns the hosts of word w in a stack that is not empty.
func (s stack) in(w int) uint64 {
	for len(s) > 1 {
		if half := len(s) / 2; s[half-1].word < w {
			s = s[half:]
		} else {
			s = s[:half]
		}
	}
	return s[0].in(w)
}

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
