package gpu

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag"
)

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

// fit gives the first reason that applies: placement, GPUs, CPU, other resources.
func (c *candidate) fit(n *Node, pool *Pool) (fit, error) {
	if n.Machine == nil {
		return c.fitGPUs(pool, c.Others[corev1.ResourceCPU])
	}
	if reason := c.filter(n.Machine.Node); reason != "" {
		return unusable(reason)
	}
	f, err := c.fitGPUs(pool, max(n.Machine.Free(corev1.ResourceCPU), 0))
	if err != nil || f.copies == 0 {
		return f, err
	}
	for _, name := range c.others {
		switch f.copies = min(f.copies, n.Machine.Free(name)/max(c.Others[name], 1)); {
		case f.copies > 0:
		case name == corev1.ResourcePods:
			return unusable("the node runs as many pods as it may")
		default:
			return unusable("too little free " + string(name))
		}
	}
	return f, nil
}

// fitGPUs asks the frag kernel, which knows GPUs and the CPU and no other resource.
func (c *candidate) fitGPUs(pool *Pool, freeCPU int64) (fit, error) {
	milli, free := c.Ask.milliOf(pool.Devices[0]), pool.freest()
	switch {
	case pool.Resource != c.Ask.Resource || c.Ask.partial() && !pool.divisible:
		return unusable("the pods ask for another kind of GPU")
	case milli > frag.Whole:
		return unusable("the GPUs have too little memory")
	}
	// Only replicas outnumber what the kernel takes. They are all alike, so the
	// surplus is dropped from both the node and the pod.
	surplus := max(len(free)-kernels.MaxGPUs, 0)
	count := max(int(min(c.Ask.Count, maxDevices+1))-surplus, 1)
	node, nodeErr := frag.NewNode(freeCPU, free[surplus:], "")
	pod, podErr := frag.NewPod(c.Others[corev1.ResourceCPU], milli, count, "")
	if err := cmp.Or(nodeErr, podErr); err != nil {
		return fit{}, err
	}
	switch class, stranded := frag.Classify(&node, &pod), node.Stranded(milli); {
	case class == frag.Satisfied:
		return fit{copiesOn(free, milli, c.Ask.Count), float64(stranded) / float64(node.Total()), leftovers}, nil
	case class == frag.LackCPU:
		return unusable("too little free cpu")
	case stranded == node.Total():
		return unusable(leftovers)
	}
	return unusable("too few idle GPUs on one node")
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
