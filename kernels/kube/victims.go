package kube

import (
	"math/bits"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
)

// The definition evicts every candidate, ranks them all, and reprieves (takes
// back) one by one those that fit. Three exact observations save most of that work.
//
// A resource of which there is enough beside all the pods is never the reason
// for an eviction, so only the shortages are followed.
//
// Once the preemptor fits, every candidate that would be visited before those
// evicted so far would be taken back. So candidates are sorted into buckets, in the
// reverse of the order of visiting, and buckets are evicted only until it fits.
//
// A bucket that fits as a whole is taken back in any order, so it is not ranked.

// A shortage is a resource of which a node has too little for the preemptor.
type shortage struct {
	requests []int64 // by pod
	room     int64   // beside the preemptor and the pods that are not evicted
}

// A bucket holds the candidates whose heights above the node's lowest priority have
// one bit length. So buckets are narrow at the bottom, where most victims are, however
// far apart priorities lie. Protected pods have a second tier of buckets.
const (
	protectedTier = 32
	bucketCount   = 2 * protectedTier
)

// buckets are linked lists of pods. A link is a pod's index plus one, or 0 for none.
type buckets struct {
	last     [bucketCount]int32
	occupied uint64
}

func (p *Preemptor) appendVictims(dst []int, n *Node) ([]int, Outcome) {
	if n.bottom <= depthOf(p.priority) {
		return dst, Outcome{Status: NoLowerPriority}
	}
	if !p.findShortages(n) {
		return dst, Outcome{Status: DoesNotFit}
	}
	if len(p.shortages) == 0 {
		return dst, Outcome{Status: OK}
	}
	p.evicted = slices.Grow(p.evicted[:0], n.pods())
	p.markProtected(n)
	evicted, unprotectedFrom := p.evictBuckets(n)
	if !p.fits() {
		return dst, Outcome{Status: DoesNotFit}
	}
	victims, violations, start := evicted[:0], 0, len(p.evicted)-len(evicted)
	for i, end := range slices.Backward(p.bucketEnds) {
		if !p.reprieveAll(p.bucketSums[i*len(p.shortages):]) {
			victims = p.reprieveEach(victims, n, p.evicted[start:end])
		}
		if start = end; end <= unprotectedFrom {
			violations = len(victims)
		}
	}
	return n.appendMerged(dst, victims[:violations], victims[violations:]), Outcome{OK, violations}
}

// findShortages sets p.shortages, and reports whether n has all that p requests.
func (p *Preemptor) findShortages(n *Node) bool {
	p.shortages = p.shortages[:0]
	for r, amount := range p.request {
		switch {
		case amount == 0:
		case r >= len(n.allocatable) || amount > n.allocatable[r]:
			return false
		case amount > n.allocatable[r]-n.requested[r]:
			p.shortages = append(p.shortages, shortage{n.column(r), n.allocatable[r] - amount - n.requested[r]})
		}
	}
	if room := n.maxPods - 1 - int64(n.pods()); room < 0 {
		p.shortages = append(p.shortages, shortage{n.column(len(n.allocatable)), room})
	}
	return true
}

func (p *Preemptor) fits() bool {
	for i := range p.shortages {
		if p.shortages[i].room < 0 {
			return false
		}
	}
	return true
}

// markProtected sets p.tier. Of the candidates that draw on a budget, it allows
// the most important and protects the others.
func (p *Preemptor) markProtected(n *Node) {
	p.tier = scratch.Zeroed(p.tier, n.pods())
	tier, class, depth := p.tier, n.class, depthOf(p.priority)
	for _, s := range n.budgets {
		draws := n.draws[s.start:s.end]
		allowed := int(min(p.budgets[draws[0].budget()], int64(len(draws))))
		if allowed == len(draws) {
			continue
		}
		candidates := p.evicted[:0]
		for _, d := range draws {
			if class[d.pod()]>>1 > depth {
				candidates = append(candidates, d.pod())
			}
		}
		if allowed < len(candidates) {
			p.rankFirst(n, candidates, allowed)
			for _, pod := range candidates[allowed:] {
				tier[pod] = protectedTier
			}
		}
	}
}

func (p *Preemptor) fillBuckets(b *buckets, n *Node) {
	p.next = slices.Grow(p.next[:0], n.pods())
	next, tier := p.next[:n.pods()], p.tier[:n.pods()]
	floor, limit, occupied := n.bottom+1, n.bottom-depthOf(p.priority), uint64(0)
	for pod, class := range n.class {
		if height := floor - class>>1; height <= limit {
			bucket := (uint(bits.Len32(uint32(height))-1) + uint(tier[pod])) % bucketCount
			next[pod], b.last[bucket] = b.last[bucket], int32(pod+1)
			occupied |= 1 << bucket
		}
	}
	b.occupied = occupied
}

// evictBuckets evicts buckets until p fits. It lays their pods out at the end of
// p.evicted, in the order of visiting the buckets, and notes where each bucket ends.
func (p *Preemptor) evictBuckets(n *Node) (evicted []int, unprotectedFrom int) {
	var b buckets
	p.fillBuckets(&b, n)
	p.evicted, p.bucketEnds, p.bucketSums = p.evicted[:n.pods()], p.bucketEnds[:0], p.bucketSums[:0]
	evicted, next := p.evicted, p.next[:n.pods()]
	start := len(evicted)
	unprotectedFrom = start
	for ; b.occupied != 0 && !p.fits(); b.occupied &= b.occupied - 1 {
		bucket, end := bits.TrailingZeros64(b.occupied)%bucketCount, start
		for link := b.last[bucket]; link != 0; link = next[link-1] {
			start--
			evicted[start] = int(link - 1)
		}
		for i := range p.shortages {
			sum := sumAt(p.shortages[i].requests, evicted[start:end])
			p.shortages[i].room += sum
			p.bucketSums = append(p.bucketSums, sum)
		}
		if p.bucketEnds = append(p.bucketEnds, end); bucket < protectedTier {
			unprotectedFrom = start
		}
	}
	return evicted[start:], unprotectedFrom
}

// sumAt is not inlined because its callers have no registers to spare for a loop.
//
//go:noinline
func sumAt(requests []int64, pods []int) (sum int64) {
	for _, pod := range pods {
		sum += requests[pod]
	}
	return sum
}

// reprieveEach returns each pod of a bucket to the node, the most important first, if
// the preemptor still fits. It appends the others to victims.
func (p *Preemptor) reprieveEach(victims []int, n *Node, bucket []int) []int {
	p.rankFirst(n, bucket, len(bucket))
	shortages := p.shortages
visit:
	for _, pod := range bucket {
		for i := range shortages {
			if shortages[i].requests[pod] > shortages[i].room {
				victims = append(victims, pod)
				continue visit
			}
		}
		for i := range shortages {
			shortages[i].room -= shortages[i].requests[pod]
		}
	}
	return victims
}

// reprieveAll returns a bucket with the given requests to the node, if it fits.
func (p *Preemptor) reprieveAll(sums []int64) bool {
	for i := range p.shortages {
		if sums[i] > p.shortages[i].room {
			return false
		}
	}
	for i := range p.shortages {
		p.shortages[i].room -= sums[i]
	}
	return true
}
