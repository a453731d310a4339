package fragref

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// The budgets of [Bellman]. Past one, the answer is [kernels.ErrTooLarge].
const (
	// MaxBellmanSteps is the budget of one node. A state that gets as far as its
	// ratios costs a step for each entry of the list, 16 at least, and as much again
	// for every 16 GPUs of the node.
	MaxBellmanSteps = 1 << 22

	// MaxBellmanCaseSteps is the budget of all nodes together, where equal nodes
	// count once. Beside its states, a node costs a step for each entry and for each
	// byte of their models.
	MaxBellmanCaseSteps = 1 << 25
)

// BellmanIn is the input of frag.bellman.
type BellmanIn struct {
	Nodes   []Node  `json:"nodes"`
	Typical []Entry `json:"typical"`
}

// BellmanOut is the answer of frag.bellman.
type BellmanOut struct {
	Values []float64 `json:"values"`
}

// Bellman estimates, for each node, the GPU that is still idle when typical pods
// have arrived until one does not fit.
func Bellman(in BellmanIn) (BellmanOut, error) {
	typical, err := checkTypical(in.Typical)
	if err := cmp.Or(checkNodes(in.Nodes), err); err != nil {
		return BellmanOut{}, err
	}
	perNode := len(in.Typical)
	for _, e := range in.Typical {
		perNode += len(e.Model)
	}
	out, known, steps := BellmanOut{Values: make([]float64, len(in.Nodes))}, map[string]float64{}, 0
	for i, n := range in.Nodes {
		key := string(appendState(nil, n)) + "\xff" + n.Model // no share begins with that byte
		if _, ok := known[key]; !ok {
			s := newSearch(n, typical)
			n.GPUs = slices.Sorted(slices.Values(n.GPUs))
			known[key], err = s.value(n, 1)
			if err := cmp.Or(err, checkFinite(known[key])); err != nil {
				return BellmanOut{}, fmt.Errorf("node %d: %w", i, err)
			}
			if steps += perNode + s.steps; steps > MaxBellmanCaseSteps {
				return BellmanOut{}, fmt.Errorf("%w: the searches need more than MaxBellmanCaseSteps, %d", kernels.ErrTooLarge, MaxBellmanCaseSteps)
			}
		}
		out.Values[i] = known[key]
	}
	return out, nil
}

// A search is that of one node. Its states are nodes with their GPUs ascending.
type search struct {
	typical    []Entry
	accessible []bool // by entry; the model is the same in every state
	table      map[string]float64
	steps      int
}

func newSearch(n Node, typical []Entry) *search {
	s := &search{typical: typical, table: map[string]float64{}}
	for _, e := range typical {
		s.accessible = append(s.accessible, accessible(n, e.Pod))
	}
	return s
}

func (s *search) value(n Node, probability float64) (float64, error) {
	key, total := appendState(make([]byte, 0, 8+2*kernels.MaxGPUs), n), float64(n.Total())
	if recorded, ok := s.table[string(key)]; ok {
		return recorded, nil
	}
	if total*probability < 1 {
		return 0, nil
	}
	if s.steps += max(len(s.typical), 16) * (1 + len(n.GPUs)/16); s.steps > MaxBellmanSteps {
		return 0, fmt.Errorf("%w: the search needs more than MaxBellmanSteps, %d", kernels.ErrTooLarge, MaxBellmanSteps)
	}
	if s.unusable(n) >= 0.999 {
		s.table[string(key)] = total
		return total, nil
	}
	sum := 0.0
	for _, e := range s.typical {
		x, f := total, float64(e.Freq)
		if fits(n, e.Pod) {
			var err error
			if x, err = s.value(successor(n, e.Pod), probability*f); err != nil {
				return 0, err
			}
		}
		sum += float64(x * f)
	}
	s.table[string(key)] = sum
	return sum, nil
}

func (s *search) unusable(n Node) float64 {
	ratios := make([]float64, numClasses)
	for i, e := range s.typical {
		ratios[class(n, e.Pod, s.accessible[i])] += float64(e.Freq)
	}
	return sumExceptSatisfied(ratios)
}

// successor puts a pod that fits on the smallest shares that are large enough.
func successor(n Node, p Pod) Node {
	next := Node{CPU: n.CPU - p.CPU, GPUs: slices.Clone(n.GPUs)}
	first, _ := slices.BinarySearch(n.GPUs, p.Milli)
	for j := range p.Count {
		next.GPUs[first+j] -= p.Milli
	}
	slices.Sort(next.GPUs)
	return next
}

func appendState(key []byte, n Node) []byte {
	key = binary.BigEndian.AppendUint64(key, uint64(n.CPU))
	for _, free := range n.GPUs {
		key = binary.BigEndian.AppendUint16(key, uint16(free))
	}
	return key
}
