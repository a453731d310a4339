package faults

import (
	"cmp"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
)

func clusterFaults() []Fault {
	return []Fault{{
		Name: "leaf-only-enqueue", Origin: "Volcano #4118",
		Mistake: "checks the job's own queue, and not its ancestors",
		Laws:    laws(cluster.QueueWithinLimits),
		Faulty:  enqueue(func(path []cluster.Queue) []cluster.Queue { return path[:1] }),
		Mended:  enqueue(slices.Clone),
	}, {
		Name: "cousins-cycle", Origin: "Volcano, the capacity plugin's queue order",
		Mistake: "orders siblings by share, but cousins whose parents tie by a later key",
		Laws:    laws(props.ComparatorTransitive),
		Faulty:  treeOrder(false),
		Mended:  treeOrder(true),
	}, {
		Name: "gated-in-quorum", Origin: "scheduler-plugins commit 3482c42f",
		Mistake: "counts members that are still gated toward a gang's minimum",
		Laws:    laws(cluster.GangMinimum), Claims: laws(cluster.GangIgnoresGated),
		Faulty: quorum(func(job cluster.Job) []cluster.Pod { return job.Pods }),
		Mended: quorum(cluster.Job.Ready),
	}, {
		Name: "empty-zone-domain", Origin: "karpenter-provider-azure #1384",
		Mistake: "counts the empty zone name as a domain with no pods, though it cannot be chosen",
		Laws:    laws(cluster.PlacementProgress),
		Faulty:  zoneSpread(true),
		Mended:  zoneSpread(false),
	}}
}

func enqueue(checked func(path []cluster.Queue) []cluster.Queue) props.Suite {
	return cluster.Admission[cluster.Cluster]{Admit: func(c cluster.Cluster) (bool, error) {
		job := c.Pending()
		for _, q := range checked(c.Path(job.Queue)) {
			used := c.Usage(q.Name)
			for resource, amount := range job.Request() {
				if limit, set := q.Limit[resource]; set && used[resource]+amount > limit {
					return false, nil
				}
			}
		}
		return true, nil
	}}
}

// treeOrder compares two leaves by the shares of their ancestors just below the
// common one. The last key is the name: of those ancestors, or else of the leaves.
func treeOrder(byAncestorName bool) props.Suite {
	return props.Given(cluster.Shape{}.Tree, func(c cluster.Cluster) props.Suite {
		var leaves []string
		paths, shares := map[string][]cluster.Queue{}, map[string]float64{}
		for _, q := range c.Queues {
			if len(c.Children(q.Name)) == 0 {
				leaves, paths[q.Name] = append(leaves, q.Name), c.Path(q.Name)
				slices.Reverse(paths[q.Name])
			}
			for resource, used := range c.Usage(q.Name) {
				shares[q.Name] = max(shares[q.Name], quotientOrOne(used, q.Guarantee[resource]))
			}
		}
		return props.Comparator[string]{
			Gen: func(s *draw.Source) string { return draw.OneOf(s, leaves...) },
			Compare: func(a, b string) int {
				return slices.CompareFunc(paths[a], paths[b], func(x, y cluster.Queue) int {
					if byAncestorName || x.Name == y.Name {
						return cmp.Or(cmp.Compare(shares[x.Name], shares[y.Name]), cmp.Compare(x.Name, y.Name))
					}
					return cmp.Or(cmp.Compare(shares[x.Name], shares[y.Name]), cmp.Compare(a, b))
				})
			},
		}
	})
}

func quorum(members func(cluster.Job) []cluster.Pod) props.Suite {
	return cluster.Admission[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Gangs | cluster.Gates, Without: cluster.Queues},
		Admit: func(c cluster.Cluster) (bool, error) { return len(members(c.Pending())) >= c.Pending().MinPods, nil },
	}
}

// zoneSpread places the first pod that it can.
func zoneSpread(countsEmpty bool) props.Suite {
	return cluster.Placement[cluster.Cluster]{Shape: cluster.Shape{With: cluster.Spread}, Place: func(c cluster.Cluster) ([]cluster.Binding, error) {
		job, pods := c.Pending(), map[string]int{}
		for _, node := range c.Nodes {
			if zone, has := node.Labels[job.SpreadBy]; has && (zone != "" || countsEmpty) {
				pods[zone] += len(slices.DeleteFunc(slices.Clone(job.Pods), func(p cluster.Pod) bool { return p.Node != node.Name }))
			}
		}
		for _, pod := range job.Ready() {
			for _, node := range c.Nodes {
				zone := node.Labels[job.SpreadBy]
				allowed := job.SpreadBy == "" || (zone != "" && pods[zone]+1-slices.Min(slices.Collect(maps.Values(pods))) <= job.MaxSkew)
				if allowed && shortIn(pod.Request, c.Free(node.Name)) == 0 {
					return []cluster.Binding{{Pod: pod.Name, Node: node.Name}}, nil
				}
			}
		}
		return nil, nil
	}}
}
