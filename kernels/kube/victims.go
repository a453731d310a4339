package kube

import (
	"math/bits"
	"slices"
)

// The definition evicts every candidate, ranks them all, and takes back those
// that fit. Two observations save most of that work, and both are exact.
//
// A resource of which there is enough beside all the pods is never the reason
// for an eviction, so only the shortages are followed.
//
// Once the preemptor fits, every candidate of a higher priority than those
// evicted so far would be taken back. So candidates are dealt into bands by
// priority and evicted from the lowest band up, and only those suspects are
// ranked. Budgets change the order of taking back, so they make all suspects.

// A shortage is a resource of which a node has too little for the preemptor.
type shortage struct {
	requests []int64 // by pod
	used     int64   // by the pods that are not evicted
	limit    int64   // the most that may be used beside the preemptor
}

func (p *Preemptor) appendVictims(dst []int, n *Node) ([]int, Outcome) {
	if n.bottom <= depthOf(p.priority) {
		return dst, Outcome{Status: NoLowerPriority}
	}
	if !p.findShortages(n) {
		return dst, Outcome{Status: DoesNotFit}
	}
	if len(p.shortages) == 0 {
		return dst, Outcome{}
	}
	suspects := p.evictSuspects(n)
	if !p.fits() {
		return dst, Outcome{Status: DoesNotFit}
	}
	protected, others := p.splitByProtection(n, suspects)
	protected = p.takeBack(protected)
	others = p.takeBack(others)
	return n.appendMerged(dst, protected, others), Outcome{Violations: len(protected)}
}

// findShortages sets p.shortages, and reports whether p would fit on an empty n.
func (p *Preemptor) findShortages(n *Node) bool {
	p.shortages = p.shortages[:0]
	if pods := int64(n.pods()); pods >= n.maxPods {
		p.shortages = append(p.shortages, shortage{n.column(len(n.allocatable)), pods, n.maxPods - 1})
	}
	for r, amount := range p.request {
		switch {
		case amount == 0:
		case r >= len(n.allocatable) || amount > n.allocatable[r]:
			return false
		case amount > n.allocatable[r]-n.requested[r]:
			p.shortages = append(p.shortages, shortage{n.column(r), n.requested[r], n.allocatable[r] - amount})
		}
	}
	return n.maxPods > 0
}

func (p *Preemptor) fits() bool {
	for i := range p.shortages {
		if s := &p.shortages[i]; s.used > s.limit {
			return false
		}
	}
	return true
}

// bands are a node's candidates by priority, the lowest in band 0.
type bands struct {
	occupied uint64    // a bit for each band that has a pod
	first    [64]int32 // one more than the band's last pod; p.next links to the others
}

func (p *Preemptor) dealIntoBands(b *bands, n *Node) {
	top := max(n.top, depthOf(p.priority)+1)
	span := n.bottom - top
	shift := max(bits.Len64(span)-6, 0) & 63
	p.next = slices.Grow(p.next[:0], n.pods())
	next, bottom, occupied := p.next[:n.pods()], n.bottom, uint64(0)
	for pod, class := range n.class {
		if height := bottom - class>>1; height <= span {
			band := height >> shift & 63
			next[pod], b.first[band] = b.first[band], int32(pod+1)
			occupied |= 1 << band
		}
	}
	b.occupied = occupied
}

// evictSuspects evicts whole bands, and returns their pods, most important first.
func (p *Preemptor) evictSuspects(n *Node) []int {
	var b bands
	p.dealIntoBands(&b, n)
	p.suspects = slices.Grow(p.suspects[:0], n.pods())
	suspects, next := p.suspects[:n.pods()], p.next[:n.pods()]
	first := len(suspects)
	for ; b.occupied != 0 && (len(n.draws) > 0 || !p.fits()); b.occupied &= b.occupied - 1 {
		end := first
		for link := b.first[bits.TrailingZeros64(b.occupied)&63]; link != 0; link = next[link-1] {
			first--
			suspects[first] = int(link - 1)
		}
		band := suspects[first:end]
		p.evict(band)
		p.sorter.Sort(band, n.start)
		p.sorter.Sort(band, n.class)
	}
	return suspects[first:]
}

func (p *Preemptor) evict(pods []int) {
	for i := range p.shortages {
		s := &p.shortages[i]
		requests, used := s.requests, s.used
		for _, pod := range pods {
			used -= requests[pod]
		}
		s.used = used
	}
}

// splitByProtection parts ranked pods, in their memory, into those that overdraw
// a budget and the others.
func (p *Preemptor) splitByProtection(n *Node, ranked []int) (protected, others []int) {
	if len(n.draws) == 0 {
		return nil, ranked
	}
	p.protected = slices.Grow(p.protected[:0], len(ranked))
	protected, others = p.protected, ranked[:0]
	budgets := p.budgets
	for _, pod := range ranked {
		var signs int64
		for _, budget := range n.drawsOf(pod) {
			budgets[budget]--
			signs |= budgets[budget]
		}
		if signs < 0 {
			protected = append(protected, pod)
		} else {
			others = append(others, pod)
		}
	}
	for _, group := range [...][]int{protected, others} {
		for _, pod := range group {
			for _, budget := range n.drawsOf(pod) {
				budgets[budget]++
			}
		}
	}
	return protected, others
}

// takeBack returns each pod in turn to the node if the preemptor still fits.
// What remains of pods are victims.
func (p *Preemptor) takeBack(pods []int) (victims []int) {
	victims, shortages := pods[:0], p.shortages
visit:
	for _, pod := range pods {
		for i := range shortages {
			if s := &shortages[i]; s.used+s.requests[pod] > s.limit {
				victims = append(victims, pod)
				continue visit
			}
		}
		for i := range shortages {
			shortages[i].used += shortages[i].requests[pod]
		}
	}
	return victims
}

// appendMerged merges two ranked lists of pods. On a tie, a goes first.
func (n *Node) appendMerged(dst, a, b []int) []int {
	for len(a) > 0 && len(b) > 0 {
		if n.rank(b[0]).before(n.rank(a[0])) {
			dst, b = append(dst, b[0]), b[1:]
		} else {
			dst, a = append(dst, a[0]), a[1:]
		}
	}
	return append(append(dst, a...), b...)
}
