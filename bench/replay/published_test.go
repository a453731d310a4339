package replay_test

import (
	"encoding/csv"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/bench/replay"
	"github.com/schedkern/schedkern/corpora/trace"
)

func read[T any](tb testing.TB, file string, parse func(string, io.Reader) (T, error)) T {
	tb.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		tb.Fatal(err)
	}
	value, err := parse(file, strings.NewReader(string(text)))
	if err != nil {
		tb.Fatal(err)
	}
	return value
}

func readTable(tb testing.TB, file string) [][]string {
	return read(tb, file, func(_ string, r io.Reader) ([][]string, error) { return csv.NewReader(r).ReadAll() })
}

// paperStudy returns the paper's study, without seeds, and the folder of its trace.
func paperStudy(tb testing.TB) (replay.Study, string) {
	dir := os.Getenv("SCHEDKERN_OPENB")
	if dir == "" {
		tb.Skip("SKIPPED, the paper's trace is missing: set SCHEDKERN_OPENB to its folder; see docs/replay.md")
	}
	study := replay.Study{Policies: replay.PaperPolicies()}
	study.Nodes = read(tb, filepath.Join(dir, "openb_node_list_gpu_node.csv"), trace.ReadNodes)
	var names []string
	for _, row := range readTable(tb, filepath.Join(dir, "published", "analysis_allo_discrete.csv"))[1:] {
		names = append(names, row[0])
	}
	for _, name := range slices.Compact(names) {
		study.Workloads = append(study.Workloads, replay.Workload{Name: name, Pods: read(tb, filepath.Join(dir, name+".csv"), trace.ReadPods)})
	}
	return study, dir
}

// randomLimits bound the random policy's distance from the published rows, which
// its authors' simulator cannot repeat either.
type randomLimits struct{ cell, lastCell, traceMean, overallMean float64 }

func TestPublishedTables(t *testing.T) {
	study, dir := paperStudy(t)
	study.Seeds, study.Audit = []int64{42, 43, 44, 45, 46}, true
	results, err := replay.Run(t.Context(), study)
	out := t.TempDir()
	if err == nil {
		err = results.Save(out)
	}
	if err != nil {
		t.Fatal(err)
	}
	for table, limits := range map[string]randomLimits{
		"analysis_allo_discrete.csv":       {3.0, 1.6, 1.1, 0.2},
		"analysis_frag_discrete.csv":       {2.0, 1.6, 0.7, 0.2},
		"analysis_frag_ratio_discrete.csv": {13, 3.0, 4.5, 0.6},
	} {
		got := readTable(t, filepath.Join(out, table))
		want := slices.DeleteFunc(readTable(t, filepath.Join(dir, "published", table)), func(row []string) bool {
			seed, _ := strconv.Atoi(row[3])
			return seed > 46
		})
		if len(got) != 1+510 || len(want) != len(got) {
			t.Fatalf("%s has %d rows, and the published one %d", table, len(got), len(want))
		}
		var gaps [][]float64
		for i := range got {
			if exact := len(got[i]) - 131; want[i][1] == "01-Random" {
				gaps = append(gaps, differences(got[i][exact:], want[i][exact:]))
				if slices.Contains(got[0], "total_gpus") {
					exact += 21 // nothing is refused by chance yet
				}
				got[i], want[i] = got[i][:exact], want[i][:exact]
			}
			if !slices.Equal(got[i], want[i]) {
				t.Errorf("%s: row %v differs", table, want[i][:4])
			}
		}
		limits.check(t, table, gaps)
	}
}

func differences(got, want []string) (gaps []float64) {
	for i := range got {
		a, err := strconv.ParseFloat(got[i], 64)
		b, _ := strconv.ParseFloat(want[i], 64)
		if err != nil {
			a = math.Inf(1)
		}
		gaps = append(gaps, a-b)
	}
	return gaps
}

func (l randomLimits) check(t *testing.T, table string, gaps [][]float64) {
	within := func(what string, rows, firstColumn int, limit float64) {
		worst := 0.0
		for group := range slices.Chunk(gaps, rows) {
			for column := firstColumn; column <= 130; column++ {
				sum := 0.0
				for _, row := range group {
					sum += row[column]
				}
				worst = max(worst, math.Abs(sum)/float64(rows))
			}
		}
		if worst > limit {
			t.Errorf("%s: the random policy is off by %.2f in %s, past %v", table, worst, what, limit)
		}
	}
	within("a cell", 1, 0, l.cell)
	within("the last column", 1, 130, l.lastCell)
	within("a trace's mean", 5, 0, l.traceMean)
	within("the overall mean", len(gaps), 0, l.overallMean)
}

// BenchmarkPaper times one seed of all the paper's traces.
func BenchmarkPaper(b *testing.B) {
	study, _ := paperStudy(b)
	study.Seeds, study.Workers = []int64{42}, 1
	for _, policy := range replay.PaperPolicies() {
		study.Policies = []replay.Policy{policy}
		b.Run("policy="+policy.Name(), func(b *testing.B) { timeStudy(b, study) })
	}
}

// BenchmarkGrowth times one experiment on the paper's cluster and on ten of them.
func BenchmarkGrowth(b *testing.B) {
	paper, _ := paperStudy(b)
	for _, w := range paper.Workloads {
		if !strings.HasSuffix(w.Name, "default") && !strings.HasSuffix(w.Name, "gpuspec33") {
			continue
		}
		for _, policy := range paper.Policies {
			for _, times := range []int{1, 10} {
				study := replay.Study{Nodes: slices.Repeat(paper.Nodes, times), Workloads: []replay.Workload{w}, Policies: []replay.Policy{policy}, Seeds: []int64{42}}
				b.Run("pods="+w.Name+"/policy="+policy.Name()+"/times="+strconv.Itoa(times), func(b *testing.B) { timeStudy(b, study) })
			}
		}
	}
}

func timeStudy(b *testing.B, study replay.Study) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := replay.Run(b.Context(), study); err != nil {
			b.Fatal(err)
		}
	}
}

// The policy was tuned on the seeds 42 to 46.
func TestBalanceBeatsFGDOnEveryList(t *testing.T) {
	study, _ := paperStudy(t)
	study.Policies, study.Seeds, study.Audit = []replay.Policy{fgd(), replay.FGDBalance()}, []int64{1001, 1002}, true
	results := run(t, study)
	for _, s := range results.Summaries() {
		if s.AgainstFGD != nil && (s.AgainstFGD.Mean <= 0 || s.RefusedFitting.Mean != 0) {
			t.Errorf("%s: it leads by %.2f, and refuses %v pods that fit", s.Workload, s.AgainstFGD.Mean, s.RefusedFitting.Mean)
		}
	}
	if lead := results.Overall()[1].AgainstFGD.Mean; lead < 0.6 {
		t.Errorf("it leads by only %.2f over all lists", lead)
	}
}
