package frag

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// MaxBellmanSteps is the budget of one [Bellman.Value]. Each state that is not
// cut off or found in the table costs a step for each entry of the list, and 16
// at least.
const MaxBellmanSteps = 1 << 22

const (
	minStateSteps = 16    // so that the budget also bounds the memory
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
	barred   []bool // by entry: it asks for GPUs and does not accept the node
	memo     memo
	shares   []uint16 // a stack of the free shares of the states being visited
	stepsDue int
}

// NewBellman returns a search over the typical list of t.
func NewBellman(t *Table) *Bellman {
	return &Bellman{list: t.list, barred: make([]bool, len(t.list))}
}

// Value returns the estimate for n, in thousandths, exactly as the plain order
// gives it. It remembers nothing of earlier calls. It refuses with
// [kernels.ErrTooLarge] past [MaxBellmanSteps], and with [kernels.ErrOutOfRange]
// if the value overflows.
func (b *Bellman) Value(n *Node) (float64, error) {
	if n.total == 0 {
		return 0, nil
	}
	for i := range b.list {
		p := &b.list[i].Pod
		b.barred[i] = p.count > 0 && !p.Accepts(n)
	}
	b.memo.reset()
	b.stepsDue = 0
	root := b.root(n)
	value := b.expand(&root, 1)
	switch {
	case b.stepsDue > MaxBellmanSteps:
		return 0, errBellmanSteps
	case !finite(value):
		return 0, errBellmanOverflow
	}
	return value, nil
}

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
	if b.stepsDue += max(len(b.list), minStateSteps); b.stepsDue > MaxBellmanSteps {
		return 0
	}
	value := float64(s.total)
	if b.unusable(s) < hopeless {
		value = 0
		for i := range b.list {
			e := &b.list[i]
			value += float64(b.after(s, &e.Pod, probability*e.Freq) * e.Freq)
			if b.stepsDue > MaxBellmanSteps {
				return 0
			}
		}
	}
	b.memo.record(s, value)
	return value
}

func (b *Bellman) unusable(s *state) float64 {
	var r Ratios
	for i := range b.list {
		p, class := &b.list[i].Pod, NoAccess
		if !b.barred[i] {
			class = classOf(p, s.cpu >= p.cpu, s.gpusFit(p))
		}
		r[class] += b.list[i].Freq
	}
	return r.Unusable()
}

// after returns the value of s once p has arrived.
func (b *Bellman) after(s *state, p *Pod, probability float64) float64 {
	if s.cpu < p.cpu || !s.gpusFit(p) {
		return float64(s.total)
	}
	next := state{cpu: s.cpu - p.cpu, total: s.total - p.milli*p.count, hash: s.hash - hashCPU(p.cpu)}
	first := s.tightest(p.milli)
	for _, free := range s.shares[first : first+p.count] {
		next.hash += shareHashes[int(free)-p.milli] - shareHashes[free]
	}

	// Most paths end here, and the hash tells so before the state is built.
	negligible := float64(next.total)*probability < 1
	if negligible && !b.memo.mayHold(next.hash) {
		return 0
	}
	top := len(b.shares)
	b.shares = s.appendAfter(b.shares, p, first)
	next.shares = b.shares[top:]
	value, known := b.memo.lookup(&next)
	if !known && !negligible {
		value = b.expand(&next, probability)
	}
	b.shares = b.shares[:top]
	return value
}
