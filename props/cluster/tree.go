package cluster

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// Path returns a queue and then its ancestors, up to the top.
func (c Cluster) Path(queue string) (path []Queue) {
	for _, q := range slices.Backward(c.Queues) {
		if q.Name == queue {
			path, queue = append(path, q), q.Parent
		}
	}
	return path
}

// Children returns the queues just below one. The empty name gives those at the top.
func (c Cluster) Children(queue string) []Queue {
	return filter(c.Queues, func(q Queue) bool { return q.Parent == queue })
}

// Usage returns what runs in and below a queue. The empty name stands for the cluster.
func (c Cluster) Usage(queue string) props.Resources { return c.sum(queue, Pod.runs) }

// Demand is like [Cluster.Usage], but also counts the pods that are ready to run.
func (c Cluster) Demand(queue string) props.Resources {
	return c.sum(queue, func(p Pod) bool { return !p.Gated })
}

func (c Cluster) sum(queue string, counts func(Pod) bool) props.Resources {
	sum := props.Resources{}
	for _, job := range c.Jobs {
		if !c.within(job.Queue, queue) {
			continue
		}
		for _, pod := range job.Pods {
			if counts(pod) {
				add(sum, pod.Request, 1)
			}
		}
	}
	return sum
}

// within reports whether a queue is the ancestor, or lies below it.
func (c Cluster) within(queue, ancestor string) bool {
	for i := len(c.Queues) - 1; i >= 0 && queue != ancestor; i-- {
		if c.Queues[i].Name == queue {
			queue = c.Queues[i].Parent
		}
	}
	return queue == ancestor
}

// branch is the part of a queue's path that the other queue does not share.
func (c Cluster) branch(queue, other string) []Queue {
	return filter(c.Path(queue), func(q Queue) bool { return !c.within(other, q.Name) })
}

// guarantee is the queue's own or, where that is unset, the sum of its children's.
func (c Cluster) guarantee(q Queue, resource string) int64 {
	amount, set := q.Guarantee[resource]
	for _, child := range c.Queues {
		if !set && child.Parent == q.Name {
			amount += c.guarantee(child, resource)
		}
	}
	return amount
}

// ceiling is the most that a queue may be charged, under both of its limits.
func (c Cluster) ceiling(q Queue, resource string) int64 {
	most, set := q.Limit[resource]
	if !set {
		most = math.MaxInt64
	}
	if borrow, set := q.BorrowLimit[resource]; set {
		most = min(most, c.guarantee(q, resource)+borrow)
	}
	return most
}

// unlent is the part of a queue's guarantee that others may not use even while
// it is idle. A scheduler that reserves guarantees lends none of it.
func (c Cluster) unlent(q Queue, resource string, reserves bool) int64 {
	if lend, set := q.LendLimit[resource]; set || reserves {
		return max(c.guarantee(q, resource)-lend, 0)
	}
	return 0
}

// charge is what counts against a queue's ceiling: what runs below it, and what
// the queues below it hold back.
func (c Cluster) charge(queue, resource string, reserves bool) (amount int64) {
	for _, job := range c.Jobs {
		for _, pod := range job.Pods {
			if job.Queue == queue && pod.runs() {
				amount += pod.Request[resource]
			}
		}
	}
	for _, child := range c.Queues {
		if child.Parent == queue {
			amount += max(c.charge(child.Name, resource, reserves), c.unlent(child, resource, reserves))
		}
	}
	return amount
}

// overLimit names a queue that more usage in the given one would take over its ceiling.
func (c Cluster) overLimit(queue string, request props.Resources) error {
	if queue == "" {
		return nil
	}
	after := c.charged(queue, request)
	for _, q := range c.Path(queue) {
		for _, resource := range needed(request) {
			most := c.ceiling(q, resource)
			if charge := after.charge(q.Name, resource, false); charge > most && charge > c.charge(q.Name, resource, false) {
				held := ""
				if idle := charge - after.Usage(q.Name)[resource]; idle > 0 {
					held = fmt.Sprintf(", counting %d that the queues below it do not lend", idle)
				}
				return fmt.Errorf("%s may use %d %s, and this takes it to %d%s", q.Name, most, resource, charge, held)
			}
		}
	}
	return nil
}

// withinLimits reports whether, with more usage in a queue, it and all above it
// are within their ceilings in every resource.
func (c Cluster) withinLimits(queue string, request props.Resources, reserves bool) bool {
	if queue == "" {
		return true
	}
	after, path, total := c.charged(queue, request), c.Path(queue), c.Total()
	return every(c.resources(), func(resource string) bool {
		return after.charge("", resource, reserves) <= total[resource] &&
			every(path, func(q Queue) bool { return after.charge(q.Name, resource, reserves) <= c.ceiling(q, resource) })
	})
}

// charged is the cluster with more usage in a queue, on no node in particular.
func (c Cluster) charged(queue string, request props.Resources) Cluster {
	c.Jobs = append(slices.Clip(c.Jobs), Job{Queue: queue, Pods: []Pod{{Request: request, Node: "?"}}})
	return c
}

// reversed lists the nodes, the jobs and each queue's children the other way round.
func (c Cluster) reversed() Cluster {
	tree := Cluster{Queues: slices.Clone(c.Queues)}
	slices.Reverse(c.Nodes)
	slices.Reverse(c.Jobs)
	slices.Reverse(c.Queues)
	slices.SortStableFunc(c.Queues, func(a, b Queue) int { return len(tree.Path(a.Name)) - len(tree.Path(b.Name)) })
	return c
}
