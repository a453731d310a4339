package unseen

import (
	"cmp"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
)

// A cohort is a set of queues that share one pool of CPUs, for workloads of one pod.
type cohort struct {
	Node        string
	Capacity    int64
	Nominal     map[string]int64
	BorrowLimit map[string]int64 // absent is no limit
	Workloads   []*workload
}

type workload struct {
	Name, Queue string
	CPU, Queued int64
	Priority    int32
	Admitted    bool
}

func cohortShape(with cluster.Feature) cluster.Shape {
	return cluster.Shape{With: with, Resources: []string{"cpu"}, MaxNodes: 1, MaxPods: 1}
}

// oneCohort puts the queues that have no children under one parent, which has the whole node.
func oneCohort(c *cluster.Cluster) {
	queues := []cluster.Queue{{Name: "cohort", Weight: 1}}
	var sum int64
	for _, q := range c.Queues {
		if len(c.Children(q.Name)) == 0 {
			q.Parent, q.LendLimit, q.Guarantee = "cohort", nil, props.Resources{"cpu": q.Guarantee["cpu"]}
			queues, sum = append(queues, q), sum+q.Guarantee["cpu"]
		}
	}
	queues[0].Guarantee = props.Resources{"cpu": max(sum, c.Total()["cpu"])}
	c.Queues, c.Nodes[0].Capacity = queues, maps.Clone(queues[0].Guarantee)
}

func cohortOf(c cluster.Cluster) *cohort {
	k := &cohort{Node: c.Nodes[0].Name, Capacity: c.Total()["cpu"], Nominal: map[string]int64{}, BorrowLimit: map[string]int64{}}
	for _, q := range c.Queues {
		k.Nominal[q.Name] = q.Guarantee["cpu"]
		if limit, ok := q.BorrowLimit["cpu"]; ok {
			k.BorrowLimit[q.Name] = limit
		}
	}
	for _, j := range c.Jobs {
		k.add(j)
	}
	return k
}

func (k *cohort) add(j cluster.Job) {
	for _, p := range j.Pods {
		k.Workloads = append(k.Workloads, &workload{p.Name, j.Queue, p.Request["cpu"], j.Created, j.Priority, p.Node != ""})
	}
}

func (k *cohort) remove(p cluster.Pod) {
	k.Workloads = slices.DeleteFunc(k.Workloads, func(w *workload) bool { return w.Name == p.Name })
}

func (k *cohort) where(keep func(*workload) bool) []*workload {
	return slices.DeleteFunc(slices.Clone(k.Workloads), func(w *workload) bool { return !keep(w) })
}

func (k *cohort) pending() []*workload {
	pending := k.where(func(w *workload) bool { return !w.Admitted })
	slices.SortStableFunc(pending, func(a, b *workload) int { return cmp.Compare(a.Queued, b.Queued) })
	return pending
}

// borrowed is what a queue uses beyond its nominal quota, and may be negative.
func (k *cohort) borrowed(queue string) int64 {
	borrowed := -k.Nominal[queue]
	for _, w := range k.Workloads {
		if w.Admitted && w.Queue == queue {
			borrowed += w.CPU
		}
	}
	return borrowed
}

func (k *cohort) fits(w *workload, mayBorrow bool) bool {
	free := k.Capacity
	for _, other := range k.Workloads {
		if other.Admitted {
			free -= other.CPU
		}
	}
	limit, limited := k.BorrowLimit[w.Queue]
	if !mayBorrow {
		limit, limited = 0, true
	}
	return w.CPU == 0 || w.CPU <= free && (!limited || k.borrowed(w.Queue)+w.CPU <= limit)
}

// preempt takes the workloads that may accepts, those of other queues first,
// until fits holds, and then puts back all that it can. If fits never holds, it takes none.
func (k *cohort) preempt(w *workload, may func(victim *workload) bool, fits func() bool) (victims []*workload) {
	own := func(v *workload) int {
		if v.Queue == w.Queue {
			return 1
		}
		return 0
	}
	candidates := k.where(func(v *workload) bool { return v.Admitted })
	slices.SortStableFunc(candidates, func(a, b *workload) int { return cmp.Or(own(a)-own(b), cmp.Compare(a.Priority, b.Priority)) })
	for _, v := range candidates {
		lost := v.Queue != w.Queue && k.borrowed(v.Queue) > 0 || v.Queue == w.Queue && v.Priority < w.Priority
		if !fits() && lost && may(v) {
			v.Admitted, victims = false, append(victims, v)
		}
	}
	enough := fits()
	for _, v := range slices.Backward(victims) {
		v.Admitted = true
		v.Admitted = !enough || fits()
	}
	return slices.DeleteFunc(victims, func(v *workload) bool { return v.Admitted })
}

func evict(victims []*workload) (d cluster.Decision) {
	for _, v := range victims {
		d.Evict = append(d.Evict, v.Name)
	}
	return d
}

func (k *cohort) admit(w *workload) []cluster.Binding {
	w.Admitted = true
	return []cluster.Binding{{Pod: w.Name, Node: k.Node}}
}

func cohortCycle(schedule func(*cohort) cluster.Decision) props.Suite {
	return cluster.Cycle[*cohort]{
		Shape: cohortShape(cluster.Guarantees), Build: cohortOf, Arrive: (*cohort).add, Leave: (*cohort).remove,
		Schedule: func(k *cohort) (cluster.Decision, error) { return schedule(k), nil },
	}
}

func cohortPreemption(preempt func(*cohort, *workload) []*workload) props.Suite {
	return cluster.Preemption[*cohort]{
		Shape: cohortShape(cluster.Borrowing), Adjust: oneCohort, Build: cohortOf,
		Eligible: func(p, v cluster.Job) bool { return v.Queue != p.Queue || v.Priority < p.Priority },
		Preempt:  func(k *cohort) (cluster.Decision, error) { return evict(preempt(k, k.pending()[0])), nil },
	}
}

// priorityBeatsShare preempts from a queue that would still borrow at least as much as the preemptor's.
func priorityBeatsShare(faulty bool) props.Suite {
	return cohortCycle(func(k *cohort) cluster.Decision {
		for _, w := range k.pending() {
			fits := func() bool { return k.fits(w, true) }
			d := evict(k.preempt(w, func(v *workload) bool {
				fair := k.borrowed(w.Queue)+w.CPU <= max(k.borrowed(v.Queue)-v.CPU, 0)
				return v.Queue != w.Queue && (fair || faulty && v.Priority < w.Priority)
			}, fits))
			if fits() {
				d.Bind = k.admit(w)
				return d
			}
		}
		return cluster.Decision{}
	})
}

// victimRequeuedFirst goes by the time of queueing, and admits a preemptor in a later cycle.
func victimRequeuedFirst(faulty bool) props.Suite {
	return cohortCycle(func(k *cohort) cluster.Decision {
		pending := k.pending()
		for _, w := range pending {
			fits := func() bool { return k.fits(w, true) }
			if fits() {
				return cluster.Decision{Bind: k.admit(w)}
			}
			victims := k.preempt(w, func(v *workload) bool { return v.Queue != w.Queue && v.Priority < w.Priority }, fits)
			for _, v := range victims {
				if !faulty {
					v.Queued = pending[len(pending)-1].Queued + 1
				}
			}
			if len(victims) > 0 {
				return evict(victims)
			}
		}
		return cluster.Decision{}
	})
}

// borrowingTurnedOff may borrow only while all victims of other queues have a lower priority.
func borrowingTurnedOff(faulty bool) props.Suite {
	return cohortPreemption(func(k *cohort, w *workload) []*workload {
		mayBorrow, underNominal := true, k.borrowed(w.Queue) < 0
		return k.preempt(w, func(v *workload) bool {
			if v.Queue != w.Queue && v.Priority >= w.Priority {
				if !underNominal && !faulty {
					return false
				}
				mayBorrow = false
			}
			return true
		}, func() bool { return k.fits(w, mayBorrow) })
	})
}

func unsetLimitIsZero(faulty bool) props.Suite {
	return cohortPreemption(func(k *cohort, w *workload) []*workload {
		if k.fits(w, true) {
			return nil
		}
		_, limited := k.BorrowLimit[w.Queue]
		return k.preempt(w, func(v *workload) bool { return v.Priority < w.Priority },
			func() bool { return k.fits(w, limited || !faulty) })
	})
}
