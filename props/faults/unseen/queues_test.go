package unseen

import (
	"cmp"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
)

// fillRound splits what is left among the queues that want more, by weight.
// It reports which of them it would have given more than they want.
func fillRound(capacity float64, parts, wants, weights []float64) (met []int) {
	var total float64
	for i, part := range parts {
		capacity -= part
		if part < wants[i] {
			total += weights[i]
		}
	}
	for i := range parts {
		if total == 0 {
			break
		}
		part := parts[i] + max(capacity, 0)*weights[i]/total
		if part > wants[i] {
			met = append(met, i)
		}
		parts[i] = min(part, wants[i])
	}
	return met
}

func metInOneResource(faulty bool) props.Suite {
	resources := []string{"cpu", "memory", "gpu"}
	return props.MultiDivision[props.Pools, float64]{
		Shape: props.Shape{NoGuarantees: true, NoLimits: true},
		Divide: func(pools props.Pools, _ func()) (map[string][]float64, error) {
			parts, wants := map[string][]float64{}, map[string][]float64{}
			var weights []float64
			for r, pool := range pools {
				parts[r], weights = make([]float64, len(pool.Queues)), nil
				for _, q := range pool.Queues {
					wants[r], weights = append(wants[r], float64(q.Demand)), append(weights, float64(q.Weight))
				}
			}
			for range len(resources)*len(weights) + 1 {
				var met []int
				for _, r := range resources {
					met = append(met, fillRound(float64(pools[r].Capacity), parts[r], wants[r], weights)...)
				}
				for _, i := range met {
					if faulty {
						weights[i] = 0
					}
				}
			}
			return parts, nil
		},
	}
}

// A session is what a scheduler with flat queues knows when it divides the cluster.
type session struct {
	Nodes  []sessionNode
	Queues []sessionQueue
}

type sessionNode struct {
	GPUs     int64
	Cordoned bool
}

type sessionQueue struct {
	Name   string
	Weight int64
	Pods   []gpuRequest
}

// A gpuRequest asks for GPUs by number, or else by memory.
type gpuRequest struct{ GPUs, MemoryMiB int64 }

const gpuMiB = 16 << 10

func (s session) divide(offers func(sessionNode) int64, asks func(gpuRequest) float64) map[string]map[string]float64 {
	var total int64
	for _, n := range s.Nodes {
		total += offers(n)
	}
	n := len(s.Queues)
	parts, wants, weights := make([]float64, n), make([]float64, n), make([]float64, n)
	for i, q := range s.Queues {
		weights[i] = float64(q.Weight)
		for _, p := range q.Pods {
			wants[i] += asks(p)
		}
	}
	for range n {
		fillRound(float64(total), parts, wants, weights)
	}
	deserved := map[string]map[string]float64{}
	for i, q := range s.Queues {
		deserved[q.Name] = map[string]float64{"gpu": parts[i]}
	}
	return deserved
}

func sessionSuite(offers func(sessionNode) int64, asks func(gpuRequest) float64) props.Suite {
	return cluster.Division[session, float64]{
		Shape: cluster.Shape{With: cluster.Cordons, Without: cluster.Nesting | cluster.Guarantees | cluster.Limits, Resources: []string{"gpu"}},
		Build: func(c cluster.Cluster) (s session) {
			for _, n := range c.Nodes {
				s.Nodes = append(s.Nodes, sessionNode{n.Capacity["gpu"], n.Unschedulable})
			}
			for _, q := range c.Queues {
				queue := sessionQueue{Name: q.Name, Weight: q.Weight}
				for job, pod := range c.Pods() {
					if job.Queue == q.Name {
						queue.Pods = append(queue.Pods, gpuRequest{GPUs: pod.Request["gpu"]})
					}
				}
				s.Queues = append(s.Queues, queue)
			}
			return s
		},
		Divide: func(s session, _ func()) (map[string]map[string]float64, error) { return s.divide(offers, asks), nil },
	}
}

func (n sessionNode) usable() int64 {
	if n.Cordoned {
		return 0
	}
	return n.GPUs
}

func (r gpuRequest) inGPUs() float64 { return float64(r.GPUs) + float64(r.MemoryMiB)/gpuMiB }

func cordonedInTotal(faulty bool) props.Suite {
	if faulty {
		return sessionSuite(func(n sessionNode) int64 { return n.GPUs }, gpuRequest.inGPUs)
	}
	return sessionSuite(sessionNode.usable, gpuRequest.inGPUs)
}

func gpuMemoryIsFree(faulty bool) props.Suite {
	if faulty {
		return sessionSuite(sessionNode.usable, func(r gpuRequest) float64 { return float64(r.GPUs) })
	}
	return sessionSuite(sessionNode.usable, gpuRequest.inGPUs)
}

// staleRuntimeQuota admits against a runtime quota: the lesser of a queue's
// limit and its demand, as they were when it was last refreshed.
func staleRuntimeQuota(faulty bool) props.Suite {
	return cluster.Admission[cluster.Cluster]{Admit: func(c cluster.Cluster) (bool, error) {
		job := c.Pending()
		refreshed := c
		if faulty {
			refreshed.Jobs = nil
			for _, j := range c.Jobs {
				if j.Name != job.Name {
					refreshed.Jobs = append(refreshed.Jobs, j)
				}
			}
		}
		for _, q := range c.Path(job.Queue) {
			for r, asked := range job.Request() {
				runtime := refreshed.Demand(q.Name)[r]
				if limit, ok := q.Limit[r]; ok {
					runtime = min(runtime, limit)
				}
				if asked > 0 && c.Usage(q.Name)[r]+asked > runtime {
					return false, nil
				}
			}
		}
		return true, nil
	}}
}

// unweightedBudget orders queues by cost, which is usage times a factor. Those
// whose next job keeps them within their fair share come first.
func unweightedBudget(faulty bool) props.Suite {
	type queue struct {
		Name                             string
		Used, NextJob, FairShare, Factor int64
	}
	rank := func(q queue) (over int, cost int64) {
		budget := q.FairShare * q.Factor
		if faulty {
			budget = q.FairShare
		}
		if proposed := (q.Used + q.NextJob) * q.Factor; proposed > budget {
			return 1, proposed
		}
		return 0, q.Used * q.Factor
	}
	return props.Comparator[queue]{
		Compare: func(a, b queue) int {
			overA, costA := rank(a)
			overB, costB := rank(b)
			return cmp.Or(overA-overB, cmp.Compare(costA, costB), cmp.Compare(a.Name, b.Name))
		},
		Gen: draw.Fill[queue](draw.Within(1, 1000)),
		ID:  func(q queue) string { return q.Name },
		Keys: []props.Key[queue]{props.By(func(q queue) int {
			if q.Used+q.NextJob > q.FairShare {
				return 1
			}
			return 0
		})},
	}
}
