package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/testcluster"
)

// The answers are those of kube-scheduler v1.34.3.
func TestRecordedPreemptions(t *testing.T) {
	text, err := gzip.NewReader(strings.NewReader(contents(t, "testdata", "preemption.jsonl.gz")))
	if err != nil {
		t.Fatal(err)
	}
	count := 0
	for lines := json.NewDecoder(text); lines.More(); count++ {
		var c struct {
			ID           string
			Cluster, Pod json.RawMessage
			Out          testcluster.Outcome
		}
		if err := lines.Decode(&c); err != nil {
			t.Fatal(err)
		}
		c.Out.Victims = append([]string{}, c.Out.Victims...)
		if got := ask[testcluster.Outcome](t, string(c.Cluster), "preempt", "-f", "-", "--pod", file(t, string(c.Pod))); !reflect.DeepEqual(got, c.Out) {
			t.Errorf("%s: got %+v, want %+v", c.ID, got, c.Out)
		}
	}
	if count != 40 {
		t.Errorf("read %d of the 40 cases", count)
	}
}

func fullNode(name string, priority int, metadata, spec string) string {
	return node(name, "cpu: 4", "", "") + pod("a/on-"+name, name, "cpu: 4", metadata, fmt.Sprint("priority: ", priority, ", ", spec))
}

func TestPreemptGivesReasonsAndCaveats(t *testing.T) {
	const (
		antiAffinity = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}"
		budget       = "---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b, namespace: a}, spec: {selector: {matchLabels: {app: x}}}}\n"
	)
	one, many := fullNode("n", 1, "", ""), ""
	for i := range 101 {
		many += fullNode(fmt.Sprint("n", i), i-200, "", "")
	}
	for _, c := range []struct {
		cluster, spec string
		want          []string
	}{
		{one, "", []string{"preempts 1 pod on n\nReason:   it is the only node on which preemption makes room\n\nVICTIM"}},
		{one + fullNode("o", 2, "", ""), "", []string{"on n\n", "next best node is o", "priority of a victim is lower (1 against 2)"}},
		{fullNode("n", 1, "labels: {app: x}", "") + fullNode("o", 2, "", "") + budget, "", []string{"on o\n", "protected by a disruption budget (0 against 1)"}},
		{one + fullNode("o", 1, "", ""), "", []string{"o costs the same", "Caveat:   this is a tie"}},
		{fullNode("n", 9, "", ""), "", []string{"unschedulable", "too little free cpu, and no pod of lower priority"}},
		{node("n", "cpu: 1", "", ""), "", []string{"unschedulable", "too little cpu, even when empty"}},
		{one, "preemptionPolicy: Never", []string{"unschedulable", "preemptionPolicy is Never"}},
		{many, "", []string{"on n0\n", "all 101 candidate nodes", "sample"}},
		{one, antiAffinity, []string{"not modelled: the pod's required pod anti-affinity"}},
		{one, "topologySpreadConstraints: [{whenUnsatisfiable: DoNotSchedule}]", []string{"topology spread"}},
		{one, "hostNetwork: true, initContainers: [{name: i, ports: [{containerPort: 80}]}]", []string{"host ports"}},
		{one, "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]", []string{"persistent volumes"}},
		{one, "schedulerName: volcano", []string{"the scheduler volcano"}},
		{fullNode("n", 1, "", antiAffinity), "", []string{"not modelled: 1 pod (a/on-n): required pod anti-affinity"}},
		{one + pod("a/waits", "", "cpu: 1", "", "") + "status: {nominatedNodeName: \"n\"}\n", "", []string{"1 pod (a/waits): nominated"}},
	} {
		r := plugin(c.cluster, "preempt", "-f", "-", "--pod", file(t, pod("a/urgent", "", "cpu: 2", "", "priority: 9, "+c.spec)))
		wantText(t, r.stdout+r.stderr, c.want...)
	}
}

func TestPreemptFindsAPodOfTheCluster(t *testing.T) {
	cluster := fullNode("n", 1, "", "") + pod("a/waits", "", "cpu: 2", "", "priority: 9")
	wantText(t, plugin(cluster, "preempt", "-f", "-", "--pod", "a/waits").stdout, "preempts 1 pod on n")
	wantText(t, plugin(cluster, "preempt", "-f", "-", "--pod", "on-n", "-n", "a").stdout, "Answer:   fits", "the pod is already on n")
}

func TestAbsentKindsAreNamed(t *testing.T) {
	r := plugin(node("n", "", "", "")+pod("a/lost", "gone", "cpu: 1", "", ""), "preempt", "-f", "-", "--pod", "a/lost")
	wantText(t, r.stderr, "no poddisruptionbudgets in the input, so", "no priorityclasses", "no runtimeclasses", "1 pod (a/lost): on a node that is not in the input")
}
