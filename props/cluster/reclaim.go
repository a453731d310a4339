package cluster

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// This file holds the laws on victims that are taken from other queues.

// fromBorrowers checks so many levels of each victim's branch. Since a queue may
// drop below its guarantee with its last victim, some victim must do as that one.
func (e eviction) fromBorrowers(levels int) error {
	c, resources := e.before, e.before.resources()
	return e.eachVictim(func(job Job, victim Pod) error {
		branch := c.branch(job.Queue, e.job.Queue)
		return each(branch[:min(levels, len(branch))], func(q Queue) error {
			if len(needed(q.Guarantee)) == 0 || len(needed(victim.Request)) == 0 {
				return nil
			}
			for _, last := range e.Evict {
				owner, _ := c.pod(last)
				if !c.within(owner.Queue, q.Name) {
					continue
				}
				// A gang may go as one.
				then := c.less(filter(e.Evict, func(name string) bool { return name != last && (owner.MinPods < 2 || index(owner.Pods, name) < 0) }))
				if slices.ContainsFunc(resources, func(r string) bool { return then.charge(q.Name, r, false) > q.Guarantee[r] }) {
					return nil
				}
			}
			return fmt.Errorf("%s is evicted when %s is within its guarantee", victim.Name, q.Name)
		})
	})
}

func (e eviction) keepsGuarantees() error {
	after := e.after.drained()
	return e.eachVictim(func(job Job, victim Pod) error {
		return each(after.branch(job.Queue, e.job.Queue), func(q Queue) error {
			for _, resource := range needed(victim.Request) {
				if left := after.charge(q.Name, resource, false); left < q.Guarantee[resource] {
					return fmt.Errorf("%s is guaranteed %d %s, and without %s it is left with %d", q.Name, q.Guarantee[resource], resource, victim.Name, left)
				}
			}
			return nil
		})
	})
}

// withinGuarantee judges by the job's queue or, if that has no guarantee in what
// the job requests, by the nearest ancestor that has one and that the victim is not under.
func (e eviction) withinGuarantee() error {
	after, request := e.after.drained(), e.job.leastRequest()
	return e.eachVictim(func(job Job, victim Pod) error {
		if job.Queue == e.job.Queue || len(needed(request)) == 0 {
			return props.ErrNotExercised
		}
		for _, q := range after.branch(e.job.Queue, job.Queue) {
			set := filter(needed(e.job.Request()), func(resource string) bool { _, set := q.Guarantee[resource]; return set })
			for _, resource := range set {
				if used := after.Usage(q.Name)[resource] + request[resource]; request[resource] > 0 && used > q.Guarantee[resource] {
					return fmt.Errorf("%s is guaranteed %d %s, and evicts %s to reach %d", q.Name, q.Guarantee[resource], resource, victim.Name, used)
				}
			}
			if len(set) > 0 {
				return nil
			}
		}
		return fmt.Errorf("%s is guaranteed nothing that %s requests, yet it evicts %s", e.job.Queue, e.job.Name, victim.Name)
	})
}
