package preempt

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/kernels/kube"
)

// An option is a node on which preemption makes room.
type option struct {
	node       *cluster.Node
	victims    []*cluster.Pod // the most important first
	violations int
	candidate  kube.Candidate
}

func importance(p *cluster.Pod) kube.Importance {
	return kube.Importance{Priority: p.Priority, Started: !p.Start.IsZero(), Start: p.Start.UnixMicro()}
}

// evict asks the kernel which of a node's pods must leave.
func (s *search) evict(node *cluster.Node, pods []*cluster.Pod) (option, kube.Status, error) {
	running := make([]kube.Pod, len(pods))
	for i, p := range pods {
		running[i] = kube.Pod{Importance: importance(p), Request: s.vector(p.Request), Budgets: s.budgets.Of(p)}
	}
	state, err := kube.NewNode(s.vector(node.Allocatable), node.Allocatable[corev1.ResourcePods], running)
	if err != nil {
		return option{}, 0, err
	}
	victims, outcome, err := s.kernel.AppendVictims(nil, state)
	if err != nil || outcome.Status != kube.OK {
		return option{}, outcome.Status, err
	}
	o := option{node: node, violations: outcome.Violations}
	var ranks []kube.Importance
	for _, i := range victims {
		o.victims, ranks = append(o.victims, pods[i]), append(ranks, running[i].Importance)
	}
	o.candidate, err = kube.NewCandidate(int64(o.violations), ranks)
	return o, kube.OK, err
}

// choose picks the best option, and says what sets it apart from the next best.
func (s *search) choose() *Answer {
	candidates := make([]kube.Candidate, len(s.options))
	for i, o := range s.options {
		candidates[i] = o.candidate
	}
	first := kube.PickNode(candidates)
	best := s.options[first]
	a := &Answer{Status: Preempts, Node: best.node.Name, Reason: "it is the only node on which preemption makes room", Tied: best.sparesAnEqual()}
	candidates[first] = kube.Candidate{}
	if second := kube.PickNode(candidates); second >= 0 {
		next := s.options[second]
		if edge := best.edgeOver(next); edge != "" {
			a.Reason = fmt.Sprintf("the next best node is %s, and here %s", next.node.Name, edge)
		} else {
			a.Reason, a.Tied = "no node costs less, but "+next.node.Name+" costs the same", true
		}
	}
	if best.violations > 0 {
		a.Reason += fmt.Sprintf("; disruption budgets protect %d of the victims, but no node does better", best.violations)
	}
	for _, pod := range best.victims {
		victim := Victim{Pod: pod}
		for _, i := range s.budgets.Of(pod) {
			budget := s.cluster.Budgets[i]
			victim.Budgets = append(victim.Budgets, fmt.Sprintf("%s (allows %d)", budget.Name, budget.Status.DisruptionsAllowed))
		}
		a.Victims = append(a.Victims, victim)
	}
	return a
}

// edgeOver puts into words the first of [kube.PickNode]'s keys by which o is better.
func (o option) edgeOver(next option) string {
	top, nextTop := o.victims[0], next.victims[0]
	switch {
	case o.violations != next.violations:
		return fmt.Sprintf("fewer victims are protected by a disruption budget (%d against %d)", o.violations, next.violations)
	case top.Priority != nextTop.Priority:
		return fmt.Sprintf("the highest priority of a victim is lower (%d against %d)", top.Priority, nextTop.Priority)
	case len(o.victims) < len(next.victims):
		return fmt.Sprintf("there are fewer victims (%d against %d)", len(o.victims), len(next.victims))
	case o.prioritySum() != next.prioritySum():
		return "the victims' priorities sum to less"
	case !top.Start.Equal(nextTop.Start):
		return "the most important victim started later"
	}
	return ""
}

func (o option) prioritySum() (sum int64) {
	for _, p := range o.victims {
		sum += int64(p.Priority) + 1<<31
	}
	return sum
}

// sparesAnEqual reports whether a pod stays that is as important as a victim.
func (o option) sparesAnEqual() bool {
	evicted := map[kube.Importance]bool{}
	for _, p := range o.victims {
		evicted[importance(p)] = true
	}
	return slices.ContainsFunc(o.node.Pods, func(p *cluster.Pod) bool {
		return evicted[importance(p)] && !slices.Contains(o.victims, p)
	})
}
