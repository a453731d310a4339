package props

import "maps"

// Resources is an amount of each resource, in whole units of your choosing:
// millicores, bytes, thousandths of a GPU. No amount is negative, and an absent
// resource is an amount of 0.
type Resources map[string]int64

// ResourcesAs copies amounts into a map of your own type, such as a
// map[corev1.ResourceName]int64 or a map[string]float64.
func ResourcesAs[M ~map[K]V, K ~string, V ~int64 | ~uint64 | ~float64](r Resources) M {
	converted := make(M, len(r))
	for name, amount := range r {
		converted[K(name)] = V(amount)
	}
	return converted
}

// A Node is a machine or a device. It may use more than its capacity, as one
// does that has lost a GPU.
type Node struct {
	Name     string
	Capacity Resources
	Used     Resources
}

// A Task is a pod, running or waiting. Tasks of one job are in one queue.
type Task struct {
	Name      string
	Request   Resources
	Priority  int32
	Job       string
	Queue     string
	Start     int64 // in seconds; a later start is a greater number
	Protected bool  // by a disruption budget, say; the laws give it no meaning
}

// A Usage is the model of a [Share]: what one queue or job uses of a total. It
// may use more than the total, or a resource of which the total has none.
type Usage struct {
	Used   Resources
	Total  Resources
	Weight int64 // 1, unless [Shape.Weighted] is set
}

// An Admission is the model of a [Quota]: a request on top of earlier ones.
type Admission struct {
	Limit int64
	Held  []int64
	Asked int64
}

// A Pool is the model of a [Division]: one resource, and the queues that want it.
type Pool struct {
	Capacity int64
	Queues   []Queue
}

// Pools is the model of a [MultiDivision]: a pool for each resource. They list
// the same queues, with the same weights, in the same order.
type Pools map[string]Pool

// A Queue is a claim on a [Pool]. No value is special: a queue without a limit
// has one of at least the capacity, and likewise one that wants all it can get.
type Queue struct {
	Name      string
	Weight    int64 // may be 0
	Demand    int64
	Guarantee int64 // guarantees may add up to more than the capacity
	Limit     int64
	Used      int64 // what it holds now; only [Rounds] draws it
}

// A Preemption is the model of [Victims]: a node, all that runs on it, and a
// task that wants room there.
type Preemption struct {
	Capacity  Resources
	Tasks     []Task
	Preemptor Task
}

// An Offer is the model of a [Filter], a [Count] and a [Score]: one request
// against one node.
type Offer struct {
	Node    Node
	Request Resources
}

// A Batch is the model of a [Placement].
type Batch struct {
	Nodes []Node
	Pods  []Task
}

// Free returns the capacity less what is used, which may be negative.
func (n Node) Free() Resources {
	free := make(Resources, len(n.Capacity))
	maps.Copy(free, n.Capacity)
	free.subtract(n.Used)
	return free
}

// Free returns the capacity less what the tasks request, which may be negative.
func (p Preemption) Free() Resources {
	free := Node{Capacity: p.Capacity}.Free()
	for _, task := range p.Tasks {
		free.subtract(task.Request)
	}
	return free
}
