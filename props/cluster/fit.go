package cluster

import (
	"maps"
	"slices"
)

// This file decides whether a job can start: whether its next pod fits, or as
// many as its gang is missing.

// surelyStarts reports whether the job starts under every reading of the rules,
// whichever pods, nodes and devices are tried first.
func (c Cluster) surelyStarts(job string) bool {
	return c.starts(job, search{sure: true, everyWay: true})
}

// canStart reports whether there is a way for the job to start under every reading.
func (c Cluster) canStart(job string) bool { return c.starts(job, search{sure: true}) }

// mayStart reports whether there is a way for the job to start under some
// reading. Pods that the bindings name may go only to those nodes.
func (c Cluster) mayStart(job string, nominated []Binding) bool {
	return c.starts(job, search{nominated: nominated})
}

// A search tries the ways to place a job's pods, one after another.
type search struct {
	sure      bool // the job must start under every reading, and not just one
	everyWay  bool // no choice may lead to a dead end
	nominated []Binding

	cluster       Cluster
	job           *Job // in cluster
	emptyIsDomain bool
	budget        int // once it is spent, the answer is the one that faults nobody
}

func (c Cluster) starts(job string, s search) bool {
	c.Jobs = slices.Clone(c.Jobs)
	s.cluster, s.job, s.budget = c, &c.Jobs[index(c.Jobs, job)], 300
	s.job.Pods = slices.Clone(s.job.Pods)
	missing := s.job.missing()
	if count(s.job.Pods, Pod.ready) < missing {
		return false
	}
	if starts := s.place(missing); starts != s.sure || s.job.SpreadBy == "" {
		return starts
	}
	s.emptyIsDomain = true
	return s.place(missing)
}

func (s *search) place(missing int) bool {
	if missing == 0 {
		return true
	}
	if s.budget--; s.budget < 0 {
		return !s.sure
	}
	pods := s.job.Pods
	for i, pod := range pods {
		if !pod.ready() || (s.nominated == nil && slices.ContainsFunc(pods[:i], pod.interchangeable)) {
			continue
		}
		options, sure := s.options(pod)
		if s.everyWay && !sure {
			return false
		}
		for _, b := range options {
			pods[i] = pod.bound(b)
			placed := s.place(missing - 1)
			if pods[i] = pod; placed != s.everyWay {
				return placed
			}
		}
	}
	return s.everyWay
}

func (p Pod) interchangeable(other Pod) bool {
	return other.ready() && maps.Equal(p.Request, other.Request) &&
		slices.EqualFunc(p.Containers, other.Containers, func(a, b Container) bool { return a.Count == b.Count && maps.Equal(a.Share, b.Share) })
}

// options returns the bindings to try for a pod, and whether every scheduler finds one.
func (s *search) options(pod Pod) (options []Binding, sure bool) {
	c, queue := s.cluster, s.job.Queue
	if c.overLimit(queue, pod.Request) != nil || (s.sure && !c.withinLimits(queue, pod.Request, c.mayReserve())) {
		return nil, false
	}
	// To know that every way works, try also those that only some schedulers take.
	strict := s.sure && !s.everyWay
	for _, node := range c.Nodes {
		if free := c.Free(node.Name); fits(pod.Request, free, strict) && s.allows(pod, node) {
			assigned := node.assign(pod.Containers, c.holders(node.Name), nil, strict, func(devices [][]string) {
				options = append(options, Binding{pod.Name, node.Name, devices})
			})
			sure = sure || (assigned && fits(pod.Request, free, true))
		}
	}
	return options, sure
}

func (s *search) allows(pod Pod, node Node) bool {
	if s.job.SpreadBy != "" {
		if skew, inDomain := s.cluster.skew(*s.job, node, s.emptyIsDomain); !inDomain || skew >= s.job.MaxSkew {
			return false
		}
	}
	return s.job.selects(node) && !slices.ContainsFunc(s.nominated, func(b Binding) bool { return b.Pod == pod.Name && b.Node != node.Name })
}

// mayReserve reports whether a scheduler may keep idle guarantees from other
// queues. Where there are borrowing limits, those say what is lent.
func (c Cluster) mayReserve() bool {
	return every(c.Queues, func(q Queue) bool { return len(q.BorrowLimit)+len(q.LendLimit) == 0 })
}
