package results_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schedkern/schedkern/results"
)

// reports prints n runs with a metric that lies within 1% of a value, among other values.
func reports(n int, value float64, unit, others string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "BenchmarkA 1 %g %s %s\n", value*(1+float64(i%5-2)/200), unit, others)
	}
	return text.String()
}

func TestMetrics(t *testing.T) {
	const up, exact = "Unit pods/s better=higher\n", "Unit moves better=lower assume=exact\n"
	pods := func(value float64) string { return reports(10, value, "pods/s", "") }
	timed := func(value float64, unit string) string { return reports(10, value, unit, "5 ns/op") }
	moves := func(n int) string { return fmt.Sprintf("BenchmarkA 1 %d moves\n", n) }
	for _, tc := range []struct{ name, before, after, flags, want, warning string }{
		{"a fall", up + pods(1000), up + pods(100), "", "regression slower: slower", ""},
		{"a rise", up + pods(100), up + pods(1000), "", "pass faster: faster", ""},
		{"no change", up + pods(100), pods(101), "", "pass same: same", ""},
		{"a fall to nothing", pods(100), up + pods(0), "", "regression slower: slower", ""},
		{"too few runs", up + pods(100), reports(3, 100, "pods/s", ""), "", "undecided inconclusive: inconclusive", ""},
		{"by a flag", pods(1000), pods(100), "pods/s=higher", "regression slower: slower", ""},
		{"a flag over a line", up + pods(1000), up + pods(100), "pods/s=lower", "pass faster: faster", ""},
		{"lines that differ", "Unit pods/s better=lower\n" + pods(1000), up + pods(100), "", "regression slower: slower", "Unit lines differ"},
		{"no direction", pods(1000), pods(100), "", "undecided inconclusive:", "not judged: pods/s;"},
		{"no direction, among others", pods(1000) + runs("B", 5, 9, 0), pods(100) + runs("B", 5, 9, 0), "", "undecided inconclusive:", "not judged: pods/s;"},
		{"no direction, beside a time", timed(1, "p99-ns"), timed(9, "p99-ns"), "", "pass same:", "not judged: p99-ns;"},
		{"a converted unit", timed(1, "p99-ns"), timed(9, "p99-ns"), "p99-ns=lower", "regression slower: slower", ""},
		{"ignored", up + timed(9, "pods/s"), timed(1, "pods/s"), "pods/s=ignore", "pass same:", ""},
		{"a misspelt flag", timed(9, "pods/s"), timed(1, "pods/s"), "pod/s=higher", "undecided same:", "reports pod/s"},
		{"a gain hides no slowdown", up + timed(1, "pods/s"), reports(10, 9, "pods/s", "9 ns/op"), "", "regression slower: faster", ""},
		{"lost", up + timed(9, "pods/s"), reports(10, 5, "ns/op", ""), "", "regression lost: lost", ""},
		{"new", reports(10, 5, "ns/op", ""), up + timed(9, "pods/s"), "", "pass same: new", ""},
		{"exact", exact + moves(100), moves(110), "", "regression slower: slower", ""},
		{"exact by a flag", moves(100), moves(100), "moves=lower,exact", "pass same: same", ""},
		{"exact, from 0", exact + moves(0), moves(1), "", "regression slower: slower", ""},
		{"exact, below 0", exact + moves(-5), moves(-9), "", "pass faster: faster", ""},
		{"not exact after all", exact + moves(100) + moves(90), moves(100), "", "undecided inconclusive: inconclusive", "varies between runs"},
		{"an exact time", "Unit ns/op assume=exact\nBenchmarkA 1 5 ns/op\n", "BenchmarkA 1 6 ns/op\n", "", "regression slower:", ""},
		{"MB/s alone", reports(10, 9, "MB/s", ""), reports(10, 1, "MB/s", ""), "", "regression slower: slower", ""},
		{"more bytes", timed(8, "B/op"), timed(80, "B/op"), "", "pass same:", "not judged: B/op;"},
		{"more bytes, judged", timed(8, "B/op"), timed(80, "B/op"), "B/op=lower", "regression slower: slower", ""},
		{"allocations ignored", runs("A", 5, 9, 0), runs("A", 5, 9, 1), "allocs/op=ignore", "pass same:", ""},
	} {
		c := compare(t, tc.before, tc.after, results.Policy{Metrics: tc.flags})
		got := fmt.Sprint(c.Outcome(), " ", c.Rows[0].Verdict, ":")
		for _, m := range c.Metrics {
			got += " " + string(m.Verdict)
		}
		warnings := strings.Join(c.Warnings[1:], "\n")
		if got != tc.want || !strings.Contains(warnings, tc.warning) || tc.warning == "" && warnings != "" {
			t.Errorf("%s: %q with %q, want %q with %q", tc.name, got, warnings, tc.want, tc.warning)
		}
	}
}

// Kubernetes' scheduler_perf logs between a name and its numbers, and reports no time.
func TestSchedulerPerf(t *testing.T) {
	output := func(throughput int) string {
		return "goos: linux\npkg: k8s.io/kubernetes/test/integration/scheduler_perf/misc\n" + strings.Repeat(fmt.Sprintf(
			"BenchmarkPerfScheduling/SchedulingBasic/500Nodes-8 \tI0102 03:04:05.678901 12 etcd.go:74] \"starting\"\n"+
				"       1\t       %d.0 SchedulingThroughput/Average\t  12.50 runtime_seconds\n", throughput), 5) + "PASS\n"
	}
	c := compare(t, output(400), output(100), results.Policy{Metrics: "SchedulingThroughput/Average=higher"})
	var text, stored bytes.Buffer
	if c.WriteText(&text) != nil || c.WriteJSON(&stored) != nil {
		t.Fatal("cannot write")
	}
	for _, want := range []string{"SchedulingThroughput/Average, higher is better 400 100 0.250 0.250 to 0.250 SLOWER", "not judged: runtime_seconds;", "REGRESSION"} {
		if !strings.Contains(strings.Join(strings.Fields(text.String()), " "), want) {
			t.Errorf("%q is not in\n%s", want, &text)
		}
	}
	if got, err := results.ReadComparison("c.json", &stored); err != nil || !cmp.Equal(got, c) {
		t.Errorf("%v\n%s", err, cmp.Diff(c, got))
	}
}

func TestUnitLines(t *testing.T) {
	const line, result = "Unit p99-ns assume=exact better=lower\n", "BenchmarkA \t1\t5 p99-ns\n"
	want := map[string]results.Metric{"p99-sec": {Unit: "p99-ns", Better: "lower", Exact: true}}
	var written strings.Builder
	if err := read(t, line+result).Write(&written); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		written.String(), result + line + line, asTestJSON(line + result), "#12 0.1 " + line + "#12 0.2 " + result,
		"BenchmarkA \t" + line + "1\t5 p99-ns\n", "Unit tests begin\n    a_test.go:9: " + line + result,
	} {
		if diff := cmp.Diff(want, read(t, text).Benchmarks[0].Units); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
	for _, bad := range []string{"Unit x better=more\n", "Unit x assume=\n", "Unit p99-ns better=higher\n"} {
		if _, err := results.Read("f.txt", strings.NewReader(line+bad+result)); err == nil || !strings.HasPrefix(err.Error(), "f.txt:2:") {
			t.Errorf("%q: %v", bad, err)
		}
	}
}

func TestBadMetricFlags(t *testing.T) {
	for _, flags := range []string{"pods/s", "higher", "=higher", "pods/s=up", "ns/op=higher", "allocs/op=higher", "a=lower a=higher"} {
		if _, err := results.NewComparison("a", "b", results.Policy{Metrics: flags}); err == nil {
			t.Errorf("%q was accepted", flags)
		}
	}
}
