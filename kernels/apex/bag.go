package apex

import "slices"

// A hostBag is a multiset of hosts: the locations of one list of peers.
//
// It is a sparse bit set, so its size depends on the list and not on the
// cluster. Its layers are sorted by word. A host that is in the bag n times is
// in the first n layers of its word, which makes the first layer the whole set.
type hostBag struct{ layers []layer }

// A layer is a set, never empty, of the hosts from 64·word to 64·word+63.
type layer struct {
	word  int
	hosts uint64
}

// search returns the index of the first layer that is of a later word, or of
// this word and without any of the given hosts.
func (b *hostBag) search(word int, hosts uint64) int {
	low, high := 0, len(b.layers)
	for low < high {
		middle := (low + high) >> 1
		if l := b.layers[middle]; l.word < word || l.word == word && l.hosts&hosts != 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// word returns those of the hosts from 64·w to 64·w+63 that are in the bag.
func (b *hostBag) word(w int) uint64 {
	if i := b.search(w, 0); i < len(b.layers) && b.layers[i].word == w {
		return b.layers[i].hosts
	}
	return 0
}

func split(host int) (word int, bit uint64) { return host >> 6, 1 << (host & 63) }

func (b *hostBag) has(host int) bool {
	word, bit := split(host)
	return b.word(word)&bit != 0
}

func (b *hostBag) add(host int) {
	word, bit := split(host)
	i := b.search(word, bit)
	if i == len(b.layers) || b.layers[i].word != word {
		b.layers = slices.Insert(b.layers, i, layer{word: word})
	}
	b.layers[i].hosts |= bit
}

// remove takes out one copy of a host that is in the bag.
func (b *hostBag) remove(host int) {
	word, bit := split(host)
	i := b.search(word, bit) - 1
	if b.layers[i].hosts &^= bit; b.layers[i].hosts == 0 {
		b.layers = slices.Delete(b.layers, i, i+1)
	}
}
