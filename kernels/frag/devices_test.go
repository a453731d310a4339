package frag_test

import (
	"testing"

	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
)

// toFragsGPUs makes GPUs alike and without slots, and leaves each pod one
// container, which takes either whole GPUs or a part of one.
func toFragsGPUs(c *cluster.Cluster) {
	for _, node := range c.Nodes {
		for i := range node.Devices {
			node.Devices[i].Capacity, node.Devices[i].Slots = props.Resources{"memory": frag.Whole}, 0
		}
	}
	for _, job := range c.Jobs {
		for i, pod := range job.Pods {
			job.Pods[i].Containers = pod.Containers[:min(len(pod.Containers), 1)]
			if len(pod.Containers) > 0 && pod.Containers[0].Share != nil {
				part := &pod.Containers[0]
				part.Count, part.Devices = 1, part.Devices[:min(len(part.Devices), 1)]
				part.Share = props.Resources{"memory": min(part.Share["memory"], frag.Whole-1)}
			}
		}
	}
}

// gpuRequest is what a pod takes of each GPU, and of how many.
func gpuRequest(pod cluster.Pod) (milli, count int) {
	for _, c := range pod.Containers {
		if milli, count = frag.Whole, c.Count; c.Share != nil {
			milli = int(c.Share["memory"])
		}
	}
	return milli, count
}

func freeGPUs(c cluster.Cluster, node cluster.Node) (free []int) {
	for _, d := range node.Devices {
		left := frag.Whole
		for _, pod := range c.Pods() {
			milli, count := gpuRequest(pod)
			for i := 0; pod.Node == node.Name && i < count; i++ {
				if pod.Containers[0].Devices[i] == d.Name {
					left -= milli
				}
			}
		}
		free = append(free, max(left, 0))
	}
	return free
}

func placeOnGPUs(c cluster.Cluster) (bindings []cluster.Binding, _ error) {
	var nodes []frag.Node
	for _, n := range c.Nodes {
		nodes = append(nodes, check.Must(frag.NewNode(c.Free(n.Name)["cpu"], freeGPUs(c, n), "")))
	}
	kernel := check.Must(frag.NewCluster(suiteTable, nodes, isa.Best))
	for _, pod := range c.Pods() {
		milli, count := gpuRequest(pod)
		p := check.Must(frag.NewPod(pod.Request["cpu"], milli, count, ""))
		if i, best := kernel.Best(&p); i >= 0 && pod.Node == "" {
			node, devices := check.Must(kernel.Node(i)), []string{}
			for _, gpu := range node.AppendGPUs(nil, &p, best.GPU()) {
				devices = append(devices, c.Nodes[i].Devices[gpu].Name)
			}
			bindings = append(bindings, cluster.Binding{Pod: pod.Name, Node: c.Nodes[i].Name, Devices: [][]string{devices}})
			if err := kernel.Place(i, &p, best.GPU()); err != nil {
				return nil, err
			}
		}
	}
	return bindings, nil
}

func TestDevicesSuite(t *testing.T) {
	props.Test(t, cluster.Placement[cluster.Cluster]{
		Shape:  cluster.Shape{With: cluster.SharedDevices, Resources: []string{"cpu"}, Max: frag.Whole},
		Adjust: toFragsGPUs, Place: placeOnGPUs,
	}, props.Claim(props.PlacementComplete, cluster.PlacementExhaustive, props.CallRepeatable), props.Cases(500))
}
