package cluster

import (
	"iter"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// A Cluster is the model of every suite here. What a node, device or queue uses
// is not stored: it is recounted from the pods that run.
type Cluster struct {
	Nodes  []Node
	Queues []Queue // parents come before their children
	Jobs   []Job
}

// A Node is a machine.
type Node struct {
	Name     string
	Labels   map[string]string
	Capacity props.Resources
	Devices  []Device

	Unschedulable bool // it is cordoned or not ready: its pods stay, and it takes no more
}

// A Device is a GPU or a NUMA cell. It is counted apart from the resources of
// its node, and queues put no limit on it.
type Device struct {
	Name     string          // distinct within its node
	Capacity props.Resources // what containers share: "memory", and "cores" in percent
	Slots    int             // how many containers may share it; 0 is any number
	Lost     bool            // it may still be held, but cannot be handed out
}

// A Queue is a queue or, if it has children, a cohort. Jobs are only in queues
// without children.
//
// In its four settings an absent resource is unset, which differs from 0. Each
// covers the whole subtree: a parent's guarantee includes those of its children,
// and is their sum where it is unset.
type Queue struct {
	Name   string
	Parent string // empty at the top
	Weight int64  // among its siblings; 1 unless [Weights] is on

	Guarantee   props.Resources // what it may always have: its nominal quota
	Limit       props.Resources // the most that it may use
	BorrowLimit props.Resources // the most that it may use beyond its guarantee
	LendLimit   props.Resources // the most of its idle guarantee that others may use
}

// A Job is a group of pods: a pod group, a workload or an application.
type Job struct {
	Name     string
	Queue    string // empty unless [Queues] is on
	Priority int32
	Created  int64 // in seconds; a [Cycle] runs once a second
	Duration int64 // in a [Cycle], how long it runs once started; 0 is for ever

	// MinPods is how many pods must run for any to be of use. It may be above
	// or below the number of pods. With 0 or 1 the job is no gang.
	MinPods int

	// NodeSelector has the labels that a node needs to take these pods.
	NodeSelector map[string]string

	// If SpreadBy names a label, a pod may go only where it leaves that label's
	// value with at most MaxSkew more of the job's pods than the emptiest value.
	// Nodes that lack the label, or fail the selector, are left out.
	SpreadBy string
	MaxSkew  int

	Pods []Pod
}

// A Pod runs if it has a Node, and otherwise waits.
type Pod struct {
	Name        string // distinct within the cluster
	Request     props.Resources
	Containers  []Container // only those that need devices
	Node        string
	Gated       bool // it waits, and may not be scheduled
	Terminating bool // it was evicted or deleted, and holds its room until it is gone
}

// A Container needs devices of its pod's node.
type Container struct {
	Name    string
	Count   int             // how many distinct devices, or [All]
	Share   props.Resources // what it takes of each; if empty, it has each to itself
	Devices []string        // those that it holds, if the pod runs
}

// All is the Count of a container that needs every device of its node that is
// not lost, and at least one.
const All = -1

// Pods yields every pod, with its job.
func (c Cluster) Pods() iter.Seq2[Job, Pod] {
	return func(yield func(Job, Pod) bool) {
		for _, job := range c.Jobs {
			for _, pod := range job.Pods {
				if !yield(job, pod) {
					return
				}
			}
		}
	}
}

// Pending returns the first job with a pod that waits, or else the zero Job. In
// an [Admission] and a [Preemption] there is exactly one: the job to decide on.
func (c Cluster) Pending() Job {
	for _, job := range c.Jobs {
		if job.waits() {
			return job
		}
	}
	return Job{}
}

// Total returns the capacity of all nodes together, less the unschedulable ones.
func (c Cluster) Total() props.Resources {
	total := props.Resources{}
	for _, node := range c.Nodes {
		if !node.Unschedulable {
			add(total, node.Capacity, 1)
		}
	}
	return total
}

// Free returns a node's capacity less what runs there, which may be negative.
func (c Cluster) Free(node string) props.Resources {
	free := props.Resources{}
	add(free, c.node(node).Capacity, 1)
	for _, pod := range c.Pods() {
		if pod.runs() && pod.Node == node {
			add(free, pod.Request, -1)
		}
	}
	return free
}

// Ready returns the job's pods that wait and are not gated.
func (j Job) Ready() []Pod { return filter(j.Pods, Pod.ready) }

// Request returns what the job's ready pods request together.
func (j Job) Request() props.Resources {
	request := props.Resources{}
	for _, pod := range j.Ready() {
		add(request, pod.Request, 1)
	}
	return request
}

func (p Pod) runs() bool  { return p.Node != "" }
func (p Pod) ready() bool { return !p.runs() && !p.Gated }
func (p Pod) stays() bool { return p.runs() && !p.Terminating }

func (p Pod) bestEffort() bool { return len(p.Containers) == 0 && len(needed(p.Request)) == 0 }

func (j Job) waits() bool { return count(j.Pods, Pod.runs) < len(j.Pods) }

// missing is how many more pods must start for any of them to be of use.
func (j Job) missing() int { return max(j.MinPods-count(j.Pods, Pod.stays), 1) }

func (j Job) selects(n Node) bool {
	for label, want := range j.NodeSelector {
		if value, has := n.Labels[label]; !has || value != want {
			return false
		}
	}
	return !n.Unschedulable
}

func (n Node) name() string   { return n.Name }
func (d Device) name() string { return d.Name }
func (q Queue) name() string  { return q.Name }
func (j Job) name() string    { return j.Name }
func (p Pod) name() string    { return p.Name }

func (c Cluster) node(name string) Node { return find(c.Nodes, name) }
func (c Cluster) job(name string) Job   { return find(c.Jobs, name) }

// pod returns zero values if there is no such pod.
func (c Cluster) pod(name string) (Job, Pod) {
	for job, pod := range c.Pods() {
		if pod.Name == name {
			return job, pod
		}
	}
	return Job{}, Pod{}
}

// resources lists those that a node has or a pod requests.
func (c Cluster) resources() []string {
	all := c.Total()
	add(all, c.Demand(""), 1)
	return slices.Sorted(maps.Keys(all))
}

// withPods returns a cluster with its own lists of jobs and pods. It has those
// pods for which keep, which may edit them, returns true.
func (c Cluster) withPods(keep func(*Pod) bool) Cluster {
	c.Jobs = slices.Clone(c.Jobs)
	for i, job := range c.Jobs {
		kept := make([]Pod, 0, len(job.Pods))
		for _, pod := range job.Pods {
			if kept = append(kept, pod); !keep(&kept[len(kept)-1]) {
				kept = kept[:len(kept)-1]
			}
		}
		c.Jobs[i].Pods = kept
	}
	return c
}

// drained is the cluster once its terminating pods are gone.
func (c Cluster) drained() Cluster { return c.withPods(func(p *Pod) bool { return !p.Terminating }) }

// clone shares no memory with c.
func (c Cluster) clone() Cluster {
	c.Nodes = edited(c.Nodes, func(n *Node) {
		n.Labels, n.Capacity = maps.Clone(n.Labels), maps.Clone(n.Capacity)
		n.Devices = edited(n.Devices, func(d *Device) { d.Capacity = maps.Clone(d.Capacity) })
	})
	c.Queues = edited(c.Queues, func(q *Queue) {
		q.Guarantee, q.Limit = maps.Clone(q.Guarantee), maps.Clone(q.Limit)
		q.BorrowLimit, q.LendLimit = maps.Clone(q.BorrowLimit), maps.Clone(q.LendLimit)
	})
	c.Jobs = edited(c.Jobs, (*Job).unshare)
	return c
}

func (j *Job) unshare() {
	j.NodeSelector, j.Pods = maps.Clone(j.NodeSelector), edited(j.Pods, (*Pod).unshare)
}

func (p *Pod) unshare() {
	p.Request = maps.Clone(p.Request)
	p.Containers = edited(p.Containers, func(c *Container) { c.Share, c.Devices = maps.Clone(c.Share), slices.Clone(c.Devices) })
}
