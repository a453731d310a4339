package storm

import "github.com/schedkern/schedkern/kernels/isa"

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

func newBitset(n int) bitset { return make(bitset, (n+63)/64) }

func (b bitset) has(i int) bool { return b[i>>6]&(1<<(i&63)) != 0 }
func (b bitset) add(i int)      { b[i>>6] |= 1 << (i & 63) }
func (b bitset) remove(i int)   { b[i>>6] &^= 1 << (i & 63) }

// fill makes a set that was built for n indices hold them all.
func (b bitset) fill(n int) {
	for w := range b {
		b[w] = 1<<min(n-64*w, 64) - 1
	}
}
