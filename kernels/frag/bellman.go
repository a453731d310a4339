package frag

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// MaxBellmanSteps is the budget of one [Bellman.Value]. Each state that is not
// cut off or found in the table costs a step for each entry of the list, 16 at
// least, and as much again for every 16 GPUs of the node.
const MaxBellmanSteps = 1 << 22

const (
	minStateSteps = 16    // so that the budget also bounds the memory
	gpusPerStep   = 16    // and the time, which grows with the size of a state
	hopeless      = 0.999 // a state that so many pods cannot use is given up
)

var (
	errBellmanSteps    = fmt.Errorf("%w: the search needs more than MaxBellmanSteps, %d", kernels.ErrTooLarge, MaxBellmanSteps)
	errBellmanOverflow = fmt.Errorf("%w: the frequencies are so far above 1 that the value overflows", kernels.ErrOutOfRange)
)

// A Bellman looks ahead: it estimates the GPU that will still be idle on a node
// when typical pods have arrived until one does not fit.
type Bellman struct {
	list     plainList
	weight   float64
	arrivals []arrival // by entry
	requests []request // the distinct requests for GPUs, by ascending milli
	barred   []bool    // by entry: it asks for GPUs and does not accept the node
	memo     memo

	steps, stateSteps int // so far, and for each state

	// Stacks, with a frame for each state on the current path.
	shares []uint16
	moves  []move
}

// An arrival is an entry of the list, as the inner loop needs it.
type arrival struct {
	cpu     int64
	cpuHash uint64
	freq    float64
	request int
}

// NewBellman returns a search over the typical list of t.
func NewBellman(t *Table) *Bellman {
	b := &Bellman{list: t.list, barred: make([]bool, len(t.list))}
	for _, e := range t.list {
		b.weight += e.Freq
		b.requests = append(b.requests, requestOf(&e.Pod))
	}
	slices.SortFunc(b.requests, request.compare)
	b.requests = slices.Compact(b.requests)
	for _, e := range t.list {
		request, _ := slices.BinarySearchFunc(b.requests, requestOf(&e.Pod), request.compare)
		b.arrivals = append(b.arrivals, arrival{e.Pod.cpu, hashCPU(e.Pod.cpu), e.Freq, request})
	}
	return b
}

// Value returns the estimate for n, in thousandths, exactly as the plain order
// gives it. It remembers nothing of earlier calls. It refuses with
// [kernels.ErrTooLarge] past [MaxBellmanSteps], and with [kernels.ErrOutOfRange]
// if the value overflows.
func (b *Bellman) Value(n *Node) (float64, error) {
	b.steps, b.stateSteps = 0, max(len(b.list), minStateSteps)*(1+n.GPUs()/gpusPerStep)
	if n.total == 0 {
		return 0, nil
	}
	for i := range b.list {
		p := &b.list[i].Pod
		b.barred[i] = p.count > 0 && !p.Accepts(n)
	}
	b.memo.reset()
	root := b.root(n)
	value := b.expand(&root, 1)
	switch {
	case b.steps > MaxBellmanSteps:
		return 0, errBellmanSteps
	case !finite(value):
		return 0, errBellmanOverflow
	}
	return value, nil
}

// Steps returns how much of [MaxBellmanSteps] the last [Bellman.Value] took, so
// that a caller can keep many searches within a budget of its own.
func (b *Bellman) Steps() int { return b.steps }

func (b *Bellman) root(n *Node) state {
	b.shares = b.shares[:0]
	for _, p := range slices.Backward(n.used()) {
		b.shares = append(b.shares, uint16(p.free()))
	}
	for range n.idles {
		b.shares = append(b.shares, Whole)
	}
	s := state{cpu: n.cpu, shares: b.shares, total: n.Total(), hash: hashCPU(n.cpu)}
	for _, free := range s.shares {
		s.hash += shareHashes[free]
	}
	return s
}

// expand computes and records the value of a state that is not in the table,
// reached by a path of the given probability.
func (b *Bellman) expand(s *state, probability float64) float64 {
	if b.steps += b.stateSteps; b.steps > MaxBellmanSteps {
		return 0
	}
	value := float64(s.total)
	if !b.isHopeless(s) {
		top := len(b.moves)
		b.moves = slices.Grow(b.moves, len(b.requests))[:top+len(b.requests)]
		s.fillMoves(b.moves[top:], b.requests)
		value = b.average(s, b.moves[top:], probability)
		b.moves = b.moves[:top]
	}
	b.memo.record(s, value)
	return value
}

// isHopeless stops as soon as the satisfied pods leave too little weight for the
// rest to matter, which is mostly at the first. The slack is far above what any
// list within the budget can lose to rounding: 2²² times 2⁻⁵³ of its weight.
func (b *Bellman) isHopeless(s *state) bool {
	const slack = 1e-6
	var r Ratios
	for i := range b.list {
		p, class := &b.list[i].Pod, NoAccess
		if !b.barred[i] {
			class = classOf(p, s.cpu >= p.cpu, s.gpusFit(p))
		}
		r[class] += b.list[i].Freq
		if b.weight*(1+slack)-r[Satisfied] < hopeless {
			return false
		}
	}
	return r.Unusable() >= hopeless
}

// average returns the value of s over the next arrival.
func (b *Bellman) average(s *state, moves []move, probability float64) float64 {
	sum, rest := 0.0, b.arrivals
	for b.steps <= MaxBellmanSteps {
		if sum, rest = b.addLeaves(sum, rest, s, moves, probability); len(rest) == 0 {
			break
		}
		a := &rest[0]
		sum += float64(b.visit(s, a, &moves[a.request], probability*a.freq) * a.freq)
		rest = rest[1:]
	}
	return sum
}

// addLeaves adds up arrivals as long as their values need no state built, which
// is so for nearly all, and returns the rest. It calls nothing, so that it can
// stay in registers.
func (b *Bellman) addLeaves(sum float64, arrivals []arrival, s *state, moves []move, probability float64) (float64, []arrival) {
	cpu, total := s.cpu, float64(s.total)
	for i := range arrivals {
		a := &arrivals[i]
		if m := &moves[a.request]; a.cpu > cpu || m.first < 0 {
			sum += float64(total * a.freq)
		} else if m.total*(probability*a.freq) >= 1 || b.memo.mayHold(m.hash-a.cpuHash) {
			return sum, arrivals[i:]
		}
	}
	return sum, nil
}

// visit returns the value of s after an arrival that fits.
func (b *Bellman) visit(s *state, a *arrival, m *move, probability float64) float64 {
	top := len(b.shares)
	b.shares = s.appendAfter(b.shares, b.requests[a.request], m.first)
	var next state // set field by field: a literal is copied, and the copy stalls
	next.cpu, next.shares, next.total, next.hash = s.cpu-a.cpu, b.shares[top:], int(m.total), m.hash-a.cpuHash
	value, known := b.memo.lookup(&next)
	if !known && m.total*probability >= 1 {
		value = b.expand(&next, probability)
	}
	b.shares = b.shares[:top]
	return value
}
