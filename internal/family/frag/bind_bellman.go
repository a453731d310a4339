package frag

import (
	"fmt"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/isa"
)

var errCaseSteps = fmt.Errorf("%w: the searches need more than MaxBellmanCaseSteps, %d", kernels.ErrTooLarge, fragref.MaxBellmanCaseSteps)

func bindBellman(in fragref.BellmanIn, _ isa.Set) (family.Call[fragref.BellmanOut], error) {
	var b builder
	nodes, table := b.nodes(in.Nodes), b.table(in.Typical)
	if b.err != nil {
		return family.Call[fragref.BellmanOut]{}, b.err
	}
	search, values := frag.NewBellman(table), make([]float64, len(nodes))
	originals, setUpSteps := firstEquals(nodes), 0
	for _, e := range in.Typical {
		setUpSteps += 1 + len(e.Model)
	}
	return family.Call[fragref.BellmanOut]{
		Run: func() (err error) {
			steps := 0
			for i, original := range originals {
				if original != i {
					values[i] = values[original]
					continue
				}
				if values[i], err = search.Value(&nodes[i]); err != nil {
					return fmt.Errorf("node %d: %w", i, err)
				}
				if steps += setUpSteps + search.Steps(); steps > fragref.MaxBellmanCaseSteps {
					return errCaseSteps
				}
			}
			return nil
		},
		Out: func() fragref.BellmanOut { return fragref.BellmanOut{Values: values} },
	}, nil
}

// firstEquals returns, for each node, the index of the first that equals it.
func firstEquals(nodes []frag.Node) []int {
	first, seen := make([]int, len(nodes)), make(map[frag.Node]int)
	for i, n := range nodes {
		if _, known := seen[n]; !known {
			seen[n] = i
		}
		first[i] = seen[n]
	}
	return first
}
