package main

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/schedkern/schedkern/bench"
	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/corpora/trace"
)

var secretCluster = node("=secret-node", "nvidia.com/gpu: 4, secret.example/licence: 2", "labels: {nvidia.com/gpu.product: secret-model}", "") +
	pod("secret-team/secret-pod", "=secret-node", "nvidia.com/gpu: 2, cpu: 1500m, memory: 1Gi, secret.example/licence: 1",
		"ownerReferences: [{controller: true, kind: Job, name: secret-job}]", "nodeSelector: {nvidia.com/gpu.product: secret-model}") +
	pod("secret-team/idle", "=secret-node", "", "", "")

func exportOf(t *testing.T, flags ...string) (cases, nodes, pods string) {
	dir := t.TempDir()
	ask[exportAnswer](t, secretCluster, append(flags, "export", "-f", "-", "--out", dir)...)
	return contents(t, dir, "cases.jsonl"), contents(t, dir, "nodes.csv"), contents(t, dir, "pods.csv")
}

func TestExportKeepsNamesOnlyIfAsked(t *testing.T) {
	if cases, nodes, pods := exportOf(t); strings.Contains(cases+nodes+pods, "secret") {
		t.Errorf("a name got through:\n%s%s%s", cases, nodes, pods)
	}
	cases, nodes, pods := exportOf(t, "--keep-names=true")
	wantText(t, cases+nodes+pods, "\n'=secret-node,", "secret-team/secret-pod,", "secret-team/Job/secret-job", "secret.example/licence")
}

func TestExportIsInputForBenchAndReplay(t *testing.T) {
	cases, nodeList, podList := exportOf(t)
	nodes, err := trace.ReadNodes("nodes.csv", strings.NewReader(nodeList))
	if want := []trace.Node{{Name: "node-1", CPU: 64000, Memory: 256 << 10, GPUs: 4, Model: "model-1"}}; !reflect.DeepEqual(nodes, want) {
		t.Errorf("got %+v, %v", nodes, err)
	}
	pods, err := trace.ReadPods("pods.csv", strings.NewReader(podList))
	if want := []trace.Pod{{Name: "pod-1", CPU: 1500, Memory: 1024, GPUs: 2, Milli: 1000, Models: "model-1"}}; !reflect.DeepEqual(pods, want) {
		t.Errorf("got %+v, %v", pods, err)
	}
	wantText(t, cases, `"nodes":[{"cpu":62500,"gpus":[0,0,1000,1000],"model":"model-1"}]`)

	suite, err := bench.Cases(corpora.Read("cases.jsonl", strings.NewReader(cases)), "")
	if err != nil {
		t.Fatal(err)
	}
	result, err := suite.Run(t.Context(), bench.Options{Samples: bench.MinSamples, SampleTime: time.Microsecond})
	var timed strings.Builder
	if err != nil || len(result.Refused) > 0 || result.File.Write(&timed) != nil {
		t.Fatal(err, result.Refused)
	}
	wantText(t, timed.String(), "workload=frag-score-1-cluster/", "workload=drf-sort-2-cluster/", "workload=kube-plan-1-cluster/")
}
