package replay_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/bench/replay"
	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
)

func run(t *testing.T, study replay.Study) *replay.Result {
	t.Helper()
	results, err := replay.Run(t.Context(), study)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func fgd() replay.Policy { return replay.PaperPolicies()[5] }

func TestBalanceRefusesNoPodThatFits(t *testing.T) {
	for seed := range uint64(12) {
		study := randomStudy(seed)
		study.Policies = []replay.Policy{replay.FGDBalance()}
		if e := run(t, study).Experiments[0]; e.RefusedFitting != 0 {
			t.Errorf("study %d: %d pods that fitted were refused", seed, e.RefusedFitting)
		}
	}
}

// Nothing in the policy may assume how many cores a GPU pod asks for.
func TestBalanceBeatsFGDInAnyUnitOfCPU(t *testing.T) {
	var leads []float64
	for _, scale := range []int64{1, 8} {
		nodes, pods := trace.SyntheticNodes(), trace.SyntheticPods()
		for i := range nodes {
			nodes[i].CPU *= scale
		}
		for i := range pods {
			pods[i].CPU *= scale
		}
		results := run(t, replay.Study{
			Nodes: nodes, Workloads: []replay.Workload{{Name: "w", Pods: pods}},
			Policies: []replay.Policy{fgd(), replay.FGDBalance()}, Seeds: []int64{1},
		})
		leads = append(leads, results.Summaries()[1].AgainstFGD.Mean)
	}
	if leads[0] < 0.3 || leads[1] != leads[0] {
		t.Errorf("the leads are %v", leads)
	}
}

func TestDescentOnIsWhatDescentRounds(t *testing.T) {
	study, compared := randomStudy(3), 0
	study.Workers, study.Policies = 1, []replay.Policy{replay.ByScore("w", func(n *replay.Node, p *replay.Pod) (int, int) {
		score, gpu := n.Descent(p)
		descent := n.DescentOn(p, gpu)
		if compared++; score < fragref.Worth(descent-1e-6) || score > fragref.Worth(descent+1e-6) {
			t.Errorf("a descent of %v has the score %d", descent, score)
		}
		if p.Shared() && !math.IsInf(n.DescentOn(p, n.GPUs()), -1) {
			t.Error("a GPU that does not exist has a descent")
		}
		return score, gpu
	})}
	if run(t, study); compared < 100 {
		t.Errorf("only %d scores were compared", compared)
	}
}

func TestEachExperimentHasItsOwnState(t *testing.T) {
	study := tinyStudy()
	study.Seeds, study.Workers = []int64{1, 2, 3}, 1
	study.Policies = []replay.Policy{replay.PerExperiment("first only", func(typical []frag.Entry) (replay.Policy, error) {
		if len(typical) != 1 || typical[0].Pod.Milli() != 600 || typical[0].Freq != 1 {
			t.Errorf("the typical list is %v", typical)
		}
		typical[0].Freq = 0 // which the next experiment must not see
		arrivals := 0
		return policyFunc(func(*replay.Arrival) (node, gpu int) {
			if arrivals++; arrivals > 1 {
				return -1, -1
			}
			return 0, 0
		}), nil
	})}
	for _, e := range run(t, study).Experiments {
		if e.Allocated != 600 || e.Refused != 3 || e.RefusedFitting != 3 {
			t.Errorf("seed %d: %d allocated, %d refused, of which %d fitted", e.Seed, e.Allocated, e.Refused, e.RefusedFitting)
		}
	}

	failure := errors.New("no licence")
	study.Policies[0] = replay.PerExperiment("p", func([]frag.Entry) (replay.Policy, error) { return nil, failure })
	if _, err := replay.Run(t.Context(), study); !errors.Is(err, failure) || !strings.Contains(err.Error(), `policy "p"`) {
		t.Errorf("error %v", err)
	}
}
