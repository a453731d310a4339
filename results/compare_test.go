package results_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schedkern/schedkern/results"
)

// runs prints n runs that lie within 1% of a time.
func runs(name string, n int, ns float64, allocs int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "Benchmark%s 100 %.2f ns/op %d allocs/op\n", name, ns*(1+float64(i%5-2)/200), allocs)
	}
	return text.String()
}

func compare(t *testing.T, before, after string, p results.Policy) *results.Comparison {
	t.Helper()
	a, b := read(t, before), read(t, after)
	a.Name, b.Name = "old.txt", "new.txt"
	c, err := results.Compare(a, b, p)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCompare(t *testing.T) {
	before := runs("A", 10, 100, 1)
	for _, tc := range []struct {
		name, after string
		policy      results.Policy
		verdict     results.Verdict
		outcome     results.Outcome
	}{
		{"equal", before, results.Policy{}, results.Same, results.Pass},
		{"within the threshold", runs("A", 10, 101.5, 1), results.Policy{}, results.Same, results.Pass},
		{"slower", runs("A", 10, 105, 1), results.Policy{}, results.Slower, results.Regression},
		{"wider threshold", runs("A", 10, 105, 1), results.Policy{Threshold: 0.1}, results.Same, results.Pass},
		{"faster", runs("A", 10, 90, 0), results.Policy{}, results.Faster, results.Pass},
		{"one disturbed run", runs("A", 9, 110, 1) + runs("A", 1, 900, 1), results.Policy{}, results.Slower, results.Regression},
		{"at the threshold", runs("A", 10, 103, 1), results.Policy{}, results.Inconclusive, results.Pass},
		{"strict", runs("A", 10, 103, 1), results.Policy{Strict: true}, results.Inconclusive, results.Undecided},
		{"more allocations", runs("A", 10, 90, 2), results.Policy{}, results.Faster, results.Regression},
		{"three runs", runs("A", 3, 100, 1), results.Policy{}, results.Inconclusive, results.Undecided},
		{"four runs", runs("A", 4, 100, 1), results.Policy{}, results.Same, results.Pass},
		{"benchstat doubts it", runs("A", 4, 110, 1) + runs("A", 1, 50, 1), results.Policy{}, results.Inconclusive, results.Pass},
		{"no time", runs("A", 10, 0, 1), results.Policy{}, results.Inconclusive, results.Undecided},
		{"one run of no time", runs("A", 1, 0, 1), results.Policy{}, results.Inconclusive, results.Undecided},
		{"times on one side only", "BenchmarkA 100 501 ns\n", results.Policy{}, results.Inconclusive, results.Undecided},
		{"new", before + runs("B", 1, 5, 0), results.Policy{Strict: true}, results.Same, results.Pass},
	} {
		c := compare(t, before, tc.after, tc.policy)
		if row := c.Rows[0]; row.Verdict != tc.verdict || c.Outcome() != tc.outcome {
			t.Errorf("%s: %s %+v and %s, want %s and %s", tc.name, row.Verdict, row.Time, c.Outcome(), tc.verdict, tc.outcome)
		}
	}
}

func TestLostBenchmark(t *testing.T) {
	kept := runs("A", 5, 100, 0)
	for allow, want := range map[bool]results.Outcome{false: results.Regression, true: results.Pass} {
		c := compare(t, kept+runs("B", 5, 1, 0), kept, results.Policy{AllowLost: allow})
		if c.Rows[1].Verdict != results.Lost || c.Outcome() != want {
			t.Errorf("AllowLost %v: %s, %s", allow, c.Rows[1].Verdict, c.Outcome())
		}
	}
}

func TestCompareRefuses(t *testing.T) {
	a, b := read(t, runs("A", 5, 1, 0)), read(t, runs("B", 5, 1, 0))
	if _, err := results.Compare(a, b, results.Policy{AllowLost: true}); err == nil {
		t.Error("files with nothing in common were compared")
	}
	for _, threshold := range []float64{-0.1, 10.5, math.NaN()} {
		if _, err := results.Compare(a, a, results.Policy{Threshold: threshold}); err == nil {
			t.Errorf("threshold %v was accepted", threshold)
		}
	}
}

func TestIntervalsWidenWithTheNumberOfBenchmarks(t *testing.T) {
	one := runs("A", 10, 100, 0)
	many := one + runs("B", 10, 1, 0) + runs("C", 10, 1, 0)
	if a, b := compare(t, one, one, results.Policy{}).Rows[0].Time, compare(t, many, many, results.Policy{}).Rows[0].Time; b.High <= a.High {
		t.Errorf("alone %v, among three %v", a, b)
	}
}

func TestMatching(t *testing.T) {
	r := func(name string) string { return runs(name, 5, 100, 0) }
	for _, tc := range []struct{ name, before, after, rows, warning string }{
		{"other suffix", r("A-8"), r("A-2"), "A same", "GOMAXPROCS differs: 8 in old.txt and 2 in new.txt"},
		{"no suffix", r("A-8"), r("A"), "A same", "8 in old.txt and 1 in new.txt"},
		{"a size is no suffix", r("A/n-100"), r("A/n-100-4"), "A/n-100 same", "1 in old.txt and 4 in new.txt"},
		{"a size is no suffix, reversed", r("A/n-100-4"), r("A/n-100"), "A/n-100 same", "4 in old.txt and 1 in new.txt"},
		{"several -cpu", r("A") + r("A-2"), r("A-2"), "A lost, A-2 same", ""},
		{"one name in two packages", "pkg: p\n" + r("A") + "pkg: q\n" + r("A"), "pkg: q\n" + r("A"), "A lost, A same", ""},
		{"pkg lines gone", "pkg: p\n" + r("A"), r("A"), "A same", ""},
		{"other processor", "cpu: X\n" + r("A"), "cpu: Y\n" + r("A"), "A same", `the hardware differs: cpu is "X" in old.txt and "Y"`},
		{"stray configuration", "seed: 1\n" + r("A"), "seed: 2\n" + r("A"), "A same", ""},
		{"one side without -benchmem", strings.ReplaceAll(r("A"), " 0 allocs/op", ""), r("A"), "A same", "only one side reports allocations"},
	} {
		c := compare(t, tc.before, tc.after, results.Policy{})
		var rows []string
		for _, row := range c.Rows {
			rows = append(rows, strings.TrimPrefix(row.Name, "Benchmark")+" "+string(row.Verdict))
		}
		if got := strings.Join(rows, ", "); got != tc.rows {
			t.Errorf("%s: rows %q, want %q", tc.name, got, tc.rows)
		}
		others := strings.Join(c.Warnings[1:], "\n")
		if !strings.Contains(c.Warnings[0], "not paired") || !strings.Contains(others, tc.warning) || tc.warning == "" && others != "" {
			t.Errorf("%s: warnings %q, want %q", tc.name, c.Warnings, tc.warning)
		}
	}
}

func TestIntervalVerdict(t *testing.T) {
	var got, want []results.Verdict
	for _, tc := range []struct {
		low, high float64
		verdict   results.Verdict
	}{
		{1.26, 2, results.Slower}, {1.25, 2, results.Inconclusive},
		{0.5, 0.79, results.Faster}, {0.5, 0.8, results.Inconclusive},
		{0.9, 1.25, results.Same}, {0.9, 1.26, results.Inconclusive},
		{1 / 1.5, 1, results.Same}, {0.66, 1, results.Inconclusive},
	} {
		got = append(got, results.Interval{Low: tc.low, High: tc.high}.Verdict(0.25))
		want = append(want, tc.verdict)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMixedFilesGetAWarning(t *testing.T) {
	old, slow := runs("A", 10, 100, 0), runs("A", 10, 150, 0)
	for _, tc := range []struct{ after, want string }{
		{old + "PASS\n" + old + "PASS\n", "several runs of go test"},
		{old + slow, "slower from run 11 on in new.txt"},
		{old + runs("A", 1, 150, 0), "slower from run 11 on in new.txt"},
		{"cpu: X\n" + old + "cpu: Y\n" + old, "the hardware differs within"},
		{"goarch: arm64\n" + old + "goarch: amd64\n" + runs("B", 5, 1, 0), "the hardware differs within"},
		{"cpu: X\n" + old + "PASS\ncpu: X\n" + runs("B", 5, 1, 0) + "PASS\n", ""},
	} {
		got := strings.Join(compare(t, old, tc.after, results.Policy{}).Warnings[1:], "\n")
		if !strings.Contains(got, tc.want) || tc.want == "" && got != "" {
			t.Errorf("warnings %q, want %q", got, tc.want)
		}
	}
}
