package cluster

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// This file holds the laws on packing and spreading.

const (
	needsNodes   = "a pod that is placed, and two nodes with room of which one is clearly fuller"
	needsDevices = "a container that is placed, and two devices of one size of which one is clearly fuller"
)

var policyLaws = []law[placement]{{
	name: props.ScorePacks, check: alone(packing.ofNodes),
	says: "A pod goes to no node while a clearly fuller one of that size has room.", needs: needsNodes,
}, {
	name: props.ScoreSpreads, check: alone(spreading.ofNodes),
	says: "A pod goes to no node while a clearly emptier one of that size has room.", needs: needsNodes,
}, {
	name: DevicesPack, claim: true, about: SharedDevices, check: alone(packing.ofDevices),
	says: "A container gets no device while a clearly fuller one of that size on its node has room.", needs: needsDevices,
}, {
	name: DevicesSpread, claim: true, about: SharedDevices, check: alone(spreading.ofDevices),
	says: "A container gets no device while a clearly emptier one of that size on its node has room.", needs: needsDevices,
}}

// A policy is what a scheduler prefers a node or a device to be.
type policy string

const (
	packing   policy = "fuller"
	spreading policy = "emptier"
)

// A room is what a node or a device has left.
type room struct {
	name           string
	capacity, free props.Resources
	users          int // of a device
}

// clearlyFuller holds however resources are weighted and scores are rounded: r has
// no more of anything, and less by a tenth of the capacity of all that is requested.
func (r room) clearlyFuller(other room, request props.Resources) bool {
	wanted := needed(request)
	return len(wanted) > 0 && maps.Equal(r.capacity, other.capacity) && r.users >= other.users && fits(r.free, other.free, true) &&
		every(wanted, func(name string) bool { return 10*(other.free[name]-r.free[name]) >= max(r.capacity[name], 1) })
}

func (p policy) judge(pod string, request props.Resources, chosen, other room) error {
	fuller, emptier := other.clearlyFuller(chosen, request), chosen.clearlyFuller(other, request)
	if (p == packing && fuller) || (p == spreading && emptier) {
		return fmt.Errorf("asked for alone, on nodes as large as the largest, %s goes to %s, though %s is %s and has room", pod, chosen.name, other.name, p)
	}
	return exercisedIf(fuller || emptier)
}

// alone asks again for each pod that was placed, with no other pod waiting and
// only its first container, since the order in which several were served is not
// known. All nodes are made the same size, so that they can be compared.
func alone(check func(turn) error) func(placement) error {
	return func(t placement) error {
		return each(t.Out.Bind, func(b Binding) error {
			c := t.In.withPods(func(p *Pod) bool {
				if p.Name == b.Pod && p.ready() {
					p.Containers = p.Containers[:min(len(p.Containers), 1)]
				}
				return p.runs() || p.Name == b.Pod
			})
			c.Jobs = filter(c.Jobs, func(j Job) bool { return len(j.Pods) > 0 })
			c.Nodes = edited(c.Nodes, func(n *Node) { n.Capacity = t.In.largestNode() })
			d, err := t.Ask(c.clone())
			if err != nil || len(d.Bind) != 1 {
				return cmp.Or(err, props.ErrNotExercised)
			}
			return ifValid(check)(newTurn(c, d))
		})
	}
}

// largestNode has the most of each resource that any node has.
func (c Cluster) largestNode() props.Resources {
	most := props.Resources{}
	for _, n := range c.Nodes {
		for resource, amount := range n.Capacity {
			most[resource] = max(most[resource], amount)
		}
	}
	return most
}

func (p policy) ofNodes(t turn) error {
	c := t.before
	job, pod := c.pod(t.Bind[0].Pod)
	roomOn := func(n Node) room { return room{name: n.Name, capacity: n.Capacity, free: c.Free(n.Name)} }
	return each(c.Nodes, func(n Node) error {
		if len(pod.Containers) > 0 || job.SpreadBy != "" || !job.selects(n) || !fits(pod.Request, c.Free(n.Name), true) {
			return props.ErrNotExercised
		}
		return p.judge(pod.Name, pod.Request, roomOn(c.node(t.Bind[0].Node)), roomOn(n))
	})
}

func (p policy) ofDevices(t turn) error {
	_, pod := t.after.pod(t.Bind[0].Pod)
	if len(pod.Containers) != 1 {
		return props.ErrNotExercised
	}
	c, devices, holders := pod.Containers[0], t.before.node(pod.Node).Devices, t.before.holders(pod.Node)
	roomOn := func(d Device) room {
		users, free := d.load(holders)
		return room{d.Name, d.Capacity, free, len(users)}
	}
	return each(c.Devices, func(name string) error {
		chosen := find(devices, name)
		return each(devices, func(d Device) error {
			if slices.Contains(c.Devices, d.Name) || d.Slots != chosen.Slots || !d.takes(c, holders, true) {
				return props.ErrNotExercised
			}
			return p.judge(pod.Name, c.Share, roomOn(chosen), roomOn(d))
		})
	})
}
