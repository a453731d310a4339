package frag_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/family"
	fragfamily "github.com/schedkern/schedkern/internal/family/frag"
	"github.com/schedkern/schedkern/internal/files/strictjson"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/internal/check"
)

// expect holds both versions to one answer, or to a refusal that names the limit.
func expect[In any](t *testing.T, kernel string, in In, limit string) {
	t.Helper()
	i := slices.IndexFunc(fragfamily.Family.Kernels, func(k family.Kernel) bool { return k.Info().Name == kernel })
	input := check.Must(fragfamily.Family.Kernels[i].Parse(check.Must(strictjson.Marshal(in))))
	want, referenceErr := input.Eval(family.Reference)
	got, fastErr := input.Eval(family.Fast)
	for _, err := range []error{referenceErr, fastErr} {
		if limit == "" {
			check.Is(t, kernel, err, nil)
		} else if check.Is(t, kernel, err, kernels.ErrTooLarge); !strings.Contains(fmt.Sprint(err), limit) {
			t.Errorf("%s: %v does not name %s", kernel, err, limit)
		}
	}
	if string(got) != string(want) {
		t.Errorf("%s: got %.200s, want %.200s", kernel, got, want)
	}
}

func TestBellmanCaseBudget(t *testing.T) {
	// A node costs 16 steps for its one state, one for the entry, and the rest for the model.
	const nodes, stateSteps = 1024, 16
	pod := fragref.Pod{CPU: nodes + 1, Milli: 1, Count: 1, Model: strings.Repeat("m", fragref.MaxBellmanCaseSteps/nodes-stateSteps-1)}
	in := fragref.BellmanIn{Typical: []fragref.Entry{{Pod: pod, Freq: 1}}}
	for i := range 2 * nodes { // each twice
		in.Nodes = append(in.Nodes, fragref.Node{CPU: int64(i % 32), GPUs: []int{1 + i/32%16}, Model: []string{"a", "b"}[i/512%2]})
	}
	expect(t, "frag.bellman", in, "")
	in.Typical[0].Model += "m"
	expect(t, "frag.bellman", in, "MaxBellmanCaseSteps")
}

func TestLongestText(t *testing.T) {
	in := fragref.AccumulateIn{Op: fragref.TextRatio, Values: make([]float64, fragref.MaxTextValues)}
	expect(t, "frag.accumulate", in, "")
	in.Values = append(in.Values, 0)
	expect(t, "frag.accumulate", in, "MaxTextValues")
}

func TestMostCopies(t *testing.T) {
	// Looking such a shape up for each copy would take hours.
	run := fragref.Run{Pod: fragref.Pod{Model: strings.Repeat("m", 1<<20)}, Repeat: ptr.To(kernels.MaxItems - 1)}
	for more, limit := range map[int]string{1: "", 2: "MaxItems", 1e12: "MaxItems"} {
		pods := []fragref.Run{run, {Repeat: &more}}
		expect(t, "frag.typical", fragref.TypicalIn{Pods: pods, CPUPods: true}, limit)
		expect(t, "frag.skyline", fragref.SkylineIn{Pods: pods}, limit)
	}
}

// Every pod is minimal: the more CPU it asks for, the less of the GPUs.
func TestWideSkyline(t *testing.T) {
	const steps = 40
	var in fragref.SkylineIn
	for i := range (kernels.MaxGPUs + 1) * steps {
		pod := fragref.Pod{CPU: int64(i), Milli: 1000 - i%steps*25, Count: kernels.MaxGPUs + 1 - i/steps}
		in.Pods = append(in.Pods, fragref.Run{Pod: pod})
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		gpus := slices.Repeat([]int{rng.IntN(steps+1) * 25}, 1+rng.IntN(kernels.MaxGPUs))
		in.Nodes = append(in.Nodes, fragref.Node{CPU: int64((kernels.MaxGPUs+1-len(gpus))*steps + rng.IntN(steps)), GPUs: gpus})
	}
	expect(t, "frag.skyline", in, "")
}

func TestReferenceListLimits(t *testing.T) {
	nodes := make([]fragref.Node, kernels.MaxNodes+1)
	nodes[0].GPUs = []int{-1} // looked at only if they are not too many
	check.Is(t, "most nodes", check.Err(fragref.Skyline(fragref.SkylineIn{Nodes: nodes[:kernels.MaxNodes]})), kernels.ErrOutOfRange)
	check.Is(t, "too many nodes", check.Err(fragref.Skyline(fragref.SkylineIn{Nodes: nodes})), kernels.ErrTooLarge)

	typical := make([]fragref.Entry, kernels.MaxItems+1)
	typical[0].CPU = -1
	check.Is(t, "most entries", check.Err(fragref.Ratio(fragref.MeasureIn{Typical: typical[:kernels.MaxItems]})), kernels.ErrOutOfRange)
	check.Is(t, "too many entries", check.Err(fragref.Ratio(fragref.MeasureIn{Typical: typical})), kernels.ErrTooLarge)
}
