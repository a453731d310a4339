package fragref

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// maxBellmanSteps is the budget for one node. A state that gets as far as its
// ratios costs a step for each entry of the list, and 16 at least.
const maxBellmanSteps = 1 << 22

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
	out := BellmanOut{Values: make([]float64, len(in.Nodes))}
	for i, n := range in.Nodes {
		s := search{typical: typical, table: map[string]float64{}}
		for _, e := range typical {
			s.accessible = append(s.accessible, accessible(n, e.Pod))
		}
		n.GPUs = slices.Sorted(slices.Values(n.GPUs))
		out.Values[i], err = s.value(n, 1)
		if err := cmp.Or(err, checkFinite(out.Values[i])); err != nil {
			return BellmanOut{}, fmt.Errorf("node %d: %w", i, err)
		}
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

func (s *search) value(n Node, probability float64) (float64, error) {
	key, total := stateKey(n), float64(n.Total())
	if recorded, ok := s.table[key]; ok {
		return recorded, nil
	}
	if total*probability < 1 {
		return 0, nil
	}
	if s.steps += max(len(s.typical), 16); s.steps > maxBellmanSteps {
		return 0, fmt.Errorf("%w: the search needs more than MaxBellmanSteps, %d", kernels.ErrTooLarge, maxBellmanSteps)
	}
	if s.unusable(n) >= 0.999 {
		s.table[key] = total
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
	s.table[key] = sum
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
	var gpus []int
	for j, free := range n.GPUs {
		if free >= p.Milli && len(gpus) < p.Count {
			gpus = append(gpus, j)
		}
	}
	next := place(n, p, gpus)
	slices.Sort(next.GPUs)
	return next
}

func stateKey(n Node) string {
	key := binary.BigEndian.AppendUint64(make([]byte, 0, 8+2*kernels.MaxGPUs), uint64(n.CPU))
	for _, free := range n.GPUs {
		key = binary.BigEndian.AppendUint16(key, uint16(free))
	}
	return string(key)
}
