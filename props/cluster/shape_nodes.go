package cluster

import (
	"cmp"
	"strconv"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

const maxDevices = 4

func (g *generator) drawNodes() (capacities []map[string]level) {
	most := cmp.Or(g.shape.MaxNodes, 4)
	if g.scenario == admitting || g.oneNode {
		most = 1
	}
	g.cluster.Nodes = draw.List(g.Source, 1, most, func(i int) Node {
		capacities = append(capacities, g.levels())
		return Node{Name: "n" + strconv.Itoa(i), Labels: g.labels(0.85), Devices: g.devices(), Unschedulable: g.sometimes(Cordons, 0.3)}
	})
	return capacities
}

// labels draws each label that is in use with the given chance.
func (g *generator) labels(chance float64) map[string]string {
	labels := map[string]string{}
	if g.on&(Spread|Selectors) != 0 {
		if has, zone := g.Chance(chance), draw.OneOf(g.Source, g.zones...); has {
			labels["zone"] = zone
		}
	}
	if g.on.has(Selectors) {
		if has, pool := g.Chance(chance), draw.OneOf(g.Source, "x", "y"); has {
			labels["pool"] = pool
		}
	}
	if len(labels) == 0 {
		return nil
	}
	return labels
}

func (g *generator) devices() []Device {
	if !g.on.has(Devices) {
		return nil
	}
	usual := g.Int64(1, g.max)
	return orNil(draw.List(g.Source, 0, maxDevices, func(i int) Device {
		d := Device{Name: "gpu" + strconv.Itoa(i), Lost: g.sometimes(Overfull, 0.15)}
		if g.on.has(SharedDevices) {
			d.Capacity = props.Resources{"memory": usual, "cores": 100}
			if differs, memory := g.Chance(0.2), g.Int64(0, g.max); differs {
				d.Capacity["memory"] = memory
			}
			d.Slots = draw.OneOf(g.Source, 0, 0, 1, 2, 2, 3)
		}
		return d
	}))
}

func (g *generator) setCapacities(capacities []map[string]level) {
	c := g.cluster
	demand, usage := c.Demand(""), c.Usage("")
	for i, node := range c.Nodes {
		used := props.Resources{}
		add(used, c.Free(node.Name), -1)
		drawn, capacity := g.levelsAt(capacities[i], used), props.Resources{}
		for _, resource := range g.resources {
			amount, set := drawn[resource]
			roomy := used[resource] + demand[resource] - usage[resource]
			switch {
			case g.scarce:
				amount = max(used[resource], (roomy-used[resource])/2)
			case g.scenario == admitting, g.roomy, !set && (g.scenario == placing || g.scenario == cycling):
				amount = roomy
			case !set, !g.on.has(Overfull) && amount < used[resource]:
				amount = used[resource]
			}
			if set || amount > 0 {
				capacity[resource] = amount
			}
		}
		c.Nodes[i].Capacity = capacity
	}
}
