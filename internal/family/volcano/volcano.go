// Package volcano enters the volcano family in the catalog.
package volcano

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
	"github.com/schedkern/schedkern/props/draw"
)

// Family is the catalog's entry for Volcano.
var Family = family.Family{Name: "volcano", Workloads: workloads, Curves: curves}

// longest is the most queues or jobs to draw over the resources. Cases that are
// both long and wide would be slow to shrink.
func longest(resources []string) int { return 4 + 900/(len(resources)+1) }

// drawTotal draws a cluster, and returns its resources in the order drawn.
func drawTotal(s *draw.Source, most int64) (volcanoref.Resources, []string) {
	resources := s.Names(0, kernels.MaxResources, "cpu", "memory", "pods", "gpu")
	// A roomy cluster lets small amounts fit, where they would mostly exhaust it.
	scale := draw.OneOf[int64](s, 1, 1, 10, 100)
	return lists.ToMap(resources, func(r string) (string, int64) { return r, min(s.Int64(0, most)*scale, most) }), resources
}

// A densifier turns a case's vectors into the fast version's, and keeps the
// first error. Equal vectors share their memory, since a dense one can be fifty
// times the size of its text, and most jobs of a large cluster are alike.
type densifier struct {
	columns resource.Columns
	byHash  map[uint64][]int64
	scratch []int64
	err     error
}

// newDensifier makes the columns for so many queues and jobs, if they are few enough.
func newDensifier(total volcanoref.Resources, holders int) *densifier {
	columns, err := resource.NewColumns(lists.Keys(total)...)
	if err == nil && holders*len(total) > volcano.MaxCells {
		err = pastLimit("queues and jobs times resources", "MaxCells", volcano.MaxCells)
	}
	return &densifier{columns: columns, byHash: make(map[uint64][]int64), err: err}
}

func pastLimit(what, name string, limit int) error {
	return fmt.Errorf("%w: %s exceed %s (%d)", kernels.ErrTooLarge, what, name, limit)
}

// vector returns a slice that must not be changed.
func (d *densifier) vector(v volcanoref.Resources) []int64 {
	if len(v) == 0 || d.err != nil {
		return nil
	}
	d.scratch, d.err = resource.Append(d.scratch[:0], d.columns, v)
	var hash uint64
	for _, amount := range d.scratch {
		hash = (hash + uint64(amount)) * 0x9e3779b97f4a7c15
	}
	if !slices.Equal(d.byHash[hash], d.scratch) {
		d.byHash[hash] = slices.Clone(d.scratch)
	}
	return d.byHash[hash]
}

func (d *densifier) capability(v volcanoref.Resources) []int64 {
	limits := slices.Clone(d.vector(v))
	for r := range limits {
		limits[r] = volcano.Unlimited
		if limit, given := v[d.columns.Name(r)]; given {
			limits[r] = min(limit, volcano.Unlimited-1) // in a case, Unlimited is just too much
		}
	}
	return limits
}
