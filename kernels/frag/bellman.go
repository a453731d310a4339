package frag

import (
	"fmt"
	"math"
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
	barred   []bool    // by entry: it asks for GPUs and does not accept the node
	memo     memo

	steps, stateSteps int // so far, and for each state

	shares []uint16 // a stack of those of the states on the current path
}

// An arrival is an entry of the list, as the inner loop needs it.
type arrival struct {
	cpu, demand int64
	outline     uint64 // what it takes from a state's

	// freq holds the bits, which compare as the numbers do. It is all ones if the pod
	// asks for parts of several GPUs, since its demand does not tell whether it fits.
	freq uint64
}

// NewBellman returns a search over the typical list of t.
func NewBellman(t *Table) *Bellman {
	b := &Bellman{list: t.list, barred: make([]bool, len(t.list))}
	for _, e := range t.list {
		p := &e.Pod
		a := arrival{p.cpu, int64(p.demand()), outline(p.cpu, p.demand()), math.Float64bits(e.Freq)}
		if p.split() {
			a.freq = math.MaxUint64
		}
		b.weight, b.arrivals = b.weight+e.Freq, append(b.arrivals, a)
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
	return state{cpu: n.cpu, shares: b.shares, total: n.Total(), hash: hashOf(n.cpu, b.shares)}
}

// expand computes and records the value of a state that is not in the table,
// reached by a path of the given probability.
func (b *Bellman) expand(s *state, probability float64) float64 {
	if b.steps += b.stateSteps; b.steps > MaxBellmanSteps {
		return 0
	}
	value := float64(s.total)
	if !b.isHopeless(s) {
		value = b.average(s, probability)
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
func (b *Bellman) average(s *state, probability float64) float64 {
	total := float64(s.total)
	rare := math.Float64bits(0.999 / (total * probability))
	o := offer{max(s.cpu, -1), int64(s.largestPool()), outline(s.cpu, s.total), rare}
	sum := 0.0
	for i := 0; b.steps <= MaxBellmanSteps; i++ {
		if sum, i = b.addLeaves(sum, i, o, total); i == len(b.list) {
			break
		}
		e, value := &b.list[i], total
		if s.cpu >= e.Pod.cpu && s.gpusFit(&e.Pod) {
			value = b.visit(s, &e.Pod, probability*e.Freq)
		}
		sum += float64(value * e.Freq)
	}
	return sum
}

// An offer is a state, as the inner loop needs it.
type offer struct {
	cpu, pool int64
	outline   uint64
	rare      uint64 // the bits of a frequency below which a successor is cut off
}

// addLeaves adds up the arrivals from first on as long as their values need no state
// built, which is so for nearly all, and returns where it stopped. Such a value is
// the free GPU if the pod does not fit, and otherwise 0.
func (b *Bellman) addLeaves(sum float64, first int, o offer, total float64) (float64, int) {
	arrivals := b.arrivals
	for i := uint(first); i < uint(len(arrivals)); i++ {
		a := &arrivals[i]
		if a.freq >= o.rare || b.memo.mayHold(o.outline-a.outline) {
			return sum, int(i)
		}
		misfit := uint64(((o.cpu - a.cpu) | (o.pool - a.demand)) >> 63) // a branch would be mispredicted
		sum += float64(total * math.Float64frombits(a.freq&misfit))
	}
	return sum, len(arrivals)
}

// visit returns the value of s after a pod that fits.
func (b *Bellman) visit(s *state, p *Pod, probability float64) float64 {
	var next state // set field by field: a literal is copied, and the copy stalls
	next.cpu, next.total = s.cpu-p.cpu, s.total-p.demand()
	likely := float64(next.total)*probability >= 1
	if !likely && !b.memo.mayHold(outline(next.cpu, next.total)) {
		return 0
	}
	top := len(b.shares)
	b.shares = s.appendAfter(b.shares, uint16(p.milli), p.count)
	next.shares = b.shares[top:]
	next.hash = hashOf(next.cpu, next.shares)
	value, known := b.memo.lookup(&next)
	if !known && likely {
		value = b.expand(&next, probability)
	}
	b.shares = b.shares[:top]
	return value
}
