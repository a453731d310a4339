package apex

import "math/bits"

// A peerHosts is a multiset of hosts: the locations of one list of peers. Its
// size depends on the list and not on the cluster.
//
// Peers tend to land on neighbouring hosts, so one mask is kept inline, and
// only the hosts that it cannot take overflow into a general multiset.
type peerHosts struct {
	inline   mask
	overflow int // how many hosts are in rest
	rest     multiset
}

// A multiset holds hosts, each given as a mask of one.
type multiset interface {
	add(one mask)
	remove(one mask) // which must be there
	in(w int) uint64 // the hosts of one word; the multiset must not be empty
	clear()
}

// A dense multiset serves a list of more than denseRatio peers, if the cluster has
// at most that many hosts for each of them.
const denseRatio = 16

// newPeerHosts also returns the steps that adding and removing a host may take.
func newPeerHosts(peers, hosts int) (_ peerHosts, steps int64) {
	if peers > denseRatio && peers*denseRatio >= hosts {
		return peerHosts{rest: &dense{make([]uint64, wordsFor(hosts)), make([]int32, hosts)}}, stepsPerMove
	}
	rest := make(sparse, 0, peers)
	return peerHosts{rest: &rest}, stepsPerMove + int64(peers/masksPerStep)
}

func (p *peerHosts) clear() {
	if p.overflow > 0 {
		p.rest.clear()
	}
	p.inline.hosts, p.overflow = 0, 0
}

func (p *peerHosts) in(w int) uint64 {
	if p.overflow == 0 {
		return p.inline.in(w)
	}
	return p.inline.in(w) | p.rest.in(w)
}

func (p *peerHosts) add(one mask) {
	if !p.inline.take(one) {
		p.rest.add(one)
		p.overflow++
	}
}

// remove takes out one copy of a host that is in the multiset.
func (p *peerHosts) remove(one mask) {
	if p.inline.meets(one) {
		p.inline.hosts &^= one.hosts
	} else {
		p.rest.remove(one)
		p.overflow--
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

// take adds a host to the mask, unless it is there already or of another word.
func (m *mask) take(one mask) bool {
	if m.hosts != 0 && (m.word != one.word || m.hosts&one.hosts != 0) {
		return false
	}
	m.word, m.hosts = one.word, m.hosts|one.hosts
	return true
}
