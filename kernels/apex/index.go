package apex

import (
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/schedkern/schedkern/internal/scratch"
)

// A block holds 64 hosts, and their word of a binned, range-encoded bitmap index by
// what is free of each resource. A host is in the bin of that amount and in every
// bin below, so the bin of a need holds all hosts that have enough. It also holds
// those that fall short by less than a fifth, which an exact test then rules out.
//
// A first-fit search seldom gets far, so a block is indexed when one first reaches it.
type block struct {
	indexed atomic.Bool
	bins    [2][binCount]uint64 // by resource
	hosts   [64]host
}

// bins has a bin for each resource.
type bins struct{ memory, vcores uint8 }

const memory, vcores = 0, 1

const (
	// beyondAnyHost is the least amount that no report can make free.
	beyondAnyHost = 1 << 31

	binCount = 128
)

// amounts is a compact [Resources]. Sums stop at beyondAnyHost.
type amounts struct{ memory, vcores uint32 }

func (a amounts) plus(b amounts) amounts {
	sum := func(x, y uint32) uint32 { return x + min(y, beyondAnyHost-x) }
	return amounts{sum(a.memory, b.memory), sum(a.vcores, b.vcores)}
}

// bins returns those that hold every host that has the amounts free.
func (a amounts) bins() bins {
	return bins{uint8(binOf(min(a.memory, beyondAnyHost-1))), uint8(binOf(min(a.vcores, beyondAnyHost-1)))}
}

// binOf rounds an amount below 2³¹ down to its three leading bits, and numbers the
// results in order, four to a doubling. The bits of a float64 begin with just that
// number. Taking 4·amount + 2 makes it start from 0, and gives the amount 0 a place.
func binOf(amount uint32) uint64 {
	return math.Float64bits(float64(4*int64(amount)+2)) >> 50 % binCount
}

// in returns the hosts that are in both bins.
func (b *block) in(both bins) uint64 {
	return b.bins[memory][both.memory%binCount] & b.bins[vcores][both.vcores%binCount]
}

// fitting drops the first of some hosts until one fits.
func (b *block) fitting(hosts uint64, need amounts) uint64 {
	for hosts != 0 && !b.hosts[bits.TrailingZeros64(hosts)&63].fits(need) {
		hosts &= hosts - 1
	}
	return hosts
}

// start returns the first block that may have a host in both bins.
func (c *Cluster) start(both bins) int {
	return int(max(c.first[memory][both.memory%binCount], c.first[vcores][both.vcores%binCount]))
}

// reset makes room for n hosts, of which it expects none to fit.
func (c *Cluster) reset(n int) {
	c.size, c.blocks = n, scratch.Resized(c.blocks, wordsFor(n))
	for w, b := range c.blocks {
		if b == nil {
			c.blocks[w] = new(block)
		} else {
			b.indexed = atomic.Bool{}
		}
	}
	for bin := range binCount {
		c.first[memory][bin], c.first[vcores][bin] = int32(len(c.blocks)), int32(len(c.blocks))
	}
}

// expect notes the most that the hosts of block w have free. It must come to the blocks in order.
func (c *Cluster) expect(w int, most host) {
	for resource, top := range [2]int{memory: most.bin(most.memory), vcores: most.bin(most.vcores)} {
		for first := &c.first[resource]; top >= 0 && int(first[top]) > w; top-- {
			first[top] = int32(w)
		}
	}
}

func (c *Cluster) indexedBlock(w int) *block {
	b := c.blocks[w]
	if !b.indexed.Load() {
		c.index(w)
	}
	return b
}

// index puts each host of block w in its highest bins, and then has each bin take in the one above.
func (c *Cluster) index(w int) {
	c.indexing.Lock()
	defer c.indexing.Unlock()
	b := c.blocks[w]
	if b.indexed.Load() {
		return
	}
	b.bins = [2][binCount]uint64{}
	for i, h := range b.hosts[:min(64, c.size-64*w)] {
		if h.fitsAny() {
			b.bins[memory][binOf(uint32(h.memory))] |= 1 << i
			b.bins[vcores][binOf(uint32(h.vcores))] |= 1 << i
		}
	}
	var inMemory, inVCores uint64
	for bin := binCount - 1; bin >= 0; bin-- {
		inMemory, inVCores = inMemory|b.bins[memory][bin], inVCores|b.bins[vcores][bin]
		b.bins[memory][bin], b.bins[vcores][bin] = inMemory, inVCores
	}
	b.indexed.Store(true)
}

// move changes the highest bin that a host is in; -1 is none. Its block must be indexed.
func (c *Cluster) move(host, resource, from, to int) {
	one, w := maskOf(host), 0
	for bin := min(from, to) + 1; bin <= max(from, to); bin++ {
		c.blocks[one.word].bins[resource][bin] ^= one.hosts
		// A bin is part of the one below, so it cannot start earlier. That
		// keeps all the searches together to one pass over the blocks.
		w = max(min(int(c.first[resource][bin]), one.word), w)
		for w < len(c.blocks) && c.blocks[w].indexed.Load() && c.blocks[w].bins[resource][bin] == 0 {
			w++
		}
		c.first[resource][bin] = int32(w)
	}
}
