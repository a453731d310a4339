package k8s

import (
	"maps"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/events"
	"github.com/schedkern/schedkern/props/ranking"
)

// Node converts a model into your Node, which is ready and has room for more pods
// than any model has. The label "zone" becomes topology.kubernetes.io/zone. A Node
// does not say what is used; [Core] adds a pod for that.
func Node[T any, M props.Node | cluster.Node | events.Node | ranking.Node](model M) T {
	var o fields
	switch m := any(model).(type) {
	case props.Node:
		o = node(m.Name, m.Capacity, nil)
	case ranking.Node:
		o = node(m.Name, m.Capacity, nil)
	case cluster.Node:
		o = clusterNode(m)
	case events.Node:
		o = eventNode(m)
	}
	return convert[T](o)
}

func node(name string, capacity props.Resources, modelLabels map[string]string) fields {
	const maxPods = "1024"
	o, room := object("Node", name, 0), resourceList(capacity).with("pods", maxPods)
	o.in("metadata")["labels"] = labels(modelLabels).with("kubernetes.io/hostname", name)
	return o.with("status", fields{"capacity": room, "allocatable": room, "conditions": []fields{{"type": "Ready", "status": "True"}}})
}

// cordoned marks an unschedulable node as kubectl cordon and the node controller do.
func cordoned(node fields, unschedulable bool) fields {
	if unschedulable {
		node["spec"] = fields{"unschedulable": true, "taints": []fields{{"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}}}
	}
	return node
}

// deviceResource counts whole devices.
const deviceResource = "device"

func clusterNode(n cluster.Node) fields {
	capacity := props.Resources{}
	maps.Copy(capacity, n.Capacity)
	for _, d := range n.Devices {
		if !d.Lost {
			capacity[deviceResource]++
		}
	}
	return cordoned(node(n.Name, capacity, n.Labels), n.Unschedulable)
}

func eventNode(n events.Node) fields {
	zone := map[string]string{}
	if n.Zone != "" {
		zone["zone"] = n.Zone
	}
	o := cordoned(node(n.Name, n.Capacity, zone), n.Unschedulable)
	identify(o, n.UID, n.Version)
	return o
}

func labels(model map[string]string) fields {
	all := fields{}
	for name, value := range model {
		all[labelName(name)] = value
	}
	return all
}

func labelName(name string) string {
	if name == "zone" {
		return "topology.kubernetes.io/zone"
	}
	return name
}
