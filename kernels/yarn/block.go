package yarn

import (
	"math"

	"github.com/schedkern/schedkern/kernels/order"
)

// blockSize is the number of applications in a block. With larger blocks more
// changes end at the first comparison, but each scan of a block costs more.
const blockSize = 16

// A block is a run of consecutive indices, with a slot for each. Only its
// minimum, the member that is served first, enters the queue's tournament tree.
//
// Most members have a share far above the minimum's, and a cheap lower bound is
// enough to show it. So a snapshot starts as only that bound. The rest is taken
// from the live values when the member comes close to being the minimum, or just
// before those values change.
type block struct {
	membership
	starts [blockSize]uint64 // as keys
	apps   [blockSize]liveApp
}

type liveApp struct {
	memory
	markedIn uint64 // the Queue.period of its last mark
}

// A membership is the part of a block that depends on who is a member.
type membership struct {
	shares    [blockSize]uint64 // the bits of a share, or of a lower bound on it; or else absent or vacant
	threshold uint64            // a share below it may change the minimum; 0 if the block is dirty already
	states    [blockSize]state
}

// What stands in for the share in a slot without a member. Both have the excluded bit.
const (
	absent = math.MaxUint64 - iota // the application is not in the queue
	vacant                         // its application was unregistered
)

// A state is a set of facts about one slot.
type state uint8

const (
	exact state = 1 << iota // the member's snapshot is complete
	idle                    // its snapshot has no demand
)

// noMembers is the membership of an empty block.
var noMembers = func() membership {
	s := membership{threshold: excluded}
	for slot := range s.shares {
		s.shares[slot] = absent
	}
	return s
}()

func (b *block) isMember(slot uint) bool { return b.shares[slot%blockSize] < excluded }

func (b *block) isExact(slot uint) bool { return b.states[slot%blockSize]&exact != 0 }

// complete finishes the snapshot of a member.
func (b *block) complete(p Policy, slot uint) {
	slot %= blockSize
	if b.isExact(slot) {
		return
	}
	live := b.apps[slot].memory
	b.shares[slot] = math.Float64bits(p.share(live))
	b.states[slot] |= exact
	if live.demand() == 0 {
		b.states[slot] |= idle
	}
}

// key returns the key of a member whose share is exact.
func (b *block) key(slot uint) key {
	return key{high: b.shares[slot%blockSize], low: b.starts[slot%blockSize]}
}

// store gives a slot its application.
func (b *block) store(slot uint, live memory, start int64) {
	b.apps[slot%blockSize].memory, b.starts[slot%blockSize] = live, order.IntKey(start)
}

// approximateMin returns the slot with about the least share or bound, and a lower
// bound on all the others. Each slot's number replaces the low bits of its share,
// so that the search is all minima and no branches. It is kept out of line since
// the compiler uses no conditional move for a value that goes on to index memory.
//
//go:noinline
func (b *block) approximateMin() (slot uint, others uint64) {
	best := b.pair(0).merge(b.pair(2)).merge(b.pair(4)).merge(b.pair(6)).
		merge(b.pair(8)).merge(b.pair(10)).merge(b.pair(12)).merge(b.pair(14))
	return uint(best.first % blockSize), best.second &^ (blockSize - 1)
}

// A leastTwo holds the two least of some shares, each tagged with its slot.
type leastTwo struct{ first, second uint64 }

func sorted(a, b uint64) leastTwo { return leastTwo{min(a, b), max(a, b)} }

func (p leastTwo) merge(q leastTwo) leastTwo {
	return leastTwo{min(p.first, q.first), min(max(p.first, q.first), p.second, q.second)}
}

// pair tags the shares of a slot and the next.
func (b *block) pair(slot uint64) leastTwo {
	return sorted(b.shares[slot]&^(blockSize-1)|slot, b.shares[slot+1]&^(blockSize-1)|(slot+1))
}

// updateMin scans block n for its minimum, and gives the tournament tree that key.
func (q *Queue) updateMin(n uint) {
	b := &q.blocks[n]
	minSlot, others := b.approximateMin()
	if !b.isMember(minSlot) {
		b.threshold = excluded
		q.tree.exclude(n)
		return
	}
	if q.policy.SizeBasedWeight && !b.isExact(minSlot) { // with no weight, a bound is the share
		b.complete(q.policy, minSlot)
	}
	if others <= b.shares[minSlot%blockSize] {
		minSlot = q.exactMin(n, minSlot)
	}
	share := b.shares[minSlot%blockSize]
	b.threshold, q.minSlots[n] = share+1, uint8(minSlot)
	q.tree.keys[n] = b.key(minSlot)
}

// exactMin returns the slot of the minimum of block n, when the bounds of other
// members are too close to that of the likeliest slot to rule them out.
func (q *Queue) exactMin(n, minSlot uint) uint {
	b := &q.blocks[n]
	for slot := range uint(blockSize) {
		if b.shares[slot] > b.shares[minSlot%blockSize] || slot == minSlot {
			continue
		}
		b.complete(q.policy, slot)
		other, best := b.key(slot), b.key(minSlot)
		if lessMask(other, best) != 0 || other == best && q.compareTied(n*blockSize+slot, n*blockSize+minSlot) < 0 {
			minSlot = slot
		}
	}
	return minSlot
}

// minOf returns the index of the minimum of block n.
func (q *Queue) minOf(n uint32) uint { return uint(n)*blockSize + uint(q.minSlots[n]) }

// compareMinima orders two blocks whose minima have equal keys.
func (q *Queue) compareMinima(a, b uint32) int { return q.compareTied(q.minOf(a), q.minOf(b)) }

// compareTied orders two members whose snapshots have equal share and start.
func (q *Queue) compareTied(i, j uint) int {
	q.tieBreaks++
	isIdle := func(i uint) bool {
		b := &q.blocks[i/blockSize]
		if b.isMember(i) { // as the tree grows, it may name one that has left
			b.complete(q.policy, i)
		}
		return b.states[i%blockSize]&idle != 0
	}
	return compareLastKeys(q.numbers[i], q.numbers[j], isIdle(i), isIdle(j))
}
