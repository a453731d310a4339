package faults

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/props"
)

func victimFaults() []Fault {
	return []Fault{{
		Name: "victim-twice", Origin: "Volcano #1023",
		Mistake: "hands a task that the namespace rule accepted on to the job rule, which adds it again",
		Laws:    laws(props.VictimsDistinct),
		Faulty:  fairVictims(true),
		Mended:  fairVictims(false),
	}, {
		Name: "not-less-is-enough", Origin: "Volcano #572",
		Mistake: "rejects a set of victims only if it falls short in every dimension",
		Laws:    laws(props.VictimsSufficient), Claims: laws(props.VictimsSufficient, props.VictimsNeeded, props.VictimsComplete),
		Faulty: priorityVictims(func(request, free props.Resources) bool { return shortIn(request, free) == len(request) }),
		Mended: priorityVictims(func(request, free props.Resources) bool { return shortIn(request, free) > 0 }),
	}, {
		Name: "evict-then-check", Origin: "Volcano #5067",
		Mistake: "evicts a task before it asks whether the request fits",
		Laws:    laws(props.VictimsMinimal), Claims: laws(props.VictimsSufficient, props.VictimsMinimal, props.VictimsComplete),
		Faulty: largestVictims(1),
		Mended: largestVictims(0),
	}, {
		Name: "zero-weight-ping-pong", Origin: "Kueue #6774",
		Mistake: "gives every borrowing queue of weight 0 the same share, and preempts on a tie",
		Laws:    laws(props.RoundsSettle),
		Faulty:  fairPreemption(func(_, _ int64) int { return 0 }),
		Mended:  fairPreemption(cmp.Compare),
	}}
}

// shareOf is the dominant share of the tasks that member picks.
func shareOf(tasks []props.Task, capacity props.Resources, member func(props.Task) bool) (share float64) {
	for name, total := range capacity {
		var used int64
		for _, task := range tasks {
			if member(task) {
				used += task.Request[name]
			}
		}
		share = max(share, float64(used)/float64(max(total, 1)))
	}
	return share
}

// fairVictims lists the tasks whose namespace, or else job, would still have a
// share no lower than the preemptor's. A queue stands for a namespace.
func fairVictims(fallThrough bool) props.Suite {
	return props.Victims[props.Preemption]{Select: func(p props.Preemption) (victims []string, _ error) {
		with := append(slices.Clone(p.Tasks), p.Preemptor)
		namespaceShare := shareOf(with, p.Capacity, func(t props.Task) bool { return t.Queue == p.Preemptor.Queue })
		jobShare := shareOf(with, p.Capacity, func(t props.Task) bool { return t.Job == p.Preemptor.Job })
		for i, task := range p.Tasks {
			rest := p.Tasks[i+1:]
			if task.Queue != p.Preemptor.Queue {
				theirs := shareOf(rest, p.Capacity, func(t props.Task) bool { return t.Queue == task.Queue })
				if namespaceShare < theirs {
					victims = append(victims, task.Name)
				}
				if namespaceShare > theirs || (namespaceShare < theirs && !fallThrough) {
					continue
				}
			}
			if jobShare <= shareOf(rest, p.Capacity, func(t props.Task) bool { return t.Job == task.Job }) {
				victims = append(victims, task.Name)
			}
		}
		return victims, nil
	}}
}

// shortIn counts the resources of which the request needs more than is free.
func shortIn(request, free props.Resources) (n int) {
	for name, amount := range request {
		if amount > 0 && amount > free[name] {
			n++
		}
	}
	return n
}

// evictUntilFit evicts the candidates in turn, at least the given number, until the request fits.
func evictUntilFit(p props.Preemption, candidates []props.Task, least int) (victims []string, free props.Resources) {
	free = p.Free()
	for _, task := range candidates {
		if len(victims) >= least && shortIn(p.Preemptor.Request, free) == 0 {
			break
		}
		victims = append(victims, task.Name)
		for name, amount := range task.Request {
			free[name] += amount
		}
	}
	return victims, free
}

func outranks(preemptor, task props.Task) bool { return task.Priority < preemptor.Priority }

func priorityVictims(fallsShort func(request, free props.Resources) bool) props.Suite {
	return props.Victims[props.Preemption]{Eligible: outranks, Select: func(p props.Preemption) ([]string, error) {
		candidates := slices.DeleteFunc(slices.Clone(p.Tasks), func(t props.Task) bool { return !outranks(p.Preemptor, t) })
		slices.SortStableFunc(candidates, byPriority)
		if victims, free := evictUntilFit(p, candidates, 0); !fallsShort(p.Preemptor.Request, free) {
			return victims, nil
		}
		return nil, nil
	}}
}

// largestVictims evicts the largest tasks first, which for one resource is minimal.
func largestVictims(evictedBeforeChecking int) props.Suite {
	return props.Victims[props.Preemption]{
		Shape: props.Shape{Resources: []string{"cpu"}},
		Select: func(p props.Preemption) ([]string, error) {
			candidates := slices.SortedStableFunc(slices.Values(p.Tasks), func(a, b props.Task) int {
				return cmp.Compare(b.Request["cpu"], a.Request["cpu"])
			})
			if victims, free := evictUntilFit(p, candidates, evictedBeforeChecking); shortIn(p.Preemptor.Request, free) == 0 {
				return victims, nil
			}
			return nil, nil
		},
	}
}

// fairPreemption moves a unit to a queue whose share would then be at most that
// of the queue that loses it. A share is what is borrowed, over the weight.
func fairPreemption(compareWeightless func(borrowedA, borrowedB int64) int) props.Suite {
	compare := func(a, b props.Queue) int {
		x, y := max(a.Used-a.Guarantee, 0), max(b.Used-b.Guarantee, 0)
		switch {
		case x == 0 || y == 0:
			return cmp.Compare(x, y)
		case a.Weight == 0 && b.Weight == 0:
			return compareWeightless(x, y)
		}
		return cmp.Compare(x*b.Weight, y*a.Weight)
	}
	return props.Rounds[props.Pool]{Round: func(p props.Pool) props.Pool {
		for i, asker := range p.Queues {
			for j, target := range p.Queues {
				gainer, loser := asker, target
				gainer.Used++
				loser.Used--
				if i != j && asker.Used < ceiling(asker) && target.Used > target.Guarantee && compare(gainer, loser) <= 0 {
					p.Queues[i], p.Queues[j] = gainer, loser
					return p
				}
			}
		}
		return p
	}}
}
