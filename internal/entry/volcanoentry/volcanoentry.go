// Package volcanoentry enters the volcano family in the catalog.
package volcanoentry

import (
	"maps"
	"slices"

	"github.com/schedkern/schedkern/internal/entry"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
	"github.com/schedkern/schedkern/props/draw"
)

// Family is the catalog's entry for Volcano.
var Family = entry.Family{
	Name:      "volcano",
	Kernels:   []entry.Kernel{Deserved, HDRF},
	Workloads: workloads,
	Curves:    curves,
}

// A densifier turns a case's vectors into the fast version's, and keeps the
// first error.
type densifier struct {
	columns resource.Columns
	err     error
}

// newDensifier makes the columns of a case, if its size is within the limits.
func newDensifier(total volcanoref.Vector, queues, jobs int) (*densifier, error) {
	if err := volcano.CheckSize(len(total), queues, jobs); err != nil {
		return nil, err
	}
	columns, err := resource.NewColumns(resourcesOf(total)...)
	return &densifier{columns: columns}, err
}

func (d *densifier) vector(v volcanoref.Vector) (dense []int64) {
	if len(v) > 0 && d.err == nil {
		dense, d.err = resource.Append(nil, d.columns, v)
	}
	return dense
}

func resourcesOf(total volcanoref.Vector) []string { return slices.Sorted(maps.Keys(total)) }

// longest is the most queues or jobs to draw over the resources. Cases that are
// both long and wide would be slow to shrink.
func longest(resources []string) int { return 4 + 900/(len(resources)+1) }

// drawTotal draws a cluster, and returns its resources in the order drawn.
func drawTotal(s *draw.Source, most int64) (volcanoref.Vector, []string) {
	resources := s.Names(0, kernels.MaxResources, "cpu", "memory", "pods", "gpu")
	// A roomy cluster lets small amounts fit, where they would mostly exhaust it.
	scale := draw.OneOf[int64](s, 1, 1, 10, 100)
	total := make(volcanoref.Vector)
	for _, r := range resources {
		total[r] = min(s.Int64(0, most)*scale, most)
	}
	return total, resources
}
