package props

import "maps"

// A model is an input in the terms that laws are stated in.
type model[M any] interface {
	// arranged returns a deep copy, with its lists in the given order.
	arranged(order) M
	validate() error
}

// An order is a way to rearrange a list. Reversing swaps every pair, and
// rotating moves the ends inward, so together they show any use of position.
type order int

const (
	asListed order = iota
	reversed
	rotated
)

func arrange[T any](items []T, o order, clone func(T) T) []T {
	arranged := make([]T, len(items))
	for i := range items {
		arranged[i] = clone(items[[...]int{asListed: i, reversed: len(items) - 1 - i, rotated: (i + 1) % len(items)}[o]])
	}
	return arranged
}

func itself[T any](v T) T { return v }

func (n Node) clone() Node { return Node{n.Name, maps.Clone(n.Capacity), maps.Clone(n.Used)} }

func (t Task) clone() Task {
	t.Request = maps.Clone(t.Request)
	return t
}

func (n Node) arranged(order) Node { return n.clone() }

func (u Usage) arranged(order) Usage { return Usage{maps.Clone(u.Used), maps.Clone(u.Total), u.Weight} }

func (o Offer) arranged(order) Offer { return Offer{o.Node.clone(), maps.Clone(o.Request)} }

func (a Admission) arranged(o order) Admission {
	return Admission{a.Limit, arrange(a.Held, o, itself), a.Asked}
}

func (p Pool) arranged(o order) Pool { return Pool{p.Capacity, arrange(p.Queues, o, itself)} }

func (p Pools) arranged(o order) Pools {
	arranged := make(Pools, len(p))
	for resource, pool := range p {
		arranged[resource] = pool.arranged(o)
	}
	return arranged
}

func (p Preemption) arranged(o order) Preemption {
	return Preemption{maps.Clone(p.Capacity), arrange(p.Tasks, o, Task.clone), p.Preemptor.clone()}
}

func (b Batch) arranged(o order) Batch {
	return Batch{arrange(b.Nodes, o, Node.clone), arrange(b.Pods, o, Task.clone)}
}
