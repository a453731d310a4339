package frag

import (
	"math/bits"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
)

// A state of the Bellman search is a node without its device indices.
type state struct {
	cpu    int64
	shares []uint16 // the free thousandths of each GPU, ascending
	total  int
	hash   uint64
}

func hashOf(cpu int64, shares []uint16) uint64 {
	hash := uint64(cpu)
	for _, free := range shares {
		hash = bits.RotateLeft64(hash, 11) + uint64(free)
	}
	hash *= 0x9e3779b97f4a7c15
	return (hash ^ hash>>32) * 0x9e3779b97f4a7c15
}

// outline hashes only a state's CPU and total. It is linear, so a successor's is
// had by a subtraction, without knowing which GPUs the pod takes.
func outline(cpu int64, total int) uint64 {
	return uint64(cpu)*0x9e3779b97f4a7c15 + uint64(total)*0xc2b2ae3d27d4eb4f
}

func (s *state) gpusFit(p *Pod) bool {
	i := len(s.shares) - p.count
	return p.count == 0 || i >= 0 && int(s.shares[i]) >= p.milli
}

// largestPool is that of [Node].
func (s *state) largestPool() int {
	idles := 0
	for _, free := range s.shares {
		idles += int(oneIf(free == Whole))
	}
	return max(idles*Whole, int(s.shares[len(s.shares)-1]))
}

// appendAfter appends the shares that are left when a pod that fits takes milli
// from each of the count smallest that are large enough.
func (s *state) appendAfter(dst []uint16, milli uint16, count int) []uint16 {
	start, first := len(dst), 0
	for _, free := range s.shares {
		dst = append(dst, free)
		first += int(oneIf(free < milli))
	}
	shares := dst[start:]
	for i := first; i < first+count; i++ {
		left, j := shares[i]-milli, i
		for ; j > 0 && shares[j-1] > left; j-- {
			shares[j] = shares[j-1]
		}
		shares[j] = left
	}
	return dst
}

// A memo is a hash table from the states of one search to their values. Each
// state is kept whole, so equal hashes never confuse two.
type memo struct {
	slots   []int32 // open addressing: 1 + an index into records, or 0
	shift   uint    // from a hash to its first slot
	records []record
	shares  []uint16 // those of the records, one after another

	// filter has a bit set for the outline of each record. Nearly every look-up is a miss, and ends here.
	filter [1 << filterBits]uint64
}

type record struct {
	hash  uint64
	cpu   int64
	value float64
}

const (
	filterBits     = 10
	firstSlotBits  = 11
	slotsPerRecord = 4
)

func (m *memo) reset() {
	m.records, m.shares = m.records[:0], m.shares[:0]
	clear(m.filter[:])
	m.rehash(64 - firstSlotBits)
}

func (m *memo) rehash(shift uint) {
	size := 1 << (64 - shift)
	m.slots, m.shift = scratch.Resized(m.slots, size), shift
	clear(m.slots)
	for i, r := range m.records {
		slot := r.hash >> shift
		for m.slots[slot] != 0 {
			slot = m.following(slot)
		}
		m.slots[slot] = int32(i + 1)
	}
}

func (m *memo) following(slot uint64) uint64 { return (slot + 1) & uint64(len(m.slots)-1) }

// mayHold reports false only if no recorded state has the outline.
func (m *memo) mayHold(outline uint64) bool {
	return m.filter[outline>>(64-filterBits)]&filterBit(outline) != 0
}

func filterBit(outline uint64) uint64 { return 1 << (outline >> (64 - filterBits - 6) & 63) }

// find returns the slot that holds s, or else the empty one where it belongs.
func (m *memo) find(s *state) *int32 {
	slot := s.hash >> m.shift
	for ; m.slots[slot] != 0; slot = m.following(slot) {
		i, n := int(m.slots[slot]-1), len(s.shares)
		if r := &m.records[i]; r.hash == s.hash && r.cpu == s.cpu && slices.Equal(m.shares[i*n:][:n], s.shares) {
			break
		}
	}
	return &m.slots[slot]
}

func (m *memo) lookup(s *state) (value float64, known bool) {
	if i := *m.find(s); i != 0 {
		return m.records[i-1].value, true
	}
	return 0, false
}

// record sets the value of s, replacing any earlier one.
func (m *memo) record(s *state, value float64) {
	slot := m.find(s)
	if *slot != 0 {
		m.records[*slot-1].value = value
		return
	}
	m.records = append(m.records, record{s.hash, s.cpu, value})
	m.shares = append(m.shares, s.shares...)
	*slot = int32(len(m.records))
	o := outline(s.cpu, s.total)
	m.filter[o>>(64-filterBits)] |= filterBit(o)
	if len(m.records)*slotsPerRecord > len(m.slots) {
		m.rehash(m.shift - 1)
	}
}
