package events

import (
	"maps"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// An Object is a [Pod], a [Node] or a [Group].
//
// Each has a Name, which a later object may take again; a UID, which none does;
// and a Version, which rises with each change under that name.
type Object interface {
	identity() identity

	// with returns a copy that shares no memory, and has another UID and version.
	with(uid string, version int) Object
}

type identity struct {
	name, uid string
	version   int
}

// A Pod may name a node or a group that does not exist, yet or any more.
//
// While its UID stays the same, it is bound once, its Phase moves only forward,
// it stays Terminating once it is, and it changes its Group only before it is bound.
type Pod struct {
	Name, UID   string
	Version     int
	Node        string // empty until it is bound
	Group       string
	Phase       Phase
	Terminating bool
	Containers  []Container // one or more
}

// A Container is one of a [Pod].
type Container struct {
	Request props.Resources
	Device  int // which GPU of the node it was given, 0 or 1, once the pod is bound
}

// A Phase is where a [Pod] is in its life. The values are those of Kubernetes.
type Phase string

// The phases of a pod.
const (
	Pending   Phase = "Pending"
	Running   Phase = "Running"
	Succeeded Phase = "Succeeded"
	Failed    Phase = "Failed"
)

// Request returns the sum of what the containers request.
func (p Pod) Request() props.Resources {
	sum := props.Resources{}
	for _, c := range p.Containers {
		for name, amount := range c.Request {
			sum[name] += amount
		}
	}
	return sum
}

// Active reports whether the pod holds resources: it is bound, and has not ended.
func (p Pod) Active() bool { return p.Node != "" && !p.ended() }

func (p Pod) ended() bool { return p.Phase == Succeeded || p.Phase == Failed }

// A Node is a machine. It may have less capacity than its pods request.
type Node struct {
	Name, UID     string
	Version       int
	Capacity      props.Resources
	Zone          string // may be empty
	Unschedulable bool
}

// A Group is what pods belong to: a queue, a quota, a job or a pod group.
type Group struct {
	Name, UID string
	Version   int
	Limit     props.Resources
}

// Objects are those that exist at one time, each kind in the order of its names.
type Objects struct {
	Nodes  []Node
	Groups []Group
	Pods   []Pod
}

func (p Pod) identity() identity   { return identity{p.Name, p.UID, p.Version} }
func (n Node) identity() identity  { return identity{n.Name, n.UID, n.Version} }
func (g Group) identity() identity { return identity{g.Name, g.UID, g.Version} }

func (p Pod) with(uid string, version int) Object {
	p.UID, p.Version, p.Containers = uid, version, slices.Clone(p.Containers)
	for i, c := range p.Containers {
		p.Containers[i].Request = maps.Clone(c.Request)
	}
	return p
}

func (n Node) with(uid string, version int) Object {
	n.UID, n.Version, n.Capacity = uid, version, maps.Clone(n.Capacity)
	return n
}

func (g Group) with(uid string, version int) Object {
	g.UID, g.Version, g.Limit = uid, version, maps.Clone(g.Limit)
	return g
}

func clone(o Object) Object { return o.with(o.identity().uid, o.identity().version) }
