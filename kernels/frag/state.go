package frag

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
)

// A state of the Bellman search is a node without its device indices.
type state struct {
	cpu    int64
	shares []uint16 // the free thousandths of each GPU, ascending
	total  int

	// hash is a sum of a term for the CPU and one for each share, so that a
	// successor's is had by changing only the terms that the pod changes.
	hash uint64
}

var shareHashes = func() (hashes [1024]uint64) {
	random := rand.NewPCG(1, 2)
	for free := range hashes {
		hashes[free] = random.Uint64()
	}
	return hashes
}()

func hashCPU(cpu int64) uint64 { return uint64(cpu) * 0x9e3779b97f4a7c15 }

func (s *state) gpusFit(p *Pod) bool {
	i := len(s.shares) - p.count
	return p.count == 0 || i >= 0 && int(s.shares[i]) >= p.milli
}

// A request is what a pod asks of the GPUs.
type request struct{ milli, count uint16 }

func requestOf(p *Pod) request {
	return request{uint16(p.milli), uint16(min(p.count, kernels.MaxGPUs+1))}
}

func (r request) compare(other request) int {
	return cmp.Or(cmp.Compare(r.milli, other.milli), cmp.Compare(r.count, other.count))
}

// A move is what a request for GPUs does to a state, apart from its CPU.
type move struct {
	first int // the first of the shares that it takes, or -1 if it does not fit
	total float64
	hash  uint64
}

// fillMoves sets the move of each request, which must ascend by milli. A request
// takes the smallest shares that are large enough.
func (s *state) fillMoves(moves []move, requests []request) {
	shares, first := s.shares, 0
	for i, r := range requests {
		for first < len(shares) && shares[first] < r.milli {
			first++
		}
		m := &moves[i]
		if r.count == 1 && first < len(shares) { // the common case, without a loop
			m.first, m.total, m.hash = first, float64(s.total-int(r.milli)), s.hash+hashTaking(shares[first], r.milli)
			continue
		}
		if int(r.count) > len(shares)-first {
			m.first = -1
			continue
		}
		hash := s.hash
		for j := first; j < first+int(r.count); j++ {
			hash += hashTaking(shares[j], r.milli)
		}
		m.first, m.total, m.hash = first, float64(s.total-int(r.milli)*int(r.count)), hash
	}
}

// hashTaking returns what taking milli from a share adds to a state's hash. The
// masks only spare the bounds checks.
func hashTaking(free, milli uint16) uint64 {
	const mask = uint16(len(shareHashes) - 1)
	return shareHashes[(free-milli)&mask] - shareHashes[free&mask]
}

// appendAfter appends the shares that are left when r takes those from first on.
func (s *state) appendAfter(dst []uint16, r request, first int) []uint16 {
	start := len(dst)
	dst = append(dst, s.shares...)
	shares := dst[start:]
	for i := first; i < first+int(r.count); i++ {
		left, j := shares[i]-r.milli, i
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

	// filter has a bit set for each record. Nearly every look-up is a miss, and ends here.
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

// mayHold reports false only if no recorded state has the hash.
func (m *memo) mayHold(hash uint64) bool { return m.filter[hash>>(64-filterBits)]>>(hash&63)&1 != 0 }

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
	m.filter[s.hash>>(64-filterBits)] |= 1 << (s.hash & 63)
	if len(m.records)*slotsPerRecord > len(m.slots) {
		m.rehash(m.shift - 1)
	}
}
