// Package scheduler is a toy scheduler that stands for yours in the guide "Test
// your scheduler in ten minutes". Its tests are the guide's code.
package scheduler

import (
	"cmp"
	"slices"
)

// A Job waits in a queue.
type Job struct {
	Name     string
	Priority int32
}

// CompareJobs puts higher priorities first. It has a bug, which the guide finds.
func CompareJobs(a, b Job) int {
	return cmp.Or(int(b.Priority-a.Priority), cmp.Compare(a.Name, b.Name))
}

// A Pod needs CPU and GPUs.
type Pod struct {
	Name     string
	CPU, GPU int64
	Priority int32
}

// A Node runs pods.
type Node struct {
	Name     string
	CPU, GPU int64
	Pods     []Pod
}

// Fits reports whether the node has room for the pod.
func (n *Node) Fits(pod Pod) bool {
	for _, running := range n.Pods {
		pod.CPU += running.CPU
		pod.GPU += running.GPU
	}
	return pod.CPU <= n.CPU && pod.GPU <= n.GPU
}

// Bind adds the pod if it fits.
func (n *Node) Bind(pod Pod) bool {
	if !n.Fits(pod) {
		return false
	}
	n.Pods = append(n.Pods, pod)
	return true
}

// Unbind removes the pod.
func (n *Node) Unbind(pod Pod) {
	n.Pods = slices.DeleteFunc(n.Pods, func(p Pod) bool { return p.Name == pod.Name })
}

// Clone returns a copy that shares nothing with the node.
func (n *Node) Clone() *Node { return &Node{n.Name, n.CPU, n.GPU, slices.Clone(n.Pods)} }

// Victims names the pods to evict for a new one. It evicts all of lower priority,
// and then puts back as many as it can, the most important first.
func (n *Node) Victims(pod Pod) (victims []string) {
	after := n.Clone()
	after.Pods = slices.DeleteFunc(after.Pods, func(p Pod) bool { return p.Priority < pod.Priority })
	if !after.Bind(pod) {
		return nil
	}
	byImportance := func(a, b Pod) int { return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Name, b.Name)) }
	for _, p := range slices.SortedFunc(slices.Values(n.Pods), byImportance) {
		if p.Priority < pod.Priority && !after.Bind(p) {
			victims = append(victims, p.Name)
		}
	}
	return victims
}

// Place puts each pod on the first node that has room, and names the nodes.
func Place(nodes []*Node, pods []Pod) map[string]string {
	placed := map[string]string{}
	for _, node := range nodes {
		trial := node.Clone()
		for _, pod := range pods {
			if placed[pod.Name] == "" && trial.Bind(pod) {
				placed[pod.Name] = node.Name
			}
		}
	}
	return placed
}

// DominantShare is the largest fraction used of any resource.
func DominantShare(used, total map[string]int64) (share float64) {
	for name := range used {
		if total[name] > 0 {
			share = max(share, float64(used[name])/float64(total[name]))
		}
	}
	return share
}

// A Team has a weight, and wants GPUs.
type Team struct {
	Weight, Wants float64
}

// FairShares divides GPUs among teams by weight, giving none more than it wants.
func FairShares(gpus float64, teams []Team) []float64 {
	order, weights := make([]int, len(teams)), 0.0
	for i, team := range teams {
		order[i], weights = i, weights+team.Weight
	}
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Compare(teams[i].Wants/teams[i].Weight, teams[j].Wants/teams[j].Weight)
	})
	shares := make([]float64, len(teams))
	for _, i := range order {
		shares[i] = min(teams[i].Wants, gpus*teams[i].Weight/weights)
		gpus, weights = gpus-shares[i], weights-teams[i].Weight
	}
	return shares
}
