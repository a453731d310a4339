package gpu

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag"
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

// A candidate is a shape that is ready to be held against many nodes.
type candidate struct {
	*Shape
	filter func(*corev1.Node) string
	others []corev1.ResourceName // those of Shape.Others, and the pod count
}

// A fit is what pods of one shape could do with a pool.
type fit struct {
	copies   int64   // how many more would fit
	unusable float64 // the part of its idle GPUs that one of them could not use
	reason   string
}

func unusable(reason string) (fit, error) { return fit{unusable: 1, reason: reason}, nil }

// fit leaves the GPUs and the CPU to the frag kernel, which knows no other resource.
func (c *candidate) fit(n *Node, pool *Pool) (fit, error) {
	cpu := c.Others[corev1.ResourceCPU]
	freeCPU := cpu
	if n.Machine != nil {
		if reason := c.filter(n.Machine.Node); reason != "" {
			return unusable(reason)
		}
		freeCPU = max(n.Machine.Free(corev1.ResourceCPU), 0)
	}
	if pool.Resource != c.Ask.Resource || c.Ask.partial() && !pool.divisible {
		return unusable("the pods ask for another kind of GPU")
	}
	milli := c.Ask.milliOf(pool.Devices[0])
	if milli > frag.Whole {
		return unusable("the GPUs have too little memory")
	}
	free := pool.freest()
	node, err := frag.NewNode(freeCPU, free[:min(len(free), kernels.MaxGPUs)], "")
	if err != nil {
		return fit{}, err
	}
	// Of more devices than the kernel takes, all are replicas: free or taken.
	count := c.Ask.Count
	if count <= int64(len(free)) {
		count = min(count, kernels.MaxGPUs)
	}
	pod, err := frag.NewPod(cpu, milli, int(min(count, maxDevices)), "")
	if err != nil {
		return fit{}, err
	}
	switch class := frag.Classify(&node, &pod); {
	case class == frag.LackCPU:
		return unusable("too little free cpu")
	case class != frag.Satisfied && node.Stranded(milli) == node.Total():
		return unusable(leftovers)
	case class != frag.Satisfied:
		return unusable("too few idle GPUs on one node")
	}
	f := fit{copiesOn(free, milli, c.Ask.Count), float64(node.Stranded(milli)) / float64(node.Total()), leftovers}
	for _, name := range c.others {
		if n.Machine == nil {
			break
		}
		if f.copies = min(f.copies, n.Machine.Free(name)/max(c.Others[name], 1)); f.copies > 0 {
			continue
		} else if name == corev1.ResourcePods {
			return unusable("the node has its most pods")
		}
		return unusable("too little free " + string(name))
	}
	return f, nil
}

const leftovers = "too little left of each shared GPU"

// freest returns the free thousandths of each device that has any, the most first.
func (p *Pool) freest() []int {
	free := make([]int, 0, len(p.Devices))
	for _, d := range p.Devices {
		if milli := d.freeMilli(); milli > 0 {
			free = append(free, milli)
		}
	}
	slices.SortFunc(free, func(a, b int) int { return b - a })
	return free
}

// copiesOn returns how many pods fit that each take milli of count different
// devices. A device can serve each pod once, so one with room for more than all
// the copies is set aside, and the rest must supply one device fewer.
func copiesOn(freest []int, milli int, count int64) int64 {
	var slots int64
	for _, free := range freest {
		slots += int64(free / milli)
	}
	for _, free := range freest {
		if room := int64(free / milli); count > 1 && room > slots/count {
			slots, count = slots-room, count-1
		}
	}
	return slots / count
}
