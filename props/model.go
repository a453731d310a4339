package props

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

// Resources is an amount of each resource, in whole units of your choosing:
// millicores, bytes, thousandths of a GPU. No amount is negative, and an absent
// resource is an amount of 0.
type Resources map[string]int64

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
	Used      int64 // what it holds now; only [Settling] draws it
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

func (r Resources) subtract(amounts Resources) {
	for name, amount := range amounts {
		r[name] = max(r[name], math.MinInt64+amount) - amount
	}
}

// add saturates, for amounts that are not negative.
func add(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

// Schedulers disagree on whether a request fits a node that is over-full in a
// resource that the request does not need. So a law faults a function for
// saying yes only if shortage finds a resource, and for saying no only if
// surelyFits holds.

// shortage returns the first resource, by name, of which the request needs more than is free.
func shortage(request, free Resources) (resource string, short bool) {
	for name, amount := range request {
		if amount > 0 && amount > free[name] && (!short || name < resource) {
			resource, short = name, true
		}
	}
	return resource, short
}

// fitError puts a shortage into words.
func fitError(request, free Resources) error {
	if name, short := shortage(request, free); short {
		return fmt.Errorf("the request is for %d %s, and %d is free", request[name], name, free[name])
	}
	return nil
}

func surelyFits(request, free Resources) bool {
	for _, amount := range free {
		if amount < 0 {
			return false
		}
	}
	_, short := shortage(request, free)
	return !short
}

func (r Resources) largest() (amount int64) {
	for _, a := range r {
		amount = max(amount, a)
	}
	return amount
}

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

func (n Node) name() string  { return n.Name }
func (t Task) name() string  { return t.Name }
func (q Queue) name() string { return q.Name }

func (r Resources) validate() error { return nonNegative(slices.Collect(maps.Values(r))...) }
func (n Node) validate() error      { return errors.Join(n.Capacity.validate(), n.Used.validate()) }
func (t Task) validate() error      { return t.Request.validate() }
func (q Queue) validate() error     { return nonNegative(q.Weight, q.Demand, q.Guarantee, q.Limit) }
func (o Offer) validate() error     { return errors.Join(o.Node.validate(), o.Request.validate()) }
func (b Batch) validate() error     { return errors.Join(validateList(b.Nodes), validateList(b.Pods)) }
func (p Pool) validate() error      { return errors.Join(nonNegative(p.Capacity), validateList(p.Queues)) }
func (a Admission) validate() error {
	return errors.Join(nonNegative(a.Limit, a.Asked), nonNegative(a.Held...))
}

func (u Usage) validate() error {
	return errors.Join(u.Used.validate(), u.Total.validate(), nonNegative(u.Weight))
}

func (p Preemption) validate() error {
	return errors.Join(p.Capacity.validate(), p.Preemptor.validate(), validateList(p.Tasks))
}

func (p Pools) validate() (err error) {
	for _, pool := range p {
		err = errors.Join(err, pool.validate())
	}
	return err
}

func nonNegative(amounts ...int64) error {
	if i := slices.IndexFunc(amounts, func(a int64) bool { return a < 0 }); i >= 0 {
		return fmt.Errorf("the amount %d is negative", amounts[i])
	}
	return nil
}

type named interface{ name() string }

func validateList[T interface {
	named
	validate() error
}](items []T) error {
	for i, item := range items {
		if indexOf(items, item.name()) != i {
			return fmt.Errorf("the name %q is used twice", item.name())
		}
		if err := item.validate(); err != nil {
			return err
		}
	}
	return nil
}

func indexOf[T named](items []T, name string) int {
	return slices.IndexFunc(items, func(item T) bool { return item.name() == name })
}
