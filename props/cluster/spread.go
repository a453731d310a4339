package cluster

import (
	"fmt"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// skew is how many more of a job's pods the node's domain has than the emptiest
// one. To Kubernetes the empty value of a label is a domain like any other; to
// some provisioners it is none.
func (c Cluster) skew(job Job, node Node, emptyIsDomain bool) (skew int, inDomain bool) {
	domain := func(n Node) (string, bool) {
		value, has := n.Labels[job.SpreadBy]
		return value, has && job.selects(n) && (value != "" || emptyIsDomain)
	}
	own, inDomain := domain(node)
	if !inDomain {
		return 0, false
	}
	pods := map[string]int{}
	for _, n := range c.Nodes {
		if value, ok := domain(n); ok {
			pods[value] += count(job.Pods, func(p Pod) bool { return p.stays() && p.Node == n.Name })
		}
	}
	return pods[own] - slices.Min(slices.Collect(maps.Values(pods))), true
}

func (t turn) withinSkew() error {
	return each(t.after.Jobs, func(job Job) error {
		if job.SpreadBy == "" {
			return props.ErrNotExercised
		}
		check := func(emptyIsDomain bool) error {
			return each(t.started(job), func(pod Pod) error {
				node := t.after.node(pod.Node)
				switch skew, inDomain := t.after.skew(job, node, emptyIsDomain); {
				case !inDomain:
					return fmt.Errorf("%s goes to %s, which is in no %s that it may use", pod.Name, node.Name, job.SpreadBy)
				case skew > job.MaxSkew:
					return fmt.Errorf("with %s, %s %q has %d more pods of %s than another; the most is %d",
						pod.Name, job.SpreadBy, node.Labels[job.SpreadBy], skew, job.Name, job.MaxSkew)
				}
				return nil
			})
		}
		err := check(true)
		if broken(err) && check(false) == nil {
			return nil
		}
		return err
	})
}
