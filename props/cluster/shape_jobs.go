package cluster

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

const maxContainers = 3

func (g *generator) drawJobs() {
	most := cmp.Or(g.shape.MaxJobs, 6)
	if g.scenario.onePending() {
		most--
	}
	// One job at a time is what many laws can say the most about.
	alone := g.scenario == placing && g.Chance(0.4)
	g.list(0, most, 1, func(i int) { g.addJob(g.scenario.onePending() || (alone && i > 0), false) })
	if !g.scenario.onePending() {
		return
	}
	g.addJob(false, true)
	if jobs := g.cluster.Jobs; g.scenario == preempting && g.Chance(0.6) {
		// It outranks all other jobs, or just those of its own queue.
		pending, ownQueue := &jobs[len(jobs)-1], g.scarce && g.Bool()
		for _, other := range jobs[:len(jobs)-1] {
			if !ownQueue || other.Queue == pending.Queue {
				pending.Priority = max(pending.Priority, min(other.Priority+1, maxPriority))
			}
		}
	}
}

// maxPriority is the highest that Kubernetes allows a user's class.
const maxPriority = 1_000_000_000

func (g *generator) addJob(allRun, allWait bool) {
	number := len(g.cluster.Jobs)
	g.cluster.Jobs = append(g.cluster.Jobs, Job{
		Name: "job" + strconv.Itoa(number), Queue: g.leaf(),
		Priority: int32(g.Int64(math.MinInt32, maxPriority)), Created: g.Int64(0, 5),
	})
	job := &g.cluster.Jobs[number]
	if g.scenario == cycling {
		if duration := draw.OneOf[int64](g.Source, 0, 1, 1, 1, 2, 3); !g.scarce || duration > 1 {
			job.Duration = duration
		}
	}
	if g.on.has(Selectors) {
		if selector := g.labels(0.3); !g.muted.has(Selectors) {
			job.NodeSelector = selector
		}
	}
	if g.on.has(Spread) {
		if spreads, skew := g.sometimes(Spread, 0.8), draw.OneOf(g.Source, 1, 1, 2); spreads {
			job.SpreadBy, job.MaxSkew = "zone", skew
		}
	}
	most := cmp.Or(g.shape.MaxPods, 4)
	if allWait && !g.on.has(Gangs) && (g.scenario != admitting || !g.on.has(Gates)) {
		most = 1
	}
	g.addPods(job, most, allRun, allWait)
	if g.on.has(Gangs) {
		size := len(job.Pods)
		job.MinPods = draw.OneOf(g.Source, 0, 2, size, size, size, size-1, size+1)
	}
}

// addPods gives a job like workers, and sometimes a launcher or workers that differ.
func (g *generator) addPods(job *Job, most int, allRun, allWait bool) {
	started := g.Chance([...]float64{placing: 0.5, dividing: 0.8, cycling: 0.2, sharing: 0}[g.scenario])
	workers, launcher := 0, g.Chance(0.2)
	draw.List(g.Source, 1, most, func(i int) struct{} {
		pod := Pod{Request: g.request(), Containers: g.containers()}
		if differs := g.Chance(0.3); !differs && workers > 0 {
			last := job.Pods[i-1]
			pod.Request, pod.Containers = last.Request, last.bound(Binding{}).Containers
			pod.unshare()
		}
		if launcher && i == 0 {
			pod.Name = job.Name + "-launcher-" + suffix(len(g.cluster.Jobs))
		} else {
			pod.Name = job.Name + "-worker-" + strconv.Itoa(workers)
			workers++
		}
		node, late := draw.OneOf(g.Source, g.cluster.Nodes...), g.Chance(0.3)
		gated, terminating := g.sometimes(Gates, 0.25), g.sometimes(Terminating, 0.2)
		if pod.Gated = gated; allRun || (started && !late && !allWait) {
			pod.Gated, pod.Terminating = false, terminating
			pod = g.run(pod, node)
		}
		job.Pods = append(job.Pods, pod)
		return struct{}{}
	})
}

// suffix looks like the random end of a name that a controller has generated.
func suffix(n int) string {
	stock := [...]string{"5tq8w", "x7k2p", "b9d4m", "24689", "zr6hc"}
	return stock[n%len(stock)]
}

func (g *generator) request() props.Resources {
	request := draw.Map(g.Source, g.resources, func(string) int64 { return g.Int64(0, g.max) })
	if g.earnest && len(needed(request)) == 0 {
		request[g.resources[0]] = 1
	}
	return request
}

func (g *generator) containers() []Container {
	if !g.on.has(Devices) {
		return nil
	}
	memory := int64(1)
	for _, d := range draw.OneOf(g.Source, g.cluster.Nodes...).Devices {
		memory = max(memory, d.Capacity["memory"])
	}
	containers := draw.List(g.Source, 0, maxContainers, func(i int) Container {
		c := Container{Name: "c" + strconv.Itoa(i), Count: draw.OneOf(g.Source, 1, 1, 1, 1, 1, 2, 2, 3)}
		if g.sometimes(AllDevices, 0.15) {
			c.Count = All
		}
		if g.on.has(SharedDevices) {
			some := g.Int64(1, g.max)
			share := props.Resources{"memory": max(1, draw.OneOf(g.Source, some, min(some, memory), memory/4, memory/3, memory/2, memory/2+1, memory, memory+1))}
			if cores := draw.OneOf[int64](g.Source, 0, 0, 0, 25, 50, 51, 100); cores > 0 {
				share["cores"] = cores
			}
			if !g.sometimes(WholeDevices, 0.2) {
				c.Share = share
			}
		}
		return c
	})
	// Lists lean long, and a pod of many containers seldom fits.
	if most := draw.OneOf(g.Source, maxContainers, 2, 1, 1); !g.muted.has(Devices) {
		return orNil(containers[:min(len(containers), most)])
	}
	return nil
}

// run puts a pod on a node, less the containers that find no devices there.
func (g *generator) run(pod Pod, node Node) Pod {
	// Schedulers differ on whether to divide what is in use on a cordoned node.
	if g.scenario == dividing && node.Unschedulable {
		pod.Terminating = false
		return pod
	}
	wanted := pod.Containers
	pod.Node, pod.Containers = node.Name, nil
	if !g.on.has(Devices) {
		return pod
	}
	holders, first := g.cluster.holders(node.Name), g.Index(maxDevices)
	for _, c := range wanted {
		n := c.count(node)
		for i := range node.Devices {
			d := node.Devices[(first+i)%len(node.Devices)]
			d.Lost = d.Lost && c.Count == All // others got it before it was lost
			if len(c.Devices) < n && d.takes(c, holders, false) {
				c.Devices = append(c.Devices, d.Name)
			}
		}
		if len(c.Devices) == n {
			pod.Containers, holders = append(pod.Containers, c), append(holders, c)
		}
	}
	return pod
}

// pool draws the cluster of a [Fairness]. Amounts are small, since each job has
// more pods than fit.
func (g *generator) pool() Cluster {
	c, most := Cluster{Nodes: []Node{{Name: "n0", Capacity: props.Resources{}}}}, min(g.max, 16)
	total := c.Nodes[0].Capacity
	for _, resource := range g.resources {
		total[resource] = 1 + int64(g.Index(int(most)))
	}
	c.Jobs = draw.List(g.Source, 1, cmp.Or(g.shape.MaxJobs, 4), func(i int) Job {
		job := Job{Name: "job" + strconv.Itoa(i)}
		if g.on.has(Queues) {
			job.Queue = "q" + strconv.Itoa(i)
			c.Queues = append(c.Queues, Queue{Name: job.Queue, Weight: 1})
		}
		return job.filling(total, g.task(total))
	})
	return c
}

// task draws a request for something, which fits in the total.
func (g *generator) task(total props.Resources) props.Resources {
	resources := slices.Sorted(maps.Keys(total))
	request := draw.Map(g.Source, resources, func(resource string) int64 { return min(g.Int64(0, 6), total[resource]) })
	if len(needed(request)) == 0 {
		request[resources[0]] = 1
	}
	return request
}

// filling gives the job as many like pods as fit in the total, and one more.
func (j Job) filling(total, request props.Resources) Job {
	j.Pods = make([]Pod, copies(request, total)+1)
	for i := range j.Pods {
		j.Pods[i] = Pod{Name: j.Name + "-worker-" + strconv.Itoa(i), Request: maps.Clone(request)}
	}
	return j
}

// copies is how often a request for something fits in a bundle.
func copies(request, bundle props.Resources) int64 {
	n := int64(math.MaxInt64)
	for _, resource := range needed(request) {
		n = min(n, bundle[resource]/request[resource])
	}
	return n
}
