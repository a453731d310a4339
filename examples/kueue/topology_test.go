package kueue_test

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/scheduler"
	"sigs.k8s.io/kueue/pkg/scheduler/flavorassigner"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/events"
	"github.com/schedkern/schedkern/props/k8s"
)

// loadWithTopology is load with topology-aware scheduling, down to single nodes.
func loadWithTopology(c cluster.Cluster) (*scheduler.Cache, []*workload.Info) {
	cache, waiting := load(k8s.Kueue(c))
	name := metav1.ObjectMeta{Name: "default"}
	cache.AddOrUpdateTopology(log, &kueue.Topology{ObjectMeta: name, Spec: kueue.TopologySpec{Levels: []kueue.TopologyLevel{{NodeLabel: corev1.LabelHostname}}}})
	cache.AddOrUpdateResourceFlavor(log, &kueue.ResourceFlavor{ObjectMeta: name, Spec: kueue.ResourceFlavorSpec{TopologyName: new(kueue.TopologyReference("default"))}})
	return cache, waiting
}

// What runs already is not Kueue's, and so counts against nodes but no quota.
func placeOnNodes(c cluster.Cluster) (bound []cluster.Binding, _ error) {
	objects := k8s.Core(c)
	c.Jobs = slices.DeleteFunc(c.Jobs, func(j cluster.Job) bool { return j.Pods[0].Node != "" })
	cache, waiting := loadWithTopology(c)
	for _, node := range k8s.All[*corev1.Node](objects) {
		cache.TASCache().SyncNode(node)
	}
	for _, pod := range k8s.All[*corev1.Pod](objects) {
		cache.TASCache().Update(pod, log)
	}
	snapshot := snapshotOf(cache)
	for _, w := range waiting {
		if assignment, _ := nominate(w, snapshot, nil); assignment.RepresentativeMode() == flavorassigner.Fit {
			queue := snapshot.ClusterQueue(w.ClusterQueue)
			queue.AddUsage(workload.Usage{Quota: assignment.Usage.Quota, TAS: assignment.ComputeTASNetUsage(log, queue, w, nil)})
			for _, pod := range assignment.PodSets {
				bound = append(bound, cluster.Binding{Pod: string(pod.Name), Node: pod.TopologyAssignment.Domains[0].Values[0]})
			}
		}
	}
	return bound, nil
}

func TestTopologyAwarePlacement(t *testing.T) {
	props.Test(t, cluster.Placement[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Gangs | cluster.Selectors | cluster.Cordons | cluster.Overfull}, Place: placeOnNodes,
		Adjust: func(c *cluster.Cluster) {
			asWorkloads(c)
			for _, job := range c.Jobs { // a pod that requests nothing gets no flavor, and so no node
				for i, pod := range job.Pods {
					if len(pod.Request) == 0 {
						job.Pods[i].Request = props.Resources{"cpu": 1}
					}
				}
			}
		},
	}, props.Claim(props.PlacementComplete, cluster.GangLeavesNothing), props.Cases(200), props.Print(k8s.Core[cluster.Cluster]))
}

func topologyCache(view func(*scheduler.ClusterQueueSnapshot) any) props.Suite {
	type cache = *scheduler.Cache
	addPod := func(c cache, p events.Pod) { c.TASCache().Update(k8s.Pod[*corev1.Pod](p), log) }
	addNode := func(c cache, n events.Node) { c.TASCache().SyncNode(k8s.Node[*corev1.Node](n)) }
	return events.Cache[cache]{
		New: func() cache {
			c, _ := loadWithTopology(cluster.Cluster{Nodes: []cluster.Node{{Capacity: props.Resources{"cpu": 1}}}})
			return c
		},
		Pods: events.Handlers[cache, events.Pod]{
			Add: addPod, Update: func(c cache, _, p events.Pod) { addPod(c, p) },
			Delete: func(c cache, p events.Pod, _ bool) {
				c.TASCache().DeletePodByKey(client.ObjectKey{Namespace: "default", Name: p.Name}, log)
			},
		},
		Nodes: events.Handlers[cache, events.Node]{
			Add: addNode, Update: func(c cache, _, n events.Node) { addNode(c, n) },
			Delete: func(c cache, n events.Node, _ bool) { c.TASCache().DeleteNodeByName(n.Name) },
		},
		View: func(c cache) any { return view(snapshotOf(c).ClusterQueue("default")) },
	}
}

func freeCapacity(queue *scheduler.ClusterQueueSnapshot) any {
	free, err := queue.TASFlavors["default"].SerializeFreeCapacityPerDomain()
	must(err)
	return free
}

func TestSerializeFreeCapacity(t *testing.T) {
	props.Test(t, topologyCache(freeCapacity), props.Only(props.CallNoPanic), props.Cases(50),
		props.WaiveIf(props.CallNoPanic, "snapshot-log-panics", func(h events.History) bool {
			return slices.ContainsFunc(h, func(e events.Event) bool { node, ok := e.Object.(events.Node); return ok && !node.Unschedulable })
		}))
}

func TestTopologyCache(t *testing.T) {
	props.Test(t, topologyCache(func(queue *scheduler.ClusterQueueSnapshot) any {
		for i := range 8 { // a usage of nothing on each node gets past snapshot-log-panics
			nothing := workload.TASFlavorUsage{{Values: []string{fmt.Sprint("n", i)}, SinglePodRequests: asMap(nil)}}
			queue.AddUsage(workload.Usage{TAS: workload.TASUsage{"default": nothing}})
		}
		return freeCapacity(queue)
	}), props.Claim(events.CacheRepeats, events.CacheMoves, events.CacheStale), props.Cases(400), props.Print(k8s.Core[events.History]))
}
