// Package shares computes the dominant resource share of groups of pods.
package shares

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/gpu"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/isa"
)

// A Share is the largest part of any one resource that a group holds.
type Share struct {
	Name     string
	Pods     int
	Share    float64
	Dominant []Holding // every resource of which it holds that part, by name
}

// A Holding is in the units of [cluster.Resources], but GPUs of any form are in GPUs.
type Holding struct {
	Resource    corev1.ResourceName
	Held, Total float64
}

// Unlabelled names the group of the pods that lack the label. No label has this value.
const Unlabelled = "<none>"

type amounts map[string]float64

// add leaves out the pod count, which no pod requests, and the GPUs, which the
// inventory counts.
func (a amounts) add(resources cluster.Resources) {
	for name, amount := range resources {
		if name != corev1.ResourcePods && !gpu.IsResource(name) {
			a[string(name)] += float64(amount)
		}
	}
}

// Of returns the share of each namespace or, given a label, of each of its values
// among the pods. The largest comes first.
func Of(c *cluster.Cluster, label string) ([]Share, error) {
	if len(c.Nodes) == 0 {
		return nil, cluster.ErrNoNodes
	}
	inventory, total := gpu.Find(c), amounts{}
	for _, node := range inventory.Nodes {
		for _, pool := range node.Pools {
			if node.Machine != nil { // no pod counts on any other
				total[string(pool.Resource)] += pool.Total()
			}
		}
	}
	held, pods := map[string]amounts{}, map[string]int{}
	for _, node := range c.Nodes {
		total.add(node.Allocatable)
		for _, pod := range node.Pods {
			group := groupOf(pod, label)
			if pods[group]++; held[group] == nil {
				held[group] = amounts{}
			}
			held[group].add(pod.Request)
			for name, gpus := range inventory.Held(pod) {
				held[group][string(name)] += gpus
			}
		}
	}
	if label != "" && len(pods) == 1 && pods[Unlabelled] > 0 {
		c.Warnf("no pod on a node has the label %s", label)
	}
	var shares []Share
	for _, group := range slices.Sorted(maps.Keys(held)) {
		s := Share{Name: group, Pods: pods[group]}
		if err := s.measure(held[group], total); err != nil {
			return nil, err
		}
		shares = append(shares, s)
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(b.Share, a.Share) })
	return shares, nil
}

func groupOf(pod *cluster.Pod, label string) string {
	if label == "" {
		return pod.Namespace
	}
	if value, ok := pod.Labels[label]; ok {
		return value
	}
	return Unlabelled
}

// tolerance lets parts of GPUs tie, whose sums are not exact.
const tolerance = 1e-11

// measure leaves out what no node offers, of which a share means nothing.
func (s *Share) measure(held, total amounts) error {
	maps.DeleteFunc(held, func(name string, amount float64) bool { return amount == 0 || total[name] == 0 })
	// A cluster may have more resources than a pool takes, but one group uses few.
	used := amounts{}
	for name := range held {
		used[name] = total[name]
	}
	pool, err := drf.NewPool(used, isa.Best)
	if err != nil {
		return err
	}
	vector, err := pool.Vector(held)
	if err != nil {
		return err
	}
	s.Share, _ = pool.Share(vector)
	for _, name := range slices.Sorted(maps.Keys(held)) {
		if held[name]/total[name] >= s.Share*(1-tolerance) {
			s.Dominant = append(s.Dominant, Holding{corev1.ResourceName(name), held[name], total[name]})
		}
	}
	return nil
}
