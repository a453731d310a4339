package gpu

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// A Report says how much of the idle GPUs the usual pods cannot use.
type Report struct {
	Usage
	Nodes []NodeReport // the most fragmented first
	Usual []UsualPod   // the commonest first
}

// Usage is in GPUs. Fragmented is the part of Idle that a usual pod cannot use,
// on average over the usual pods.
type Usage struct {
	Total, Idle, Fragmented float64
	reasons                 map[string]float64
}

// A NodeReport is the usage of one node.
type NodeReport struct {
	*Node
	Usage
	Stranded []float64 // the fragmented GPUs of each pool
}

// A UsualPod is a shape, and how many more of it would fit if no other pod came.
type UsualPod struct {
	*Shape
	MoreFit int64
}

// A Reason accounts for some of the fragmented GPUs.
type Reason struct {
	Text string
	GPUs float64
}

// Reasons returns the parts of u.Fragmented, the largest first.
func (u *Usage) Reasons() (reasons []Reason) {
	for _, text := range slices.Sorted(maps.Keys(u.reasons)) {
		reasons = append(reasons, Reason{text, u.reasons[text]})
	}
	slices.SortStableFunc(reasons, func(a, b Reason) int { return cmp.Compare(b.GPUs, a.GPUs) })
	return reasons
}

func (u *Usage) strand(reason string, gpus float64) {
	if u.reasons == nil {
		u.reasons = map[string]float64{}
	}
	u.Fragmented += gpus
	u.reasons[reason] += gpus
}

// Measure holds each usual pod against each node.
func (inv *Inventory) Measure() (*Report, error) {
	shapes, err := inv.Usual()
	if err != nil {
		return nil, err
	}
	r := new(Report)
	var candidates []candidate
	for _, s := range shapes {
		r.Usual = append(r.Usual, UsualPod{Shape: s})
		candidates = append(candidates, candidate{s, s.Example.Placement.Filter(), append(s.Others.Names(), corev1.ResourcePods)})
	}
	for _, n := range inv.Nodes {
		report := NodeReport{Node: n, Stranded: make([]float64, len(n.Pools))}
		for p, pool := range n.Pools {
			idle := pool.Idle()
			report.Total, report.Idle = report.Total+pool.Total(), report.Idle+idle
			for i := 0; i < len(candidates) && idle > 0; i++ {
				f, err := candidates[i].fit(n, pool)
				if err != nil {
					return nil, err
				}
				r.Usual[i].MoreFit += f.copies
				if gpus := shapes[i].Weight * f.unusable * idle; gpus > 0 {
					report.Stranded[p] += gpus
					report.strand(f.reason, gpus)
					r.strand(f.reason, gpus)
				}
			}
		}
		r.Total, r.Idle, r.Nodes = r.Total+report.Total, r.Idle+report.Idle, append(r.Nodes, report)
	}
	slices.SortStableFunc(r.Nodes, func(a, b NodeReport) int {
		return cmp.Or(cmp.Compare(b.Fragmented, a.Fragmented), cmp.Compare(b.Idle, a.Idle))
	})
	return r, nil
}
