// Package cluster reads a Kubernetes cluster, from files or from an API server,
// and keeps what scheduling depends on.
package cluster

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	resourcev1 "k8s.io/api/resource/v1"
)

// A Cluster is a snapshot. Its lists are in the order of their names, so no
// answer depends on the order of the input.
type Cluster struct {
	Nodes   []*Node
	Pods    []*Pod // bound or waiting, but not finished
	Budgets []*policyv1.PodDisruptionBudget
	Slices  []*Slice
	Claims  []*resourcev1.ResourceClaim

	// Warnings say how the answers may differ from the truth.
	Warnings []string

	objects *objects
}

// A Node is a node with the pods that hold its resources.
type Node struct {
	*corev1.Node
	Allocatable, Requested Resources
	Pods                   []*Pod
}

// Free returns how much of a resource no pod holds. It is negative on a node
// that is overcommitted.
func (n *Node) Free(name corev1.ResourceName) int64 {
	if name == corev1.ResourcePods {
		return n.Allocatable[name] - int64(len(n.Pods))
	}
	return n.Allocatable[name] - n.Requested[name]
}

// ErrNoNodes is the error for an input that says nothing of any node.
var ErrNoNodes = errors.New("there are no nodes in the input; save them with `kubectl get nodes,pods,pdb,priorityclasses,runtimeclasses -A -o json`")

// link joins the objects into a cluster.
func (o *objects) link() (*Cluster, error) {
	if len(o.nodes) == 0 && len(o.slices) == 0 {
		return nil, ErrNoNodes
	}
	c := &Cluster{Nodes: byName(o.nodes), Budgets: byName(o.budgets), Slices: byName(o.slices), Claims: byName(o.claims), objects: o}
	for _, kind := range o.forbidden {
		c.Warnf("this account may not list %s, so %s", kind.resource, kind.without)
	}
	var doubts Tally
	for _, node := range c.Nodes {
		if len(node.Allocatable) == 0 {
			doubts.Add("no status.allocatable, so nothing fits there", "node", node.Name)
		}
	}
	for _, name := range o.repeated {
		doubts.Add("more than once in the input, and the last copy counts", "object", name)
	}
	for _, pod := range byName(o.pods) {
		if pod.finished {
			continue
		}
		c.Pods = append(c.Pods, pod)
		if !o.admitPriority(pod) {
			doubts.Add("its PriorityClass is not in the input, so its priority counts as 0", "pod", pod.ID())
		}
		if !o.admitRuntime(pod) {
			doubts.Add("its RuntimeClass is not in the input, so its overhead counts as 0", "pod", pod.ID())
		}
		if pod.Node = o.nodes[pod.NodeName]; pod.Node != nil {
			pod.Node.Pods = append(pod.Node.Pods, pod)
			if err := pod.Node.Requested.add(pod.Request); err != nil {
				return nil, fmt.Errorf("node %s: %w", pod.NodeName, err)
			}
		} else if pod.NodeName != "" {
			doubts.Add("on a node that is not in the input, and so not counted", "pod", pod.ID())
		}
	}
	c.Warnings = append(c.Warnings, doubts.Lines()...)
	return c, nil
}

// Warnf adds a warning.
func (c *Cluster) Warnf(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

// Expect warns of each of the given kinds that the files do not have. A server's
// empty list needs no warning, since it shows that there is none.
func (c *Cluster) Expect(kinds ...*Kind) {
	for _, kind := range kinds {
		if !c.objects.known[kind] {
			c.Warnf("there are no %s in the input, so %s", kind.resource, kind.without)
		}
	}
}

// Pod returns the pod with the given [Pod.ID], finished or not, or nil.
func (c *Cluster) Pod(id string) *Pod { return c.objects.pods[id] }

func byName[T any](objects map[string]T) []T {
	list := make([]T, 0, len(objects))
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		list = append(list, objects[name])
	}
	return list
}

func id(namespace, name string) string { return namespace + "/" + name }
