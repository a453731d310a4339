package cluster

import "slices"

// A Decision is what a scheduler does in one turn. The evictions come first, and
// free their room at once.
type Decision struct {
	Evict []string // the names of pods, in any order
	Bind  []Binding
}

// A Binding sends a pod to a node.
type Binding struct {
	Pod, Node string
	Devices   [][]string // for each of the pod's containers, the names of its devices
}

// Apply returns the cluster after a decision, and leaves c as it was. An evicted
// pod waits again, unless it was terminating. It checks nothing.
func (c Cluster) Apply(d Decision) Cluster {
	return c.withPods(func(p *Pod) bool {
		if slices.Contains(d.Evict, p.Name) {
			if p.Terminating {
				return false
			}
			*p = p.bound(Binding{})
		}
		for _, b := range d.Bind {
			if b.Pod == p.Name {
				*p = p.bound(b)
			}
		}
		return true
	})
}

func (p Pod) bound(b Binding) Pod {
	p.Node, p.Containers = b.Node, slices.Clone(p.Containers)
	for i := range p.Containers {
		if p.Containers[i].Devices = nil; i < len(b.Devices) {
			p.Containers[i].Devices = b.Devices[i]
		}
	}
	return p
}

func (d Decision) empty() bool { return len(d.Evict)+len(d.Bind) == 0 }

// clone keeps an answer safe from a function that reuses its memory.
func (d Decision) clone() Decision {
	return Decision{slices.Clone(d.Evict), edited(d.Bind, func(b *Binding) {
		b.Devices = edited(b.Devices, func(names *[]string) { *names = slices.Clone(*names) })
	})}
}

// A turn is a decision, with the cluster before and after it.
type turn struct {
	Decision
	before, after Cluster
}

func newTurn(c Cluster, d Decision) turn { return turn{d, c, c.Apply(d)} }

// started returns the pods of a job that the turn binds, as they then are.
func (t turn) started(job Job) []Pod {
	return filter(t.after.job(job.Name).Pods, func(p Pod) bool {
		return slices.ContainsFunc(t.Bind, func(b Binding) bool { return b.Pod == p.Name })
	})
}

// alike is the default for when two decisions are equally good. Which nodes and
// victims are chosen is left open, and so is whatever may follow from that
// choice. That leaves a lone pod, which is served on every call or on none.
func alike(c Cluster, a, b Decision) bool {
	var ready []Pod
	for _, job := range c.Jobs {
		if ready = append(ready, job.Ready()...); job.MinPods > 1 {
			return true
		}
	}
	return len(c.Queues) > 0 || len(ready) != 1 || len(ready[0].Containers) > 1 || a.empty() == b.empty()
}
