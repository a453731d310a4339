package cluster

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/props"
)

func (c Container) whole() bool { return len(c.Share) == 0 }

// count is how many devices the container needs on a node.
func (c Container) count(n Node) int {
	if c.Count == All {
		return max(count(n.Devices, func(d Device) bool { return !d.Lost }), 1)
	}
	return c.Count
}

// holders returns the containers that run on a node.
func (c Cluster) holders(node string) (holders []Container) {
	for _, pod := range c.Pods() {
		if pod.Node == node {
			holders = append(holders, pod.Containers...)
		}
	}
	return holders
}

// load returns those of the containers that hold the device, and what they leave of it.
func (d Device) load(containers []Container) (users []Container, free props.Resources) {
	users, free = filter(containers, func(c Container) bool { return slices.Contains(c.Devices, d.Name) }), props.Resources{}
	add(free, d.Capacity, 1)
	for _, user := range users {
		add(free, user.Share, -1)
	}
	return users, free
}

// takes reports whether the device has room for one more container. Some
// schedulers close a device once any part of it is used up, so that is not sure.
func (d Device) takes(c Container, holders []Container, sure bool) bool {
	users, free := d.load(holders)
	switch {
	case d.Lost, d.Slots > 0 && len(users) >= d.Slots, slices.ContainsFunc(users, Container.whole):
		return false
	case sure && len(needed(free)) < len(free), sure && len(users) > 0 && c.Share["cores"] >= 100:
		return false
	case c.whole():
		return len(users) == 0
	}
	return fits(c.Share, free, sure)
}

// assign calls found with each way to give the containers devices, after those
// already chosen. It reports whether every choice leads
// to such a way, so that a scheduler which never goes back finds one.
func (n Node) assign(containers, holders []Container, chosen [][]string, strict bool, found func([][]string)) (sure bool) {
	if len(containers) == 0 {
		found(chosen)
		return true
	}
	c := containers[0]
	usable := filter(n.Devices, func(d Device) bool { return d.takes(c, holders, strict) })
	sure = count(usable, func(d Device) bool { return d.takes(c, holders, true) }) >= c.count(n) &&
		(c.Count != All || len(usable) == len(n.Devices))
	if strict && !sure {
		return false
	}
	for _, c.Devices = range subsets(usable, c.count(n)) {
		sure = n.assign(containers[1:], append(slices.Clip(holders), c), append(slices.Clip(chosen), c.Devices), strict, found) && sure
	}
	return sure
}

func subsets(devices []Device, size int) (all [][]string) {
	if size <= 0 {
		return [][]string{nil}
	}
	for i, d := range devices {
		for _, rest := range subsets(devices[i+1:], size-1) {
			all = append(all, append([]string{d.Name}, rest...))
		}
	}
	return all
}

func (t turn) devicesGranted() error {
	return each(t.Bind, func(b Binding) error {
		_, pod := t.after.pod(b.Pod)
		node := t.after.node(b.Node)
		if extra := b.Devices[min(len(pod.Containers), len(b.Devices)):]; len(slices.Concat(extra...)) > 0 {
			return fmt.Errorf("%s has %d containers that need devices, and gets devices for %d", b.Pod, len(pod.Containers), len(b.Devices))
		}
		return each(pod.Containers, func(c Container) error {
			for i, name := range c.Devices {
				switch d := find(node.Devices, name); {
				case d.Name == "":
					return fmt.Errorf("%s gets %q, which is no device of %s", b.Pod, name, b.Node)
				case d.Lost:
					return fmt.Errorf("%s gets %s, which is lost", b.Pod, name)
				case slices.Contains(c.Devices[:i], name):
					return fmt.Errorf("%s of %s gets %s twice", c.Name, b.Pod, name)
				}
			}
			if len(c.Devices) != c.count(node) {
				return fmt.Errorf("%s of %s needs %d devices, and gets %d", c.Name, b.Pod, c.count(node), len(c.Devices))
			}
			return nil
		})
	})
}

func (t turn) devicesWithinCapacity() error {
	return each(t.Bind, func(b Binding) error {
		_, pod := t.after.pod(b.Pod)
		holders := t.after.holders(b.Node)
		return each(t.after.node(b.Node).Devices, func(d Device) error {
			own, _ := d.load(pod.Containers)
			users, free := d.load(holders)
			return each(own, func(c Container) error {
				switch {
				case len(users) > 1 && slices.ContainsFunc(users, Container.whole):
					return fmt.Errorf("%s of %s serves %d containers, though one needs all of it", d.Name, b.Node, len(users))
				case d.Slots > 0 && len(users) > d.Slots:
					return fmt.Errorf("%s of %s has %d slots, and serves %d containers", d.Name, b.Node, d.Slots, len(users))
				}
				return overdrawn(d.Name+" of "+b.Node, c.Share, d.Capacity, free)
			})
		})
	})
}
