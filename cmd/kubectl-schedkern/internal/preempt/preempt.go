// Package preempt says what kube-scheduler would do with a waiting pod.
package preempt

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/gpu"
	"github.com/schedkern/schedkern/kernels/kube"
)

// A Status is the short answer.
type Status string

// The statuses.
const (
	Fits          Status = "fits"
	Preempts      Status = "preempts"
	Unschedulable Status = "unschedulable"
)

// An Answer is what would become of a pod.
type Answer struct {
	Status  Status
	Reason  string
	Node    string   // where it preempts
	Victims []Victim // the most important first

	// Tied is set if kube-scheduler could as well choose another node or victim.
	Tied bool

	Verdicts map[string][]string // the nodes, by what they could do for the pod
	Caveats  []string            // what could make kube-scheduler do otherwise
}

// A Victim is a pod that must leave.
type Victim struct {
	*cluster.Pod
	Budgets []string // the disruption budgets that its eviction counts against
}

// The verdicts that are not refusals.
const (
	hasRoom   = "has room"
	canBeUsed = "has room after preemption"
)

// A search holds one pod against one node after another.
type search struct {
	cluster *cluster.Cluster
	pod     *cluster.Pod
	columns []corev1.ResourceName // what the pod asks for: no other resource can keep it out
	budgets *cluster.BudgetIndex
	kernel  *kube.Preemptor

	verdicts map[string][]string
	options  []option
}

// Decide answers for a pod, which may be one of the cluster's. If that is bound
// already, the answer is for its replacement.
func Decide(c *cluster.Cluster, pod *cluster.Pod) (*Answer, error) {
	if len(c.Nodes) == 0 {
		return nil, cluster.ErrNoNodes
	}
	s := &search{cluster: c, pod: pod, columns: slices.DeleteFunc(pod.Request.Names(), gpu.IsPortion), budgets: c.IndexBudgets(), verdicts: map[string][]string{}}
	var err error
	if s.kernel, err = kube.NewPreemptor(pod.Priority, s.vector(pod.Request), s.budgets.Allowances()); err != nil {
		return nil, fmt.Errorf("pod %s: %w", pod.ID(), err)
	}
	filter := pod.Placement.Filter()
	for _, node := range c.Nodes {
		verdict := filter(node.Node)
		if s.pinned() && node.Name != pod.NodeName {
			verdict = "not the pod's nodeName"
		}
		if verdict == "" {
			if verdict, err = s.try(node); err != nil {
				return nil, fmt.Errorf("node %s: %w", node.Name, err)
			}
		}
		s.verdicts[verdict] = append(s.verdicts[verdict], node.Name)
	}
	answer := s.answer()
	answer.Verdicts, answer.Caveats = s.verdicts, s.caveats(answer)
	return answer, nil
}

// pinned reports whether the pod is a manifest that names its own node.
func (s *search) pinned() bool { return s.pod.NodeName != "" && !s.pod.Created }

func (s *search) vector(amounts cluster.Resources) []int64 {
	v := make([]int64, len(s.columns))
	for i, name := range s.columns {
		v[i] = amounts[name]
	}
	return v
}

// try gives the verdict on a node that the pod's placement allows.
func (s *search) try(node *cluster.Node) (verdict string, err error) {
	others := slices.DeleteFunc(slices.Clone(node.Pods), func(p *cluster.Pod) bool { return p.ID() == s.pod.ID() })
	if lack := s.lack(node, nil); lack != "" {
		return "too little " + lack + ", even when empty", nil
	}
	lack := s.lack(node, others)
	switch {
	case lack == "":
		return hasRoom, nil
	case s.pod.PreemptionPolicy == corev1.PreemptNever || s.pinned():
		return "too little free " + lack, nil
	}
	o, status, err := s.evict(node, others)
	switch {
	case err != nil:
		return "", err
	case status == kube.NoLowerPriority:
		return "too little free " + lack + ", and no pod of lower priority", nil
	case status == kube.DoesNotFit:
		staying := slices.DeleteFunc(others, func(p *cluster.Pod) bool { return p.Priority < s.pod.Priority })
		return "too little free " + s.lack(node, staying) + ", even without the pods of lower priority", nil
	}
	s.options = append(s.options, o)
	return canBeUsed, nil
}

// lack names what the pod would be short of on a node beside some pods, if anything.
func (s *search) lack(node *cluster.Node, beside []*cluster.Pod) string {
	var short []string
	for _, name := range s.columns {
		free := node.Allocatable[name]
		for _, p := range beside {
			free -= p.Request[name]
		}
		if free < s.pod.Request[name] {
			short = append(short, string(name))
		}
	}
	if int64(len(beside)) >= node.Allocatable[corev1.ResourcePods] {
		short = append(short, "room for pods")
	}
	return cluster.Some(short)
}

func (s *search) answer() *Answer {
	switch roomy := s.verdicts[hasRoom]; {
	case len(roomy) > 0:
		return &Answer{Status: Fits, Reason: fmt.Sprintf("there is room on %s (%s)", cluster.Count(len(roomy), "node"), cluster.Some(roomy))}
	case len(s.options) > 0:
		return s.choose()
	case s.pod.PreemptionPolicy == corev1.PreemptNever:
		return &Answer{Status: Unschedulable, Reason: "no node has room, and its preemptionPolicy is Never"}
	}
	return &Answer{Status: Unschedulable, Reason: "no node has room, and preemption would make room on none"}
}
