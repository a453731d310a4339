package faults

import (
	"maps"
	"slices"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
)

func preemptionFaults() []Fault {
	plan := laws(props.VictimsSufficient, props.VictimsNeeded, props.VictimsComplete)
	short := func(request, free, _ props.Resources) bool { return shortIn(request, free) > 0 }
	return []Fault{{
		Name: "no-guarantee-within", Origin: "YuniKorn core #639",
		Mistake: "counts a queue with no guarantee as within it, and so lets it preempt",
		Laws:    laws(cluster.ReclaimWithinGuarantee), Claims: laws(cluster.ReclaimWithinGuarantee, cluster.ReclaimKeepsGuarantee, props.VictimsSufficient),
		Faulty: reclaim(true),
		Mended: reclaim(false),
	}, {
		Name: "reprieve-lowest-first", Origin: "Volcano #5214",
		Mistake: "puts candidates back from the lowest priority upward",
		Laws:    laws(props.VictimsNoSwap), Claims: append(laws(props.VictimsNoSwap, props.VictimsMinimal, props.VictimsLowest), plan...),
		Faulty: reprieve(byPriority),
		Mended: reprieve(func(a, b props.Task) int { return byPriority(b, a) }),
	}, {
		Name: "evicts-in-vain", Origin: "YuniKorn, TryPreemption",
		Mistake: "stops collecting victims before the request fits in every resource",
		Laws:    laws(props.VictimsSufficient), Claims: plan,
		Faulty: collect(func(request, free, freed props.Resources) bool {
			for resource, amount := range request {
				if amount > 0 && freed[resource] >= amount {
					return false
				}
			}
			return short(request, free, freed)
		}),
		Mended: collect(short),
	}, {
		Name: "free-space-ignored", Origin: "YuniKorn, TryPreemption",
		Mistake: "wants the victims to cover the whole request, whatever is free",
		Laws:    laws(props.VictimsComplete), Claims: plan,
		Faulty: collect(func(request, _, freed props.Resources) bool { return shortIn(request, freed) > 0 }),
		Mended: collect(short),
	}}
}

// reprieve evicts every candidate, and puts back those that it can in the given order.
func reprieve(order func(a, b props.Task) int) props.Suite {
	return props.Victims[props.Preemption]{Eligible: outranks, Select: func(p props.Preemption) (victims []string, _ error) {
		candidates := slices.DeleteFunc(slices.Clone(p.Tasks), func(t props.Task) bool { return !outranks(p.Preemptor, t) })
		slices.SortStableFunc(candidates, order)
		_, free := evictUntilFit(p, candidates, len(candidates))
		if shortIn(p.Preemptor.Request, free) > 0 {
			return nil, nil
		}
		for _, task := range candidates {
			if rest := plus(free, task.Request, -1); shortIn(p.Preemptor.Request, rest) == 0 {
				free = rest
			} else {
				victims = append(victims, task.Name)
			}
		}
		return victims, nil
	}}
}

func plus(a, b props.Resources, times int64) props.Resources {
	sum := props.Resources{}
	maps.Copy(sum, a)
	for resource, amount := range b {
		sum[resource] += times * amount
	}
	return sum
}

// victimsOnSomeNode takes the pods that it may from the first node on which that ends the shortage.
func victimsOnSomeNode(c cluster.Cluster, short func(request, free, freed props.Resources) bool, may func(taken []string, job cluster.Job, pod cluster.Pod) bool) []string {
	request := c.Pending().Request()
	if slices.ContainsFunc(c.Nodes, func(n cluster.Node) bool { return shortIn(request, c.Free(n.Name)) == 0 }) {
		return nil
	}
	for _, node := range c.Nodes {
		var victims []string
		free, freed := c.Free(node.Name), props.Resources{}
		for job, pod := range c.Pods() {
			if pod.Node != node.Name || !may(victims, job, pod) {
				continue
			}
			victims, free, freed = append(victims, pod.Name), plus(free, pod.Request, 1), plus(freed, pod.Request, 1)
			if !short(request, free, freed) {
				return victims
			}
		}
	}
	return nil
}

func collect(short func(request, free, freed props.Resources) bool) props.Suite {
	return cluster.Preemption[cluster.Cluster]{Preempt: func(c cluster.Cluster) (cluster.Decision, error) {
		return cluster.Decision{Evict: victimsOnSomeNode(c, short, func([]string, cluster.Job, cluster.Pod) bool { return true })}, nil
	}}
}

// reclaim lets a queue that stays within its guarantee take from those that stay at or above theirs.
func reclaim(noneIsWithin bool) props.Suite {
	short := func(request, free, _ props.Resources) bool { return shortIn(request, free) > 0 }
	return cluster.Preemption[cluster.Cluster]{Shape: cluster.Shape{With: cluster.Guarantees}, Preempt: func(c cluster.Cluster) (d cluster.Decision, _ error) {
		own := c.Path(c.Pending().Queue)[0]
		if within := shortIn(c.Demand(own.Name), own.Guarantee) == 0; !within && (!noneIsWithin || len(own.Guarantee) > 0) {
			return d, nil
		}
		d.Evict = victimsOnSomeNode(c, short, func(taken []string, job cluster.Job, pod cluster.Pod) bool {
			left := c.Apply(cluster.Decision{Evict: append(slices.Clip(taken), pod.Name)}).Usage(job.Queue)
			return job.Queue != own.Name && shortIn(c.Path(job.Queue)[0].Guarantee, left) == 0
		})
		return d, nil
	}}
}
