// Package volcano enters the volcano family in the catalog.
package volcano

import (
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels"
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
