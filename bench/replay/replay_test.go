package replay_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/bench/replay"
	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/props/draw"
)

type policyFunc func(*replay.Arrival) (node, gpu int)

func (policyFunc) Name() string                              { return "mine" }
func (f policyFunc) Place(a *replay.Arrival) (node, gpu int) { return f(a) }

// randomStudy has nodes with no GPU and with 16, models, and both common and rare shapes.
func randomStudy(seed uint64) replay.Study {
	s := draw.NewSource(seed)
	study := replay.Study{Seeds: []int64{int64(seed)}, Audit: true, Load: s.Int(50, 200)}
	for i := range 1 + s.Index(200) {
		gpus := draw.OneOf(s, 0, 1, 2, 8, 16)
		if i == 0 {
			gpus = 4
		}
		study.Nodes = append(study.Nodes, trace.Node{CPU: draw.OneOf[int64](s, 8000, 96000, 256000), Memory: 4000, GPUs: gpus, Model: draw.OneOf(s, "A", "B", "")})
	}
	pods := []trace.Pod{{GPUs: 1, Milli: 500}}
	for range draw.OneOf(s, 10, 100, 900) {
		size := draw.OneOf(s, [2]int{0, 0}, [2]int{1, 1 + s.Index(999)}, [2]int{1, 1000}, [2]int{4, 1000})
		pod := trace.Pod{CPU: int64(s.Index(9000)), Memory: int64(s.Index(600)), GPUs: size[0], Milli: size[1], Models: draw.OneOf(s, "", "", "A", "B|A", "|")}
		pods = append(pods, pod, pod)
	}
	study.Workloads = []replay.Workload{{Name: "w", Pods: pods}}
	return study
}

// scan is ByScore with nothing remembered.
func scan(a *replay.Arrival, score replay.ScoreFunc) (best int, feasible []int) {
	best, top := -1, 0
	for rank := range a.Nodes() {
		if a.Node(rank).Fits(a.Pod()) {
			feasible = append(feasible, rank)
			if s, _ := score(a.Node(rank), a.Pod()); best < 0 || s > top {
				best, top = rank, s
			}
		}
	}
	return best, feasible
}

func TestRememberedScoresEqualAScan(t *testing.T) {
	scores := []replay.ScoreFunc{
		balanced,
		(*replay.Node).Descent,
		func(n *replay.Node, p *replay.Pod) (int, int) { return int(n.CPU()*n.Memory()) - 1<<15, n.Tightest(p) },
		func(n *replay.Node, p *replay.Pod) (int, int) { return math.MinInt + n.Pods()%2, n.Tightest(p) },
	}
	for seed := range uint64(24) {
		score := scores[seed%4]
		remembering := replay.ByScore("", score)
		study := randomStudy(seed)
		study.Policies = []replay.Policy{policyFunc(func(a *replay.Arrival) (node, gpu int) {
			want, feasible := scan(a, score)
			middle := len(feasible) / 2
			if a.Feasible() != len(feasible) || a.NthFeasible(middle) != append(feasible, -1)[middle] {
				panic("the feasible nodes are not those of a scan")
			}
			if node, gpu = remembering.Place(a); node != want {
				panic(fmt.Sprintf("node %d, want %d", node, want))
			}
			return node, gpu
		})}
		if _, err := replay.Run(t.Context(), study); err != nil {
			t.Fatal(err)
		}
	}
}

// Here pods have more lists of models than get a set of nodes each, and the nodes fill up with pods.
func TestFeasibleNodesAtTheLimits(t *testing.T) {
	study := replay.Study{Seeds: []int64{1}, Nodes: []trace.Node{{GPUs: 2, Model: "A"}, {GPUs: 2, Model: "B"}}}
	var pods []trace.Pod
	for i := range 400 {
		pods = append(pods, trace.Pod{GPUs: 1, Milli: 1, Models: "AB"[i%2:][:1] + strings.Repeat("|", i)})
	}
	study.Workloads = []replay.Workload{{Name: "w", Pods: pods}}
	study.Policies = []replay.Policy{policyFunc(func(a *replay.Arrival) (node, gpu int) {
		want, feasible := scan(a, balanced)
		if a.Feasible() != len(feasible) || a.NthFeasible(0) != want || a.NthFeasible(-1) != -1 {
			panic("the feasible nodes are not those of a scan")
		}
		return want, replay.TightestGPU
	})}
	if e := run(t, study).Experiments[0]; e.Allocated != 2*1001 {
		t.Errorf("%d pods were placed", e.Allocated)
	}
}

func TestWorkersDoNotMatter(t *testing.T) {
	for seed := range uint64(5) {
		study := randomStudy(seed)
		study.Policies, study.Seeds = replay.PaperPolicies(), []int64{9, 10, 11}
		var outcomes []string
		for _, study.Workers = range []int{1, 5} {
			results, err := replay.Run(t.Context(), study)
			if err != nil {
				t.Fatal(err)
			}
			outcomes = append(outcomes, fmt.Sprint(*results))
		}
		if outcomes[0] != outcomes[1] {
			t.Errorf("study %d comes out differently on five workers", seed)
		}
	}
}

func tinyStudy() replay.Study {
	return replay.Study{
		Nodes:     []trace.Node{{Name: "n", CPU: 4000, Memory: 100, GPUs: 2}},
		Workloads: []replay.Workload{{Name: "w", Pods: []trace.Pod{{Name: "p", CPU: 1000, GPUs: 1, Milli: 600}}}},
		Policies:  replay.PaperPolicies()[5:],
		Seeds:     []int64{1},
	}
}

func TestBadStudies(t *testing.T) {
	picks := func(node, gpu int) func(*replay.Study) {
		return func(s *replay.Study) {
			s.Policies[0] = policyFunc(func(*replay.Arrival) (int, int) { return node, gpu })
		}
	}
	for cause, spoil := range map[string]func(*replay.Study){
		`policy "mine" on "w" with seed 1: pod "p": the policy picks node 1, and there are 1`: picks(1, 0),

		`picks node "n", which it does not fit`: picks(0, replay.TightestGPU),
		`picks GPU 0 of node "n"`:               picks(0, 0),
		`picks GPU 2 of node "n"`:               picks(0, 2),
		"the cluster has no GPU":                func(s *replay.Study) { s.Nodes[0].GPUs = 0 },
		"MaxGPUs":                               func(s *replay.Study) { s.Nodes[0].GPUs = 65 },
		"no pod asks for a GPU":                 func(s *replay.Study) { s.Workloads[0].Pods[0] = trace.Pod{CPU: 1} },
		`pod "p": gpu_milli`:                    func(s *replay.Study) { s.Workloads[0].Pods[0].GPUs = 2 },
		"MaxLoad":                               func(s *replay.Study) { s.Load = replay.MaxLoad + 1 },
		"MaxExperiments":                        func(s *replay.Study) { s.Seeds = make([]int64, replay.MaxExperiments+1) },
		`the seed "1" is given twice`:           func(s *replay.Study) { s.Seeds = []int64{1, 1} },
		"needs a workload":                      func(s *replay.Study) { s.Seeds = nil },
		"MaxItems": func(s *replay.Study) {
			s.Nodes, s.Workloads[0].Pods[0].Milli = slices.Repeat(s.Nodes, kernels.MaxItems/2000), 1
		},
	} {
		study := tinyStudy()
		spoil(&study)
		if _, err := replay.Run(t.Context(), study); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("error %v, want %s", err, cause)
		}
	}
}

func TestInterruptKeepsFinishedExperiments(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	study := tinyStudy()
	study.Seeds, study.Workers, study.Progress = []int64{1, 2, 3}, 1, func(int, int) { interrupt() }
	if results, err := replay.Run(ctx, study); !errors.Is(err, context.Canceled) || len(results.Experiments) != 1 {
		t.Errorf("%d experiments, error %v", len(results.Experiments), err)
	}
}

// The pods of 600 arrive at loads of 30% and 60%, and a third would pass 62%.
func TestSavedTablesAndPage(t *testing.T) {
	study := tinyStudy()
	study.Load, study.Workloads[0].Name = 62, "=<b>../w"
	results, err := replay.Run(t.Context(), study)
	dir := t.TempDir()
	if err = errors.Join(err, results.Save(dir)); err != nil {
		t.Fatal(err)
	}
	want := slices.Concat([]string{"'=<b>../w", "06-FGD", "0.62", "1", "2"},
		make([]string, 29), []string{"30.0", "30.0", "30.0"}, make([]string, 27), []string{"60.0", "60.0", "60.0", ""})
	if got := readTable(t, filepath.Join(dir, "analysis_allo_discrete.csv")); !slices.Equal(got[1], want) || got[0][len(want)-1] != "62" {
		t.Errorf("table %q", got)
	}
	html, _ := os.ReadFile(filepath.Join(dir, "index.html"))
	charts, _ := filepath.Glob(filepath.Join(dir, "*.svg"))
	if strings.Contains(string(html), "=<b>") || !strings.Contains(string(html), "=&lt;b&gt;") || len(charts) != 4 {
		t.Errorf("the name is not text on the page, or the charts are %v", charts)
	}
}

func TestFailedSaveKeepsTheEarlierRun(t *testing.T) {
	study, dir := tinyStudy(), t.TempDir()
	first, last := filepath.Join(dir, "analysis_allo_discrete.csv"), filepath.Join(dir, "analysis_frag_ratio_discrete.csv")
	if err := errors.Join(run(t, study).Save(dir), os.Remove(last), os.Mkdir(last, 0o777)); err != nil {
		t.Fatal(err)
	}
	study.Seeds = []int64{2}
	if err := run(t, study).Save(dir); err == nil || readTable(t, first)[1][3] != "1" {
		t.Errorf("error %v, and the table has the seed %s", err, readTable(t, first)[1][3])
	}
}
