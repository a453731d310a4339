package cluster

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/props"
)

// largest keeps every sum far from overflow.
const largest = 1 << 56

// validate checks a cluster that Adjust has edited.
func (c Cluster) validate() error {
	var pods []Pod
	err := cmp.Or(distinct(c.Nodes), distinct(c.Queues), distinct(c.Jobs))
	for _, n := range c.Nodes {
		err = cmp.Or(err, distinct(n.Devices), inRange(n.Name, n.Capacity))
	}
	for i, q := range c.Queues {
		if q.Parent != "" && index(c.Queues[:i], q.Parent) < 0 {
			return fmt.Errorf("the parent of %s, %q, is not listed before it", q.Name, q.Parent)
		}
		err = cmp.Or(err, inRange(q.Name, q.Guarantee, q.Limit, q.BorrowLimit, q.LendLimit))
	}
	for job, pod := range c.Pods() {
		switch {
		case (job.Queue != "" && index(c.Queues, job.Queue) < 0) || len(c.Children(job.Queue)) > 0:
			return fmt.Errorf("%s is in %q, which is not a queue without children", job.Name, job.Queue)
		case pod.runs() && index(c.Nodes, pod.Node) < 0:
			return fmt.Errorf("%s runs on %q, which is no node", pod.Name, pod.Node)
		case pod.Gated && pod.runs(), pod.Terminating && !pod.runs():
			return fmt.Errorf("%s is gated though it runs, or terminating though it waits", pod.Name)
		}
		pods, err = append(pods, pod), cmp.Or(err, inRange(pod.Name, pod.Request))
	}
	return cmp.Or(err, distinct(pods))
}

func distinct[T named](items []T) error {
	for i, item := range items {
		if item.name() == "" || index(items, item.name()) != i {
			return fmt.Errorf("the name %q of a %T is empty or used twice", item.name(), item)
		}
	}
	return nil
}

func inRange(owner string, all ...props.Resources) error {
	for _, amounts := range all {
		for resource, amount := range amounts {
			if amount < 0 || amount > largest {
				return fmt.Errorf("%s has %d %s; want 0 to 2^56", owner, amount, resource)
			}
		}
	}
	return nil
}
