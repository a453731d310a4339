package kuberef

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/kernels"
)

// PickNodeIn is the input of kube.pick_node.
type PickNodeIn struct {
	Candidates []Candidate `json:"candidates"`
}

// A Candidate is a node's victims, at least one, in order of falling priority.
type Candidate struct {
	Violations int64    `json:"violations"`
	Victims    []Victim `json:"victims"`
}

// A Victim is a pod that would be evicted. Without a start, it has not started.
type Victim struct {
	Priority int64  `json:"priority"`
	Start    *int64 `json:"start,omitzero"`
}

// PickNodeOut is the answer of kube.pick_node: an index, or -1 if there is none.
type PickNodeOut struct {
	Node int `json:"node"`
}

// PickNode returns the candidate that costs least, the first on a tie.
func PickNode(in PickNodeIn) (PickNodeOut, error) {
	if err := checkLimit(len(in.Candidates), kernels.MaxNodes, "MaxNodes"); err != nil {
		return PickNodeOut{}, err
	}
	out := PickNodeOut{Node: -1}
	var least cost
	for i, candidate := range in.Candidates {
		if err := candidate.check(); err != nil {
			return PickNodeOut{}, fmt.Errorf("candidate %d: %w", i, err)
		}
		if c := candidate.cost(); i == 0 || c.compare(least) < 0 {
			out.Node, least = i, c
		}
	}
	return out, nil
}

// cost is a candidate's five keys.
type cost struct {
	violations, topPriority, prioritySum int64
	victims                              int
	earliestTopStart                     *int64
}

func (c Candidate) cost() cost {
	k := cost{violations: c.Violations, topPriority: c.Victims[0].Priority, victims: len(c.Victims)}
	for _, victim := range c.Victims {
		k.prioritySum += victim.Priority + 1<<31
		if victim.Priority == k.topPriority && compareStarts(victim.Start, k.earliestTopStart) < 0 {
			k.earliestTopStart = victim.Start
		}
	}
	return k
}

func (a cost) compare(b cost) int {
	return cmp.Or(
		cmp.Compare(a.violations, b.violations),
		cmp.Compare(a.topPriority, b.topPriority),
		cmp.Compare(a.prioritySum, b.prioritySum),
		cmp.Compare(a.victims, b.victims),
		compareStarts(b.earliestTopStart, a.earliestTopStart),
	)
}

func (c Candidate) check() error {
	if err := checkLimit(len(c.Victims), kernels.MaxItems, "MaxItems"); err != nil {
		return err
	}
	if c.Violations < 0 {
		return outOfRange("%d violations", c.Violations)
	}
	if len(c.Victims) == 0 {
		return outOfRange("%d victims", 0)
	}
	for i, victim := range c.Victims {
		if err := checkPriority(victim.Priority); err != nil {
			return err
		}
		if i > 0 && victim.Priority > c.Victims[i-1].Priority {
			return outOfRange("victim %d has a higher priority than the one before it", i)
		}
	}
	return nil
}
