package props

import (
	"fmt"
	"strconv"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/typical"
)

// This file draws what a Shape gives to a benchmark.

// scale is for a model whose largest amount has so many units.
func (sh Shape) scale(units int) typical.Scale {
	return typical.NewScale(sh.Resources, int64(units), sh.top())
}

func (sh Shape) typicalNode(s *draw.Source, number int) Node {
	scale := sh.scale(typical.NodeCapacity)
	return Node{"n" + strconv.Itoa(number), scale.Times(typical.NodeCapacity), scale.Used(s)}
}

func (sh Shape) typicalOffer(s *draw.Source) Offer {
	return Offer{sh.typicalNode(s, 0), sh.scale(typical.NodeCapacity).Request(s)}
}

func typicalTask(s *draw.Source, scale typical.Scale, name string, job int) Task {
	const day = 24 * 60 * 60
	return Task{
		Name: name, Request: scale.Request(s), Priority: typical.Priority(s),
		Job: "j" + strconv.Itoa(job), Queue: "q" + strconv.Itoa(job%3),
		Start: int64(s.Index(day)), Protected: s.Chance(0.05),
	}
}

func typicalTasks(s *draw.Source, scale typical.Scale, prefix string, n int) []Task {
	const perJob = 4
	return draw.List(s, n, n, func(i int) Task { return typicalTask(s, scale, prefix+strconv.Itoa(i), i/perJob) })
}

// typicalPreemption fills the node exactly, and asks for a tenth of it.
func (sh Shape) typicalPreemption(s *draw.Source) Preemption {
	n := typical.Size(s)
	scale := sh.scale(n * typical.LargestRequest)
	p := Preemption{Capacity: Resources{}, Tasks: typicalTasks(s, scale, "t", n), Preemptor: typicalTask(s, scale, "preemptor", n)}
	for _, t := range p.Tasks {
		for name, amount := range t.Request {
			p.Capacity[name] += amount
		}
	}
	for name, amount := range p.Capacity {
		p.Preemptor.Request[name] = max(amount/10, 1)
	}
	p.Preemptor.Priority, p.Preemptor.Queue = typical.TopPriority, p.Tasks[0].Queue
	return p
}

// typicalBatch keeps the pods few. Were they to grow with the nodes, trying each
// pod on each node would be n², and hide an n² that is a mistake.
func (sh Shape) typicalBatch(s *draw.Source) Batch {
	const pods = 16
	n := typical.Size(s)
	nodes := draw.List(s, n, n, func(i int) Node { return sh.typicalNode(s, i) })
	return Batch{nodes, typicalTasks(s, sh.scale(typical.NodeCapacity), "p", pods)}
}

func (sh Shape) typicalUsage(s *draw.Source) Usage {
	node := sh.typicalNode(s, 0)
	return Usage{Used: node.Used, Total: node.Capacity, Weight: typicalWeight(s, sh.Weighted)}
}

func typicalWeight(s *draw.Source, weighted bool) int64 {
	if !weighted {
		return 1
	}
	return s.Int64(1, 10)
}

// typicalAdmission is under its limit, so that no sum is cut short.
func (sh Shape) typicalAdmission(s *draw.Source) Admission {
	n := typical.Size(s)
	sh.Resources = []string{"cpu"}
	units := (n + 2) * typical.LargestRequest
	scale := sh.scale(units)
	request := func(int) int64 { return scale.Request(s)["cpu"] }
	return Admission{Limit: scale.Times(int64(units))["cpu"], Held: draw.List(s, n, n, request), Asked: request(n)}
}

// typicalPools has queues that want half as much again as there is, so that some
// are satisfied, some reach their limit, and the rest share by weight.
func (sh Shape) typicalPools(s *draw.Source) Pools {
	const even = 16 // units of the capacity for each queue
	n, pools := typical.Size(s), Pools{}
	scale := sh.scale(max(n, 3) * even)
	for name, capacity := range scale.Times(int64(n * even)) {
		pools[name] = Pool{capacity, make([]Queue, n)}
	}
	for i := range n {
		weight, limited := typicalWeight(s, true), s.Bool() && !sh.NoLimits
		demand, guarantee, limit := scale.Between(s, even/4, 3*even), scale.Between(s, 0, even/4), scale.Between(s, even, 3*even)
		for name, p := range pools {
			q := Queue{Name: "q" + strconv.Itoa(i), Weight: weight, Demand: p.Capacity, Limit: p.Capacity}
			if !sh.NoDemands {
				q.Demand = demand[name]
			}
			if !sh.NoGuarantees {
				q.Guarantee = guarantee[name]
			}
			if limited {
				q.Limit = limit[name]
			}
			p.Queues[i] = q
		}
	}
	return pools
}

func (sh Shape) typicalPool(s *draw.Source) Pool {
	sh.Resources = []string{"cpu"}
	return sh.typicalPools(s)["cpu"]
}

// typicalBusyPool serves the first queues in full, so that the last have something to take back.
func (sh Shape) typicalBusyPool(s *draw.Source) Pool {
	p := sh.typicalPool(s)
	idle := p.Capacity
	for i, q := range p.Queues {
		p.Queues[i].Used = min(idle, q.Demand, q.Limit)
		idle -= p.Queues[i].Used
	}
	return p
}

// typicalItems draws n items, with distinct IDs unless id is nil.
func typicalItems[T any](s *draw.Source, gen generator[T], id func(T) string, n int) []T {
	const patience = 1000 // repeated IDs in a row
	items, taken := make([]T, 0, n), map[string]bool{}
	for repeats := 0; len(items) < n; {
		item := gen((*draw.Source)((*stream.Stream)(s).Bias().Unsized()))
		if id != nil {
			if repeats++; repeats > patience {
				engine.Abort(fmt.Errorf("this size needs %d items, but Gen gives only %d distinct IDs; draw names with the Source's PodName, or give smaller props.Sizes", n, len(items)))
			}
			if taken[id(item)] {
				continue
			}
			taken[id(item)], repeats = true, 0
		}
		items = append(items, item)
	}
	return items
}
