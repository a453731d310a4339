package kuberef

import (
	"fmt"
	"iter"
)

// A Plan is the node that preemption chooses in a cluster, or -1, and what
// [Victims] answers there.
type Plan struct {
	Node       int
	Victims    []int
	Violations int
}

// Preempt runs [Victims] on every node and [PickNode] on those that have victims.
func Preempt(nodes iter.Seq[VictimsIn]) (Plan, error) {
	var plans []Plan
	var choice PickNodeIn
	i := -1
	for node := range nodes {
		i++
		out, err := Victims(node)
		if err != nil {
			return Plan{}, fmt.Errorf("node %d: %w", i, err)
		}
		if len(out.Victims) == 0 {
			continue
		}
		candidate := Candidate{Violations: int64(out.Violations)}
		for _, pod := range out.Victims {
			candidate.Victims = append(candidate.Victims, Victim{node.Pods[pod].Priority, node.Pods[pod].Start})
		}
		plans = append(plans, Plan{i, out.Victims, out.Violations})
		choice.Candidates = append(choice.Candidates, candidate)
	}
	best, err := PickNode(choice)
	if err != nil || best.Node < 0 {
		return Plan{Node: -1}, err
	}
	return plans[best.Node], nil
}
