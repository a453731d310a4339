package kube

import (
	"math/bits"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
)

// The definition evicts every candidate, ranks them all, and reprieves (takes back)
// one by one those that fit. Here candidates are evicted in the reverse of that
// order of visiting, and only until the preemptor fits, since all that would be
// visited earlier would be reprieved. So only a few are ever ranked.

// A group is the candidates that a budget protects, or the others.
type group struct {
	ranking
	evicted []int
}

func (p *Preemptor) appendVictims(dst []int, n *Node) ([]int, Outcome) {
	if len(n.pods) == 0 || n.lowest >= p.priority {
		return dst, Outcome{Status: NoLowerPriority}
	}
	if !p.findRoom(n) {
		return dst, Outcome{Status: DoesNotFit}
	}
	if slices.Min(p.room) >= 0 {
		return dst, Outcome{Status: OK}
	}
	p.rank(n)
	if !p.evictFew(n) {
		if !p.evictProtected(n) {
			return dst, Outcome{Status: DoesNotFit}
		}
		p.evict(n, &p.others, len(n.pods))
	}
	p.reprieve(n, &p.others)
	return n.appendMerged(dst, p.protected.evicted, p.others.evicted), Outcome{OK, len(p.protected.evicted)}
}

// findRoom sets p.room, and reports whether n has all that p requests. A resource
// that p does not request gets the room 0, which always lets an evicted pod back.
func (p *Preemptor) findRoom(n *Node) bool {
	p.room, p.sums = scratch.Zeroed(p.room, n.width()), scratch.Resized(p.sums, n.width())
	for r, amount := range p.request {
		if amount == 0 {
			continue
		}
		if r >= len(n.allocatable) || amount > n.allocatable[r] {
			return false
		}
		p.room[r] = n.allocatable[r] - amount - n.requested[r]
	}
	p.room[len(n.allocatable)] = n.maxPods - 1 - int64(len(n.pods))
	return true
}

// rank divides the pods into the two groups. Of the candidates that draw on a budget,
// it allows the most important and protects the others.
func (p *Preemptor) rank(n *Node) {
	for _, g := range [...]*group{&p.protected, &p.others} {
		g.resize(n)
		g.evicted = slices.Grow(g.evicted[:0], len(n.pods))
	}
	protected, others, least := p.protected.leaves(), p.others.leaves(), leastKeyAt(p.priority-1)
	indexBits := key(len(others) - 1)
	clear(protected)
	fillKeys(others, n)
	p.keys = scratch.Resized(p.keys, len(n.pods))
	for _, s := range n.budgets {
		draws := n.draws[s.start:s.end]
		candidates := candidateKeys(p.keys, draws, others, least)
		if allowed := p.budgets[draws[0].budget()]; allowed < int64(len(candidates)) {
			n.moveFirst(candidates, int(allowed), indexBits)
			for _, k := range candidates[allowed:] {
				protected[k&indexBits] = k
			}
		}
	}
	for _, d := range n.draws {
		others[d.pod()] &^= protected[d.pod()]
	}
	p.others.build()
}

// candidateKeys returns, in dst, the keys of the pods that draw and may be evicted.
func candidateKeys(dst []key, draws []draw, leaves []key, least key) []key {
	count := 0
	for _, d := range draws {
		k := leaves[d.pod()]
		dst[count] = k
		_, below := bits.Sub64(uint64(k), uint64(least), 0) // a branch would be mispredicted
		count += 1 - int(below)
	}
	return dst[:count]
}

// evict takes up to most pods from a group, the least important first, until the
// preemptor fits. It reports whether it does.
func (p *Preemptor) evict(n *Node, g *group, most int) (fits bool) {
	least, count := leastKeyAt(p.priority-1), len(g.evicted)
	evicted := g.evicted[:min(count+most, len(n.pods))]
	for fits = slices.Min(p.room) >= 0; !fits && count < len(evicted); count++ {
		pod := g.next(n, least)
		if pod < 0 {
			break
		}
		evicted[count], fits = pod, release(p.room, n.requests, n.row(pod))
	}
	g.evicted = g.evicted[:count]
	return fits
}

// evictFew reports whether a few unprotected pods make room, as they mostly do. It gives
// up early if some resource comes back slowly, as one does that only few pods hold.
func (p *Preemptor) evictFew(n *Node) (fits bool) {
	few := 4 + len(n.pods)/12
	before := p.sums
	copy(before, p.room)
	if p.evict(n, &p.others, few) {
		return true
	}
	for r, room := range p.room {
		if room < 0 && room <= before[r]-before[r]/3 {
			return false
		}
	}
	return p.evict(n, &p.others, 2*few)
}

// evictProtected finds the protected victims, and reports whether the preemptor can
// fit at all. They are visited first, so all other candidates are out meanwhile.
func (p *Preemptor) evictProtected(n *Node) (fits bool) {
	least, indexBits := leastKeyAt(p.priority-1), key(len(p.others.leaves())-1)
	rest := p.sums // what the unprotected candidates request that are still there
	clear(rest)
	n.addRequests(rest, p.others.leaves(), least, indexBits)
	n.addRequests(rest, p.others.close, least, indexBits)
	if fits = release(p.room, rest, 0); !fits {
		p.protected.build()
		fits = p.evict(n, &p.protected, len(n.pods))
		p.reprieve(n, &p.protected)
	}
	occupy(p.room, rest, 0)
	return fits
}

// addRequests adds to sums the requests of the pods with keys from least up.
func (n *Node) addRequests(sums []int64, keys []key, least, indexBits key) {
	requests := n.requests
	for _, k := range keys {
		if k >= least {
			release(sums, requests, int(k&indexBits)*len(sums))
		}
	}
}

// reprieve returns each evicted pod of a group to the node, the most important first,
// if the preemptor still fits. It leaves the victims in that order.
func (p *Preemptor) reprieve(n *Node, g *group) {
	slices.Reverse(g.evicted)
	evicted, victims, room, requests := g.evicted, 0, p.room, n.requests
	for _, pod := range evicted {
		if row := pod * len(room); fitsBeside(room, requests, row) {
			occupy(room, requests, row)
		} else {
			evicted[victims] = pod
			victims++
		}
	}
	g.evicted = g.evicted[:victims]
}

// release adds a row of requests to the room, and reports whether the preemptor then fits.
func release(room, requests []int64, row int) (fits bool) {
	var signs int64
	for r := range room {
		room[r] += requests[row+r]
		signs |= room[r]
	}
	return signs >= 0
}

func occupy(room, requests []int64, row int) {
	for r := range room {
		room[r] -= requests[row+r]
	}
}

func fitsBeside(room, requests []int64, row int) bool {
	for r := range room {
		if requests[row+r] > room[r] {
			return false
		}
	}
	return true
}
