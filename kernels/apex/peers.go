package apex

import (
	"math/bits"

	"github.com/schedkern/schedkern/internal/scratch"
)

// peerHosts holds a multiset of hosts for each list of peers: their locations.
//
// A bit set for each list covers the first hosts, where a first-fit search tends to
// end. The hosts beyond it, and further copies of those in it, are the list's overflow.
type peerHosts struct {
	bits       []uint64 // by word, then list
	overflow   []multiset
	overflowed bool // since the last clear

	// The memory of the overflows.
	masks  []mask
	words  []uint64
	counts []int32
}

// wordsPerPeer bounds the bit sets, in all.
const wordsPerPeer = 4

// allocate gives the lists their memory, once each overflow knows its peers.
func (p *peerHosts) allocate(hosts int) {
	peers, long, words := 0, 0, wordsFor(hosts)
	for i := range p.overflow {
		if peers += p.overflow[i].peers; isLong(p.overflow[i].peers, hosts) {
			long++
		}
	}
	width := min(words, wordsPerPeer*peers/max(len(p.overflow), 1))
	p.bits, p.overflowed = scratch.Resized(p.bits, wordsPerPeer*peers)[:width*len(p.overflow)], false
	p.masks = scratch.Resized(p.masks, peers)[:0]
	p.words, p.counts = scratch.Zeroed(p.words, long*words)[:0], scratch.Zeroed(p.counts, long*words*64)[:0]
	for i := range p.overflow {
		if m := &p.overflow[i]; isLong(m.peers, hosts) {
			m.dense = dense{take(&p.words, words), take(&p.counts, words*64)}
		} else {
			m.sparse = take(&p.masks, m.peers)[:0]
		}
	}
}

// take lengthens a slice by n, within its capacity, and returns the new part.
func take[T any](s *[]T, n int) []T {
	start := len(*s)
	*s = (*s)[:start+n]
	return (*s)[start : start+n : start+n]
}

func (p *peerHosts) clear() {
	clear(p.bits)
	if p.overflowed {
		for i := range p.overflow {
			p.overflow[i].clear()
		}
	}
	p.overflowed = false
}

// at returns the place in p.bits of a list's word, which is past their end if they do not cover it.
func (p *peerHosts) at(list int32, w int) uint64 {
	return uint64(w)*uint64(len(p.overflow)) + uint64(list)
}

// addBit adds a host to a list's bit set, unless that has it or does not cover it.
func (p *peerHosts) addBit(list int32, one mask) bool {
	at := p.at(list, one.word)
	if at >= uint64(len(p.bits)) || p.bits[at]&one.hosts != 0 {
		return false
	}
	p.bits[at] |= one.hosts
	return true
}

func (p *peerHosts) addOverflow(list int32, one mask) {
	p.overflow[list].add(one)
	p.overflowed = true
}

// remove takes out one copy of a host that is in the list's multiset.
func (p *peerHosts) remove(list int32, one mask) {
	if !p.overflowed || !p.overflow[list].remove(one) {
		p.bits[p.at(list, one.word)] &^= one.hosts
	}
}

// A mask is one word of a bit set: a set of the hosts from 64·word to 64·word+63.
type mask struct {
	word  int
	hosts uint64
}

func wordsFor(hosts int) int { return (hosts + 63) / 64 }

func maskOf(host int) mask { return mask{host >> 6, 1 << (host & 63)} }

func (m mask) first() int { return m.word*64 + bits.TrailingZeros64(m.hosts) }

func (m mask) meets(other mask) bool { return m.word == other.word && m.hosts&other.hosts != 0 }

// in returns the mask's hosts if it is of word w.
func (m mask) in(w int) uint64 {
	if m.word != w {
		return 0
	}
	return m.hosts
}
