package k8s

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
)

const volcanoAPI = "scheduling.volcano.sh/v1beta1"

// Volcano converts a cluster as [Core] does, and adds a Queue for each queue and a
// PodGroup for each job. The queues at the top are under "root"; jobs without a
// queue are in "default".
//
// A guarantee is also what the Queue deserves, and a limit is its capability. A weight
// of 0 becomes 1, the least that Volcano takes, and borrowing and lending limits are
// left out. Containers ask for devices as vGPUs, and those of running pods are in
// the annotation that Volcano reads; nodes lack the device plugin's annotations.
func Volcano(c cluster.Cluster) (o Objects) {
	for _, n := range c.Nodes {
		o.add(cordoned(node(n.Name, n.Capacity, n.Labels), n.Unschedulable))
	}
	o.add(volcanoQueue(cluster.Queue{Name: "root"}, nil))
	if len(c.Queues) == 0 {
		o.add(volcanoQueue(cluster.Queue{Name: "default", Parent: "root"}, nil))
	}
	for _, q := range c.Queues {
		q.Parent = cmp.Or(q.Parent, "root")
		o.add(volcanoQueue(q, guarantee(c, q)))
	}
	for _, job := range c.Jobs {
		o.add(append(pod{priority: job.Priority}.classes(), podGroup(job))...)
		for _, p := range job.Pods {
			made := o.addPod(jobPod(job, p, vGPUs))
			made.in("spec")["schedulerName"] = "volcano"
			made.in("metadata")["annotations"] = fields{"scheduling.k8s.io/group-name": job.Name}.with("volcano.sh/vgpu-ids-new", heldVGPUs(c, p))
		}
	}
	return o
}

func volcanoQueue(q cluster.Queue, guarantee props.Resources) fields {
	spec := fields{"weight": max(q.Weight, 1), "reclaimable": true}.
		with("parent", q.Parent).
		with("deserved", resourceList(guarantee)).
		with("guarantee", fields{}.with("resource", resourceList(guarantee))).
		with("capability", resourceList(q.Limit))
	return object("Queue", q.Name, 0).with("spec", spec).with("status", fields{"state": "Open"})
}

func podGroup(job cluster.Job) fields {
	members, least, phase := max(job.MinPods, 1), props.Resources{}, "Pending"
	for _, p := range job.Pods[:min(members, len(job.Pods))] {
		addTo(least, p.Request)
	}
	if slices.ContainsFunc(job.Pods, runs) {
		phase = "Running"
	}
	spec := fields{"queue": cmp.Or(job.Queue, "default"), "minMember": members}.
		with("minResources", resourceList(least)).
		with("priorityClassName", priorityClassName(job.Priority))
	return namespaced("PodGroup", job.Name, job.Created).with("spec", spec).with("status", fields{"phase": phase})
}

func runs(p cluster.Pod) bool { return p.Node != "" }

func vGPUs(c cluster.Container) props.Resources {
	request := props.Resources{"volcano.sh/vgpu-number": int64(c.Count)}
	if len(c.Share) == 0 {
		request["volcano.sh/vgpu-cores"] = 100
	}
	for name, amount := range c.Share {
		request["volcano.sh/vgpu-"+name] = amount
	}
	return request
}

// heldVGPUs writes "device,type,memory,cores:" for each device, and ";" between containers.
func heldVGPUs(c cluster.Cluster, p cluster.Pod) string {
	at := slices.IndexFunc(c.Nodes, func(n cluster.Node) bool { return n.Name == p.Node })
	if at < 0 {
		return ""
	}
	held := make([]string, len(p.Containers))
	for i, container := range p.Containers {
		for _, d := range c.Nodes[at].Devices {
			share := container.Share
			if len(share) == 0 {
				share = props.Resources{"memory": d.Capacity["memory"], "cores": 100}
			}
			if slices.Contains(container.Devices, d.Name) {
				held[i] += fmt.Sprintf("%s,NVIDIA,%d,%d:", d.Name, share["memory"], share["cores"])
			}
		}
	}
	return strings.Join(held, ";")
}
