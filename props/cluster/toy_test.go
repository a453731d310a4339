package cluster_test

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
)

// A toy is a scheduler that knows every feature, and shares no code with the
// laws. The empty toy is correct; any other makes the mistake that it names.
type toy string

// random breaks the correct toy's ties, differently on each call.
var random = rand.New(rand.NewPCG(1, 2))

func shuffled[T any](y toy, items []T) []T {
	if items = slices.Clone(items); y == "" {
		random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	}
	return items
}

// byPolicy sorts by what is free, for the two correct toys that have a policy.
func byPolicy[T any](y toy, items []T, free func(T) int64) []T {
	if sign := map[toy]int{"packs": 1, "spreads": -1}[y]; sign != 0 {
		slices.SortStableFunc(items, func(a, b T) int { return sign * cmp.Compare(free(a), free(b)) })
	}
	return items
}

func total(amounts props.Resources) (sum int64) {
	for _, amount := range amounts {
		sum += amount
	}
	return sum
}

func fits(request, free props.Resources) bool {
	for name, amount := range request {
		if amount > 0 && amount > free[name] {
			return false
		}
	}
	return true
}

func guarantee(c cluster.Cluster, q cluster.Queue, resource string) (sum int64) {
	if own, set := q.Guarantee[resource]; set {
		return own
	}
	for _, child := range c.Children(q.Name) {
		sum += guarantee(c, child, resource)
	}
	return sum
}

// account is a queue's books as Kueue keeps them: what a child keeps is in
// neither the quota nor the usage of its parent.
func (y toy) account(c cluster.Cluster, q cluster.Queue, resource string) (quota, used, kept, hidden int64) {
	if len(c.Children(q.Name)) == 0 {
		used = c.Usage(q.Name)[resource]
	}
	for _, child := range c.Children(q.Name) {
		_, childUsed, childKept, childHidden := y.account(c, child, resource)
		used, hidden = used+max(childUsed-childKept, 0), hidden+childKept+childHidden
	}
	quota = guarantee(c, q, resource) - hidden
	if lend, set := q.LendLimit[resource]; (set && y != "lends all") || y == "lends nothing" {
		kept = max(quota-lend, 0)
	}
	return quota, used, kept, hidden
}

func (y toy) available(c cluster.Cluster, path []cluster.Queue, resource string) int64 {
	if len(path) == 0 {
		return math.MaxInt64 / 2
	}
	q := path[0]
	quota, used, kept, hidden := y.account(c, q, resource)
	room := max(kept-used, 0) + y.available(c, path[1:], resource)
	if borrow, set := q.BorrowLimit[resource]; set {
		room = min(room, quota+borrow-used)
	}
	if limit, set := q.Limit[resource]; (set && (limit > 0 || y != "zero is unset")) || y == "unset is zero" {
		room = min(room, limit-hidden-used)
	}
	return room
}

func (y toy) hasQuota(c cluster.Cluster, queue string, request props.Resources) bool {
	for resource, amount := range request {
		if amount > 0 && amount > y.available(c, c.Path(queue), resource) {
			return false
		}
	}
	return true
}

func (y toy) admit(c cluster.Cluster) (bool, error) {
	job := c.Pending()
	if y == "counts gated" {
		for i := range job.Pods {
			job.Pods[i].Gated = false
		}
	}
	return len(job.Ready()) >= job.MinPods && y.hasQuota(c, job.Queue, job.Request()), nil
}

func staying(job cluster.Job) (n int) {
	for _, pod := range job.Pods {
		if pod.Node != "" && !pod.Terminating {
			n++
		}
	}
	return n
}

func (y toy) selects(job cluster.Job, node cluster.Node) bool {
	for label, want := range job.NodeSelector {
		if value, has := node.Labels[label]; value != want || (!has && y != "absent is empty") {
			return false
		}
	}
	return true
}

func (y toy) keepsSkew(c cluster.Cluster, job cluster.Job, node cluster.Node) bool {
	pods := map[string]int{}
	for _, n := range c.Nodes {
		if zone, has := n.Labels[job.SpreadBy]; has && y.selects(job, n) && (zone != "" || y != "no empty zone") {
			pods[zone] += 0
			for j, pod := range c.Pods() {
				if j.Name == job.Name && pod.Node == n.Name && !pod.Terminating {
					pods[zone]++
				}
			}
		}
	}
	if y == "only used zones" {
		maps.DeleteFunc(pods, func(zone string, n int) bool { return n == 0 && zone != node.Labels[job.SpreadBy] })
	}
	zone, has := node.Labels[job.SpreadBy]
	n, counted := pods[zone]
	return job.SpreadBy == "" || (has && counted && n+1-slices.Min(slices.Collect(maps.Values(pods))) <= job.MaxSkew)
}

func (y toy) takes(d cluster.Device, want cluster.Container, held []cluster.Container) bool {
	free, users := maps.Clone(d.Capacity), 0
	for _, other := range held {
		if slices.Contains(other.Devices, d.Name) {
			if users++; (len(other.Share) == 0 || len(want.Share) == 0) && y != "shares whole" {
				return false
			}
			for name, amount := range other.Share {
				free[name] -= amount
			}
		}
	}
	return (d.Slots == 0 || users < d.Slots || y == "no slots") && fits(want.Share, free)
}

func (y toy) devices(c cluster.Cluster, pod cluster.Pod, node cluster.Node) (granted [][]string, ok bool) {
	var held []cluster.Container
	for _, other := range c.Pods() {
		if other.Node == node.Name {
			held = append(held, other.Containers...)
		}
	}
	healthy := slices.DeleteFunc(shuffled(y, node.Devices), func(d cluster.Device) bool { return d.Lost && y != "uses lost" })
	healthy = byPolicy(y, healthy, func(d cluster.Device) int64 {
		free := total(d.Capacity)
		for _, other := range held {
			if slices.Contains(other.Devices, d.Name) {
				free -= total(other.Share)
			}
		}
		return free
	})
	for _, want := range pod.Containers {
		if want.Count == cluster.All && y == "all is one" {
			want.Count = 1
		} else if want.Count == cluster.All {
			want.Count = max(len(healthy), 1)
		}
		for _, d := range healthy {
			if len(want.Devices) < want.Count && y.takes(d, want, held) {
				want.Devices = append(want.Devices, d.Name)
			}
		}
		if granted = append(granted, want.Devices); len(want.Devices) < want.Count {
			return nil, false
		}
		if y != "containers apart" {
			held = append(held, want)
		}
	}
	return granted, true
}

func (y toy) bind(c cluster.Cluster, job cluster.Job, pod cluster.Pod) (cluster.Binding, bool) {
	for _, node := range byPolicy(y, shuffled(y, c.Nodes), func(n cluster.Node) int64 { return total(c.Free(n.Name)) }) {
		free := c.Free(node.Name)
		if y == "empty nodes" {
			free = node.Capacity
		}
		if node.Unschedulable && y != "ignores cordons" {
			continue
		}
		if !fits(pod.Request, free) || !y.selects(job, node) || !y.keepsSkew(c, job, node) || !y.hasQuota(c, job.Queue, pod.Request) {
			continue
		}
		if devices, ok := y.devices(c, pod, node); ok {
			return cluster.Binding{Pod: pod.Name, Node: node.Name, Devices: devices}, true
		}
	}
	return cluster.Binding{}, false
}

// start binds as many of a job's pods as it can.
func (y toy) start(c cluster.Cluster, job cluster.Job) (bindings []cluster.Binding, after cluster.Cluster) {
	pods := job.Ready()
	if y == "binds gated" {
		pods = slices.DeleteFunc(slices.Clone(job.Pods), func(p cluster.Pod) bool { return p.Node != "" })
	}
	for i := 0; i < len(pods); i++ {
		if b, ok := y.bind(c, job, pods[i]); ok {
			bindings, c = append(bindings, b), c.Apply(cluster.Decision{Bind: []cluster.Binding{b}})
			pods, i = slices.Delete(pods, i, i+1), -1 // the skew may now let in an earlier pod
		}
	}
	return bindings, c
}

func (y toy) place(c cluster.Cluster) (all []cluster.Binding, _ error) {
	jobs := slices.Clone(c.Jobs)
	if y != "no priorities" {
		slices.SortStableFunc(jobs, func(a, b cluster.Job) int { return cmp.Compare(b.Priority, a.Priority) })
	}
	for _, job := range jobs {
		if y == "stops at a gate" && slices.ContainsFunc(job.Pods, func(p cluster.Pod) bool { return p.Gated }) {
			continue
		}
		bindings, after := y.start(c, job)
		if staying(job)+len(bindings) >= job.MinPods || y == "part of a gang" {
			all, c = append(all, bindings...), after
		} else if y == "no rollback" {
			c = after
		}
	}
	return all, nil
}

// preempt tries every set of victims, those of low priorities first.
func (y toy) preempt(c cluster.Cluster) (cluster.Decision, error) {
	job := c.Pending()
	var leaving, candidates []string
	jobs := slices.SortedStableFunc(slices.Values(c.Jobs), func(a, b cluster.Job) int { return cmp.Compare(a.Priority, b.Priority) })
	if y == "highest first" {
		slices.Reverse(jobs)
	}
	for j, pod := range (cluster.Cluster{Jobs: jobs}).Pods() {
		if pod.Terminating && y != "blind to terminating" {
			leaving = append(leaving, pod.Name)
		} else if pod.Node != "" && outranks(job, j) {
			candidates = append(candidates, pod.Name)
		}
	}
	c = c.Apply(cluster.Decision{Evict: leaving})
	for set := range 1 << len(candidates) {
		var d cluster.Decision
		for i, name := range candidates {
			if set>>i&1 == 1 || y == "evicts all" {
				d.Evict = append(d.Evict, name)
			}
		}
		after := c.Apply(d)
		if !y.permits(c, after, job) {
			continue
		}
		if d.Bind, _ = y.start(after, job); len(d.Bind) >= max(job.MinPods, 1) {
			return d, nil
		}
	}
	return cluster.Decision{}, nil
}

func outranks(preemptor, victim cluster.Job) bool { return preemptor.Priority > victim.Priority }

func (y toy) permits(before, after cluster.Cluster, job cluster.Job) bool {
	for i, victim := range before.Jobs {
		left := staying(after.Jobs[i])
		if left == staying(victim) {
			continue
		}
		if left > 0 && left < victim.MinPods && y != "breaks gangs" {
			return false
		}
		if victim.Queue != job.Queue && !y.mayReclaim(before, after, job, victim) {
			return false
		}
	}
	return true
}

func branch(c cluster.Cluster, queue, other string) []cluster.Queue {
	return slices.DeleteFunc(c.Path(queue), func(q cluster.Queue) bool {
		return slices.ContainsFunc(c.Path(other), func(o cluster.Queue) bool { return o.Name == q.Name })
	})
}

func (y toy) mayReclaim(before, after cluster.Cluster, job, victim cluster.Job) bool {
	for level, q := range branch(after, victim.Queue, job.Queue) {
		for resource, guaranteed := range q.Guarantee {
			left := after.Usage(q.Name)[resource]
			if left < guaranteed && left < before.Usage(q.Name)[resource] && y != "robs" && (level == 0 || y != "robs parents") {
				return false
			}
		}
	}
	for _, q := range branch(after, job.Queue, victim.Queue) {
		guaranteed := false
		for resource, amount := range job.Request() {
			if most, set := q.Guarantee[resource]; set && amount > 0 {
				if guaranteed = true; after.Usage(q.Name)[resource]+amount > most && y != "greedy" {
					return false
				}
			}
		}
		if guaranteed {
			return true
		}
	}
	return fits(job.Request(), nil)
}

func (y toy) schedule(c cluster.Cluster) (cluster.Decision, error) {
	bindings, err := y.place(c)
	return cluster.Decision{Bind: bindings}, err
}

// fill binds a pod of the job with the least dominant share, until no job's pod
// fits or, if it gives up, until that job's does not.
func (y toy) fill(c cluster.Cluster) (d cluster.Decision, _ error) {
	total, held := c.Total(), map[string]int{}
	free := c.Free(c.Nodes[0].Name)
	share := func(j cluster.Job) (share float64) {
		for name, amount := range j.Pods[0].Request {
			share = max(share, float64(int64(staying(j)+held[j.Name])*amount)/float64(total[name]))
		}
		if y == "counts pods" {
			return float64(staying(j) + held[j.Name])
		}
		return share
	}
	for jobs := slices.Clone(c.Jobs); len(jobs) > 0; {
		job := slices.MinFunc(jobs, func(a, b cluster.Job) int { return cmp.Compare(share(a), share(b)) })
		switch request := job.Pods[0].Request; {
		case fits(request, free):
			d.Bind = append(d.Bind, cluster.Binding{Pod: job.Ready()[held[job.Name]].Name, Node: c.Nodes[0].Name})
			held[job.Name]++
			for name, amount := range request {
				free[name] -= amount
			}
		case y == "gives up":
			return d, nil
		default:
			jobs = slices.DeleteFunc(jobs, func(j cluster.Job) bool { return j.Name == job.Name })
		}
	}
	return d, nil
}

// bounds are the least and the most that a queue should get.
func (y toy) bounds(c cluster.Cluster, q cluster.Queue, resource string) (least, most float64) {
	if len(c.Children(q.Name)) == 0 {
		most = float64(c.Demand(q.Name)[resource])
	}
	for _, child := range c.Children(q.Name) {
		_, below := y.bounds(c, child, resource)
		most += below
	}
	if y == "no demands" {
		most = math.MaxInt64
	}
	if limit, set := q.Limit[resource]; set && (limit > 0 || y != "zero is unset") {
		most = min(most, float64(limit))
	}
	if y != "no guarantees" {
		least = min(most, float64(guarantee(c, q, resource)))
	}
	if q.Weight == 0 {
		most = least
	}
	return least, most
}

// divide raises one water level among the children of each parent.
func (y toy) divide(c cluster.Cluster, _ func()) (map[string]map[string]float64, error) {
	parts := map[string]map[string]float64{}
	for _, q := range c.Queues {
		parts[q.Name] = map[string]float64{}
	}
	for resource, total := range c.Total() {
		for _, parent := range append([]cluster.Queue{{}}, c.Queues...) {
			whole, nested := parts[parent.Name][resource]
			if !nested || y == "all from the top" {
				whole = float64(total)
			}
			children := c.Children(parent.Name)
			least, most := make([]float64, len(children)), make([]float64, len(children))
			for i, q := range children {
				if least[i], most[i] = y.bounds(c, q, resource); y == "no weights" {
					children[i].Weight = 1
				} else if y == "first is heavy" && i == 0 {
					children[i].Weight *= 3
				}
			}
			at := func(i int, level float64) float64 {
				return min(max(level*float64(children[i].Weight), least[i]), most[i])
			}
			low, high := 0.0, whole
			for range 70 {
				level, sum := (low+high)/2, 0.0
				for i := range children {
					sum += at(i, level)
				}
				if sum <= whole {
					low = level
				} else {
					high = level
				}
			}
			if y == "half the level" {
				low /= 2
			}
			for i, q := range children {
				parts[q.Name][resource] = at(i, low)
			}
		}
	}
	return parts, nil
}
