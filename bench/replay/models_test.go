package replay_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/bench/replay"
	"github.com/schedkern/schedkern/corpora/trace"
)

func TestNamesOfModels(t *testing.T) {
	for _, c := range []struct {
		pod, node string
		same      bool
	}{
		{"t4", "T4", true},
		{"T4", "Tesla T4", true},
		{"Tesla T4", "T4", true},
		{"G2|P100", "Tesla P100-PCIE-16GB", true},
		{"V100M32", "Tesla V100-SXM2-32GB", true},
		{"A100-80GB", "NVIDIA-A100-SXM4-80GB", true},
		{"RTX4090", "NVIDIA GeForce RTX 4090", true},
		{"V100M16", "Tesla V100-SXM2-32GB", false},
		{"V100", "V100M32", false},
		{"A10", "NVIDIA A100-SXM4-80GB", false},
		{"A10", "NVIDIA A10G", false},
		{"80GB", "NVIDIA H100 80GB HBM3", false},
		{"RTX 3080", "NVIDIA GeForce RTX 3080 Ti", false},
		{"Tesla", "Tesla T4", false},
		{"T4", "", false},
	} {
		study := tinyStudy()
		study.Audit, study.Nodes[0].Model, study.Workloads[0].Pods[0].Models = true, c.node, c.pod
		results := run(t, study)
		want := map[bool]string{true: "is taken to mean", false: "no node has a GPU model"}[c.same]
		if placed := results.Experiments[0].Allocated > 0; placed != c.same || len(results.Warnings) != 1 || !strings.Contains(results.Warnings[0], want) {
			t.Errorf("%q on %q: placed is %v, warnings %q", c.pod, c.node, placed, results.Warnings)
		}
	}
}

func TestSpellingChangesNoResult(t *testing.T) {
	study := randomStudy(1)
	study.Policies = []replay.Policy{fgd(), replay.FGDBalance()}
	want := run(t, study).Summaries()
	for i, n := range study.Nodes {
		study.Nodes[i].Model = strings.NewReplacer("A", "Tesla A", "B", []string{"b", "B"}[i%2]).Replace(n.Model)
	}
	for i, p := range study.Workloads[0].Pods {
		if i%3 == 0 {
			study.Workloads[0].Pods[i].Models = strings.ToLower(p.Models)
		}
	}
	if got := run(t, study).Summaries(); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v\nwant %+v", got, want)
	}
}

func TestPodsThatFitNoNodeAreWarnedOf(t *testing.T) {
	for cause, pod := range map[string]trace.Pod{
		"no node has a GPU model": {Name: "q", GPUs: 1, Milli: 1, Models: "t4"},
		"more GPUs than any node": {Name: "q", CPU: 8000, GPUs: 4, Milli: 1000},
		"more CPU or memory":      {Name: "q", CPU: 8000},
	} {
		study := tinyStudy()
		study.Workloads[0].Pods = append(study.Workloads[0].Pods, pod)
		got := run(t, study).Warnings
		if len(got) != 1 || !strings.HasPrefix(got[0], `1 of the 2 pods of "w", such as "q"`) || !strings.Contains(got[0], cause) {
			t.Errorf("warnings %q, want one of %s", got, cause)
		}
	}
}
