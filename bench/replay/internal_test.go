package replay

import (
	"fmt"
	"math/rand"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/kernels/frag"
)

func TestPrintedIsWhatPrintingGives(t *testing.T) {
	for i := range 200_000 {
		x := float64(i) / 1000 // every tenth one is a tie but for its rounding
		want, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', 2, 64), 64)
		if got := printed(x); got != want {
			t.Fatalf("printed(%v) = %v, want %v", x, got, want)
		}
	}
}

func TestThinDeletesLikeAList(t *testing.T) {
	for n := 1; n < 70; n++ {
		var queue []int32
		for i := range n {
			queue = append(queue, int32(i))
		}
		want, r := slices.Clone(queue), rand.New(rand.NewSource(1))
		for range (n + 1) / 2 {
			i := r.Intn(len(want))
			want = slices.Delete(want, i, i+1)
		}
		pods := slices.Repeat([]trace.Pod{{GPUs: 1, Milli: 2}}, n)
		if got := thin(rand.New(rand.NewSource(1)), queue, pods, int64(n)); !slices.Equal(got, want) {
			t.Fatalf("%v, want %v", got, want)
		}
	}
}

func TestScoresRoundDownOnBigNodes(t *testing.T) {
	n, p := &Node{cpu: 256_001, total: 0}, &Pod{}
	if score, _ := bestFit(n, p); score != -1 {
		t.Errorf("score %d, want -1", score)
	}
}

func TestAuditFindsEachFault(t *testing.T) {
	nodes := []trace.Node{{CPU: 10, Memory: 10, GPUs: 2, Model: "A"}}
	for fault, c := range map[string]struct {
		pod  trace.Pod
		gpus []int
	}{
		"its CPU":     {trace.Pod{CPU: 6}, nil},
		"its memory":  {trace.Pod{Memory: 6}, nil},
		"GPU 1":       {trace.Pod{GPUs: 1, Milli: 501}, []int{1}},
		"GPU 2":       {trace.Pod{GPUs: 1, Milli: 1}, []int{2}},
		"asks for 2":  {trace.Pod{GPUs: 2, Milli: 1}, []int{0, 0}},
		"its model":   {trace.Pod{GPUs: 1, Milli: 1, Models: "AA|B"}, []int{0}},
		"off by -200": {trace.Pod{CPU: 5, Memory: 5, GPUs: 1, Milli: 100, Models: "B|A"}, []int{0}},
	} {
		twice := []placement{{gpus: c.gpus}, {gpus: c.gpus}}
		if err := audit(nodes, []trace.Pod{c.pod}, twice, 0); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("error %v, want %s", err, fault)
		}
	}
}

// With a bound on the scores of pods without GPUs, a search ends early.
func TestBoundsOnScoresChangeNothing(t *testing.T) {
	nodes, pods := trace.SyntheticNodes()[:60], trace.SyntheticPods()
	for i := range pods {
		pods[i].CPU += int64(i % 200)
	}
	for _, policy := range append(PaperPolicies()[1:], FGDBalance()) {
		unbounded := PerExperiment(policy.Name(), func(typical []frag.Entry) (started Policy, err error) {
			if started = policy; policy.Name() == FGDBalance().Name() {
				started, err = policy.(*perExperiment).start(typical)
			}
			return ByScore("", started.(*scored).score), err
		})
		var outcomes []string
		for _, policy := range []Policy{policy, unbounded} {
			result, err := Run(t.Context(), Study{Nodes: nodes, Workloads: []Workload{{"w", pods}}, Policies: []Policy{policy}, Seeds: []int64{1, 2}})
			outcomes = append(outcomes, fmt.Sprint(result.Experiments, err))
		}
		if outcomes[0] != outcomes[1] || !strings.HasSuffix(outcomes[0], "<nil>") {
			t.Errorf("%s: %.200s, and with no bound %.200s", policy.Name(), outcomes[0], outcomes[1])
		}
	}
}
