package storm

import (
	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels/isa"
)

// A tier is a list that Storm ranks: the racks of a cluster, or the nodes of a
// rack.
type tier struct {
	free      matrix    // by member
	total     []float64 // of free; a rack's total is its row in the root's free
	count     []int64   // executors, by member
	occupied  bitset    // the members whose count is not 0
	holders   int       // how many those are
	identical identicalGroups

	firstWord     int // of its members, in a bit set over the whole cluster
	firstPosition int // of a rack's nodes
}

// A tierMemory holds the slices of all tiers end to end, so that its size does
// not depend on how the nodes are divided among the racks.
type tierMemory struct {
	rackFree matrix // a row for each rack, and one for their total
	count    []int64
	occupied bitset
	groups   identicalGroups
}

func (m *tierMemory) reset(racks, nodes, width int) {
	members, g := racks+nodes, &m.groups
	m.rackFree.reset(racks+1, width)
	m.count = scratch.Resized(m.count, members)[:0]
	m.occupied = scratch.Resized(m.occupied, members/64+racks+1)[:0]
	g.members, g.groups = scratch.Resized(g.members, members), scratch.Resized(g.groups, members)
	g.free = matrix{scratch.Resized(g.free.cells, members*width), width}
}

// take makes t a tier in the next part of the memory.
func (m *tierMemory) take(t *tier, members int, free matrix, total []float64) {
	first, firstWord, g := len(m.count), len(m.occupied), &m.groups
	m.count, m.occupied = m.count[:first+members], m.occupied[:firstWord+(members+63)/64]
	*t = tier{
		free: free, total: total, count: m.count[first:], occupied: m.occupied[firstWord:], firstWord: firstWord,
		identical: identicalGroups{members: g.members[first:], groups: g.groups[first:], free: g.free.rows(first, members)},
	}
}

// reset makes a tier hold no executors, given its members' free vectors.
func (t *tier) reset(set isa.Set) {
	t.free.sumInto(set, t.total)
	clear(t.count)
	clear(t.occupied)
	t.holders, t.identical.grouped = 0, false
}

// part returns this tier's members in a bit set over the whole cluster.
func (t *tier) part(whole bitset) bitset { return whole[t.firstWord:][:len(t.occupied)] }

func (t *tier) hold(member int, executors int64) {
	if t.count[member] == 0 {
		t.occupied.add(member)
		t.holders++
	}
	t.count[member] += executors
}

// A bitset is a set of small indices.
type bitset []uint64

func (b bitset) has(i int) bool { return b[i>>6]&(1<<(i&63)) != 0 }
func (b bitset) add(i int)      { b[i>>6] |= 1 << (i & 63) }
func (b bitset) remove(i int)   { b[i>>6] &^= 1 << (i & 63) }

// fill makes a set that was built for n indices hold them all.
func (b bitset) fill(n int) {
	for w := range b {
		b[w] = 1<<min(n-64*w, 64) - 1
	}
}
