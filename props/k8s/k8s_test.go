package k8s_test

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/amounts"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/events"
	"github.com/schedkern/schedkern/props/k8s"
	"github.com/schedkern/schedkern/props/ranking"
)

// That an API server accepts the objects is tested in cmd/kubectl-schedkern.

func want(t *testing.T, text string, values ...any) {
	t.Helper()
	if got := strings.TrimSpace(fmt.Sprintln(values...)); got != text {
		t.Errorf("got  %s\nwant %s", got, text)
	}
}

func TestUnits(t *testing.T) {
	for _, c := range []struct {
		name   string
		amount int64
		want   string
	}{
		{"cpu", 0, "map[cpu:0]"},
		{"cpu", 1024, "map[cpu:1024m]"},
		{"cpu", 1024_000, "map[cpu:1024]"},
		{"memory", 1000, "map[memory:1000]"},
		{"memory", 1025 << 10, "map[memory:1025Ki]"},
		{"memory", 1 << 62, "map[memory:4194304Ti]"},
		{"memory", math.MaxInt64, "map[memory:9223372036854775807]"},
		{"gpu", 1024, "map[nvidia.com/gpu:1024]"},
		{"fpga", 1, "map[example.com/fpga:1]"},
		{"amd.com/gpu", 1, "map[amd.com/gpu:1]"},
	} {
		want(t, c.want, k8s.ResourceList[ResourceList](props.Resources{c.name: c.amount}))
	}
}

func TestPodWithSidecarAndOverhead(t *testing.T) {
	objects := k8s.Core(amounts.Pod{
		Init:       []amounts.Container{{Name: "proxy", Request: props.Resources{"cpu": 100}, Sidecar: true}, {Name: "setup"}},
		Containers: []amounts.Container{{Name: "main", Request: props.Resources{"cpu": 2000, "gpu": 1}}},
		Overhead:   props.Resources{"memory": 1 << 20},
	})
	spec, class := k8s.All[Pod](objects)[0].Spec, k8s.All[RuntimeClass](objects)[0]
	want(t, "[{proxy Always {map[cpu:100m] map[]}} {setup  {map[] map[]}}]", spec.InitContainers)
	want(t, "[{main  {map[cpu:2 nvidia.com/gpu:1] map[nvidia.com/gpu:1]}}]", spec.Containers)
	want(t, "map[memory:1Mi] map[memory:1Mi] true", spec.Overhead, class.Overhead.PodFixed, spec.RuntimeClassName == class.Metadata.Name)
}

func TestPrioritiesAreLoweredInOrder(t *testing.T) {
	var batch props.Batch
	for i, priority := range []int32{math.MaxInt32, 1e9, 1e9 + 1, 1e9, 1e9 - 1, 7, 0, math.MinInt32} {
		batch.Pods = append(batch.Pods, props.Task{Name: fmt.Sprint("p", i), Priority: priority})
	}
	objects, values := k8s.Core(batch), map[string]int32{}
	for _, class := range k8s.All[PriorityClass](objects) {
		values[class.Metadata.Name] = class.Value
	}
	var priorities []int32
	for _, p := range k8s.All[Pod](objects) {
		if priorities = append(priorities, p.Spec.Priority); values[p.Spec.PriorityClassName] != p.Spec.Priority {
			t.Errorf("%s differs from its class", p.Metadata.Name)
		}
	}
	want(t, "[1000000000 999999998 999999999 999999998 999999997 7 0 -2147483648] 6", priorities, len(k8s.All[PriorityClass](objects)))
}

func TestBudgetSelectsOnlyItsPod(t *testing.T) {
	objects := k8s.Core(props.Preemption{Tasks: []props.Task{{Name: "a"}, {Name: "b", Protected: true}}, Preemptor: props.Task{Name: "c"}})
	pods := k8s.All[Pod](objects)
	want(t, "[{{{map[app.kubernetes.io/name:b]}}}]", k8s.All[PodDisruptionBudget](objects))
	want(t, "map[] map[app.kubernetes.io/name:b]", pods[0].Metadata.Labels, pods[1].Metadata.Labels)
}

func TestUsageBecomesPods(t *testing.T) {
	node := ranking.Node{Name: "n0", Used: props.Resources{"cpu": 1}, Reserved: props.Resources{"cpu": 2}}
	var got []any
	for _, p := range k8s.All[Pod](k8s.Core(ranking.Candidates{Nodes: []ranking.Node{node}, Request: props.Resources{"cpu": 3}})) {
		got = append(got, p.Metadata.Name+"@"+p.Spec.NodeName, p.Spec.Containers[0].Resources.Requests["cpu"])
	}
	want(t, "n0-used@n0 1m n0-reserved@n0 2m pending@ 3m", got...)
}

// busy has most of what a cluster can have.
var busy = cluster.Cluster{
	Nodes: []cluster.Node{
		{Name: "n0", Capacity: props.Resources{"cpu": 9000}, Devices: []cluster.Device{{Name: "gpu0"}, {Name: "gpu1", Lost: true}}},
		{Name: "n1", Unschedulable: true},
	},
	Queues: []cluster.Queue{
		{Name: "top", Guarantee: props.Resources{"cpu": 5000}},
		{Name: "left", Parent: "top", Weight: 3, Guarantee: props.Resources{"cpu": 2000}, Limit: props.Resources{"cpu": 6000}, BorrowLimit: props.Resources{"cpu": 1000}},
		{Name: "right", Parent: "top", Weight: 1, Guarantee: props.Resources{"cpu": 1000}, LendLimit: props.Resources{"cpu": 0}},
	},
	Jobs: []cluster.Job{
		{Name: "old", Queue: "left", Pods: []cluster.Pod{{Name: "old-0", Node: "n0", Terminating: true}, {Name: "old-1"}}},
		{Name: "new", Queue: "right", Created: 61, MinPods: 2, NodeSelector: map[string]string{"zone": "a"}, SpreadBy: "zone", MaxSkew: 2, Pods: []cluster.Pod{
			{Name: "new-0", Request: props.Resources{"cpu": 500}, Gated: true},
			{Name: "new-1", Request: props.Resources{"cpu": 500}, Containers: []cluster.Container{{Name: "c0", Count: 2}}},
			{Name: "new-2", Request: props.Resources{"cpu": 500}},
		}},
	},
}

func TestCluster(t *testing.T) {
	objects := k8s.Core(busy)
	nodes, pods := k8s.All[Node](objects), k8s.All[Pod](objects)
	want(t, "map[cpu:9 example.com/device:1 pods:1024] false true", nodes[0].Status.Allocatable, nodes[0].Spec.Unschedulable, nodes[1].Spec.Unschedulable)
	want(t, "n0 Running true Pending false", pods[0].Spec.NodeName, pods[0].Status.Phase, pods[0].Metadata.DeletionTimestamp != nil, pods[1].Status.Phase, pods[1].Metadata.DeletionTimestamp != nil)
	gated := pods[2].Spec
	want(t, "1 map[topology.kubernetes.io/zone:a] [{topology.kubernetes.io/zone 2}]", len(gated.SchedulingGates), gated.NodeSelector, gated.TopologySpreadConstraints)
	want(t, "2025-01-01 00:01:01 +0000 UTC map[example.com/device:2]", pods[3].Metadata.CreationTimestamp, pods[3].Spec.Containers[1].Resources.Limits)
}

func TestVolcano(t *testing.T) {
	objects := k8s.Volcano(busy)
	queues := k8s.All[Queue](objects)
	want(t, "{root 1 map[cpu:5] map[]} {top 3 map[cpu:2] map[cpu:6]}", queues[1].Spec, queues[2].Spec)
	want(t, "[{{left 1 map[]} {Running}} {{right 2 map[cpu:1]} {Pending}}]", k8s.All[PodGroup](objects))
	want(t, "true", k8s.All[Node](objects)[1].Spec.Unschedulable)
}

func TestKueue(t *testing.T) {
	objects := k8s.Kueue(busy)
	queues := k8s.All[ClusterQueue](objects)
	want(t, "{ [{[{[{cpu 2  }]}]}]}", k8s.All[Cohort](objects)[0].Spec) // its own part of the 5
	want(t, "{top [{[{[{cpu 2 1 }]}]}]} {top [{[{[{cpu 1  0}]}]}]}", queues[0].Spec, queues[1].Spec)
	want(t, "[{{left [{old-0}]} {{left}}} {{right [{new-0} {new-1} {new-2}]} {{}}}]", k8s.All[Workload](objects))

	alone := k8s.All[ClusterQueue](k8s.Kueue(cluster.Cluster{Nodes: busy.Nodes}))[0]
	want(t, "default { [{[{[{cpu 9  }]}]}]}", alone.Metadata.Name, alone.Spec)
}

func TestAPodThatIsMadeAgainHasAnotherUID(t *testing.T) {
	pod := func(uid string, version int) events.Pod { return events.Pod{Name: "p", UID: uid, Version: version} }
	first, updated, again := k8s.Pod[Pod](pod("u1", 1)).Metadata, k8s.Pod[Pod](pod("u1", 2)).Metadata, k8s.Pod[Pod](pod("u2", 3)).Metadata
	want(t, "true false 2", first.UID == updated.UID, first.UID == again.UID, updated.ResourceVersion)

	last := k8s.All[Pod](k8s.Core(events.History{{Kind: events.Add, Object: pod("u1", 1)}, {Kind: events.Update, Object: pod("u2", 3)}}))
	want(t, "1 true", len(last), last[0].Metadata.UID == again.UID)
}

func TestDrawnPodsVaryAndTie(t *testing.T) {
	uuid := regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`)
	seen := map[string]int{}
	for seed := range uint64(200) {
		s := draw.NewSource(seed)
		a, b := k8s.DrawPod[Pod](s), k8s.DrawPod[Pod](s)
		if !uuid.MatchString(a.Metadata.UID) || (a.Metadata.UID == b.Metadata.UID) != (a.Metadata.Name == b.Metadata.Name) {
			t.Fatalf("bad UIDs: %+v and %+v", a.Metadata, b.Metadata)
		}
		seen[fmt.Sprint("ages tie: ", a.Metadata.CreationTimestamp.Equal(b.Metadata.CreationTimestamp))]++
		seen[fmt.Sprint("priorities tie: ", a.Spec.Priority == b.Spec.Priority)]++
		for _, c := range a.Spec.InitContainers {
			seen["restarts: "+c.RestartPolicy]++
		}
	}
	for _, n := range seen {
		if n < 20 || len(seen) != 6 {
			t.Fatal(seen)
		}
	}
}

func TestPodsAsYAML(t *testing.T) {
	pod := json.RawMessage(`{"metadata": {"name": "no", "labels": {"a: b": "1", "c": "x\ny", "d": ""}},
		"spec": {"priority": 5, "priorityClassName": "high", "activeDeadlineSeconds": 9007199254740993,
			"containers": [{"name": "c", "args": ["-v", "run"], "resources": {}, "env": []}], "hostname": null}}`)
	_, got, _ := strings.Cut(k8s.Pods([]json.RawMessage{pod}).String(), "  value: 5\n")
	want(t, `- apiVersion: v1
  kind: Pod
  metadata:
    labels:
      "a: b": "1"
      c: "x\ny"
      d: ""
    name: "no"
  spec:
    activeDeadlineSeconds: 9007199254740993
    containers:
    - args:
      - "-v"
      - run
      env: []
      name: c
      resources: {}
    hostname: null
    priority: 5
    priorityClassName: high
kind: List`, got)
}

func TestMisuseIsNamed(t *testing.T) {
	asking := func(c cluster.Container) cluster.Cluster {
		return cluster.Cluster{Jobs: []cluster.Job{{Pods: []cluster.Pod{{Containers: []cluster.Container{c}}}}}}
	}
	for says, misuse := range map[string]func(){
		"cannot make a int":              func() { k8s.Pod[int](props.Task{}) },
		"named after none of the kinds":  func() { k8s.All[Container](k8s.Objects{}) },
		"turn off cluster.SharedDevices": func() { k8s.Core(asking(cluster.Container{Count: 1, Share: props.Resources{"memory": 1}})) },
		"turn off cluster.AllDevices":    func() { k8s.Core(asking(cluster.Container{Count: cluster.All})) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, says) {
					t.Errorf("got %q, want a panic that says %q", got, says)
				}
			}()
			misuse()
		}()
	}
}
