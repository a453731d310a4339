package cluster

import (
	"cmp"
	"maps"
	"math"
	"strconv"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/typical"
)

// This file draws the clusters of a benchmark. It keeps its own sums, since the
// methods of a Cluster recount every pod.

const (
	typicalPods    = 4 // of a job, and running on a node
	typicalQueues  = 8
	typicalWaiting = 4 // jobs
	typicalDevices = 8
	typicalPool    = 16 // units of a [Fairness]; few, since each job has more pods than fit
)

// A typicalGenerator draws one healthy cluster: no pod is gated or terminating,
// and nothing is over-full.
type typicalGenerator struct {
	*draw.Source
	Cluster
	scenario scenario
	on       Feature
	max      int64
	scale    typical.Scale
	leaves   []int // the queues that may hold jobs
}

func (sh Shape) typical(s *draw.Source, sc scenario) Cluster {
	g := typicalGenerator{Source: s, scenario: sc, on: sh.features(sc), max: cmp.Or(sh.Max, 1<<36)}
	g.scale = typical.NewScale(sh.Resources, typical.LargestRequest, g.max)
	n := typical.Size(s)
	nodes, queues, running, waiting := n, typicalQueues, n, min(n, typicalWaiting)
	switch sc {
	case dividing:
		queues, waiting = n, n
	case admitting:
		nodes, queues, waiting = 1, n, 1
	case preempting:
		waiting = 1
	case sharing:
		nodes, queues, running, waiting = 1, n, 0, n
	}
	g.addNodes(nodes)
	g.addQueues(queues)
	for i := range running + waiting {
		g.addJob(i, i < running)
	}
	g.setCapacities()
	g.setQuotas()
	return g.Cluster
}

func (g *typicalGenerator) addNodes(n int) {
	for i := range n {
		node := Node{Name: "n" + strconv.Itoa(i), Capacity: props.Resources{}}
		if g.on&(Spread|Selectors) != 0 {
			node.Labels = map[string]string{"zone": [...]string{"a", "b", "c"}[i%3]}
		}
		if g.on.has(Selectors) {
			node.Labels["pool"] = [...]string{"x", "y"}[i%2]
		}
		for d := 0; d < typicalDevices && g.on.has(Devices); d++ {
			node.Devices = append(node.Devices, Device{Name: "gpu" + strconv.Itoa(d), Capacity: g.partOfDevice(1)})
		}
		g.Nodes = append(g.Nodes, node)
	}
}

func (g *typicalGenerator) partOfDevice(parts int64) props.Resources {
	if !g.on.has(SharedDevices) {
		return nil
	}
	return props.Resources{"memory": min(g.max, 16<<30) / parts, "cores": 100 / parts}
}

// addQueues makes a tree of one root and two levels, or without [Nesting] a list.
func (g *typicalGenerator) addQueues(n int) {
	children := int(math.Ceil(math.Sqrt(float64(n))))
	for i := 0; i < n && g.on.has(Queues); i++ {
		q := Queue{Name: "q" + strconv.Itoa(i), Weight: 1}
		if g.on.has(Weights) {
			q.Weight = g.Int64(1, 10)
		}
		if g.on.has(Nesting) && i > 0 {
			q.Parent = g.Queues[(i-1)/children].Name
		}
		if firstChild := i*children + 1; !g.on.has(Nesting) || firstChild >= n {
			g.leaves = append(g.leaves, i)
		}
		g.Queues = append(g.Queues, q)
	}
}

func (g *typicalGenerator) addJob(number int, runs bool) {
	job := Job{Name: "job" + strconv.Itoa(number), Priority: typical.Priority(g.Source)}
	if len(g.leaves) > 0 {
		job.Queue = g.Queues[g.leaves[number%len(g.leaves)]].Name
	}
	pods, request := typicalPods, g.scale.Request(g.Source)
	if g.on.has(Gangs) {
		job.MinPods = pods
	}
	if !runs {
		if g.scenario.onePending() && !g.on.has(Gangs) {
			pods = 1
		}
		g.constrain(&job)
	}
	if g.scenario == sharing {
		g.Jobs = append(g.Jobs, job.filling(g.scale.Times(typicalPool), request))
		return
	}
	for i := range pods {
		pod := Pod{Name: job.Name + "-worker-" + strconv.Itoa(i), Request: maps.Clone(request)}
		if g.on.has(Devices) && g.scenario != admitting {
			pod.Containers = []Container{{Name: "c0", Count: 1, Share: g.partOfDevice(4)}}
		}
		if runs {
			// Each node gets one worker of each number, so no two take the same device.
			node := g.Nodes[(number+i)%len(g.Nodes)]
			pod = pod.bound(Binding{Node: node.Name, Devices: [][]string{{"gpu" + strconv.Itoa(i)}}})
			add(node.Capacity, request, 1)
		}
		job.Pods = append(job.Pods, pod)
	}
	g.Jobs = append(g.Jobs, job)
}

// constrain gives a waiting job what the scheduler has to heed.
func (g *typicalGenerator) constrain(job *Job) {
	if g.scenario == preempting {
		job.Priority = typical.TopPriority
	}
	if g.on.has(Selectors) {
		job.NodeSelector = map[string]string{"pool": draw.OneOf(g.Source, g.Nodes...).Labels["pool"]}
	}
	if g.on.has(Spread) {
		job.SpreadBy, job.MaxSkew = "zone", 1
	}
}

// contended reports whether the nodes are just large enough for what runs.
func (g *typicalGenerator) contended() bool {
	return g.scenario == dividing || g.scenario == preempting
}

func (g *typicalGenerator) setCapacities() {
	units := int64(typical.NodeCapacity)
	switch {
	case g.contended():
		return
	case g.scenario == admitting:
		units *= int64(len(g.Jobs))
	case g.scenario == sharing:
		units = typicalPool
	}
	for i := range g.Nodes {
		g.Nodes[i].Capacity = g.scale.Times(units)
	}
}

// setQuotas lets every job start. In a contended cluster, queues are guaranteed
// only half of what they use, except that the last job's has a right to all it wants.
func (g *typicalGenerator) setQuotas() {
	if g.on&(Guarantees|Limits) == 0 {
		return
	}
	usage, demand := map[string]props.Resources{}, map[string]props.Resources{}
	for _, i := range g.leaves {
		usage[g.Queues[i].Name], demand[g.Queues[i].Name] = g.scale.Times(0), g.scale.Times(0)
	}
	for job, pod := range g.Pods() {
		if add(demand[job.Queue], pod.Request, 1); pod.runs() {
			add(usage[job.Queue], pod.Request, 1)
		}
	}
	left, last := g.Total(), len(g.Jobs)-1
	if g.on.has(Borrowing) {
		g.Queues[0].Guarantee, g.Queues[0].BorrowLimit = g.Total(), g.scale.Times(0)
	}
	for i := range g.leaves {
		q := &g.Queues[g.leaves[(last+i)%len(g.leaves)]]
		if g.on.has(Limits) {
			q.Limit = g.scale.Times(typical.NodeCapacity)
			add(q.Limit, demand[q.Name], 1)
		}
		if !g.on.has(Guarantees) {
			continue
		}
		q.Guarantee = props.Resources{}
		for resource, amount := range demand[q.Name] {
			if g.contended() && i > 0 {
				amount = usage[q.Name][resource] / 2
			}
			q.Guarantee[resource] = min(amount, left[resource])
		}
		add(left, q.Guarantee, -1)
	}
}
