package apex

import "math/bits"

// A hostBag is a multiset of hosts: the locations of one list of peers. Its size
// depends on the list and not on the cluster.
//
// Peers tend to land on neighbouring hosts, so one layer is kept at hand, and
// only the hosts that it cannot take are spilt.
type hostBag struct {
	atHand layer
	spilt  int
	rest   multiset
}

// A multiset holds hosts, each given as a layer of one.
type multiset interface {
	add(one layer)
	remove(one layer) // which must be there
	in(w int) uint64  // the hosts of one word; the multiset must not be empty
	clear()
}

// A tally serves a list of more than tallyRatio peers, if the cluster has at most
// that many hosts for each of them.
const tallyRatio = 16

// newHostBag also returns the steps that adding and removing a host may take.
func newHostBag(peers, hosts int) (_ hostBag, steps int64) {
	if peers > tallyRatio && peers*tallyRatio >= hosts {
		return hostBag{rest: &tally{make([]uint64, wordsFor(hosts)), make([]int32, hosts)}}, stepsPerSeat
	}
	rest := make(stack, 0, peers)
	return hostBag{rest: &rest}, stepsPerSeat + int64(peers/layersPerStep)
}

func (b *hostBag) clear() {
	if b.spilt > 0 {
		b.rest.clear()
	}
	b.atHand.hosts, b.spilt = 0, 0
}

func (b *hostBag) in(w int) uint64 {
	if b.spilt == 0 {
		return b.atHand.in(w)
	}
	return b.atHand.in(w) | b.rest.in(w)
}

func (b *hostBag) add(one layer) {
	if !b.atHand.take(one) {
		b.rest.add(one)
		b.spilt++
	}
}

// remove takes out one copy of a host that is in the bag.
func (b *hostBag) remove(one layer) {
	if b.atHand.meets(one) {
		b.atHand.hosts &^= one.hosts
	} else {
		b.rest.remove(one)
		b.spilt--
	}
}

// A layer is a set of the hosts from 64·word to 64·word+63.
type layer struct {
	word  int
	hosts uint64
}

func wordsFor(hosts int) int { return (hosts + 63) / 64 }

func layerOf(host int) layer { return layer{host >> 6, 1 << (host & 63)} }

func (l layer) first() int { return l.word*64 + bits.TrailingZeros64(l.hosts) }

func (l layer) meets(other layer) bool { return l.word == other.word && l.hosts&other.hosts != 0 }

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
