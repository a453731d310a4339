package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/hwprofile"
)

const benchCase = `{"kernel":"drf.share","id":"<i>mine","in":{"total":{"cpu":8},"allocated":{"cpu":2}}`

func textOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestBenchThenReport(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	schedkern(t, "", "bench", "--workload", "drf-share*", "--benchtime", "100us", "--out", in("a.txt"), "--hw-out", in("hw.json")).
		expect(t, 0, "Caches", "all agree", "speed-up", "drf-share-4", "cycles/element", "fast over portable")

	run := schedkern(t, benchCase+"}", "bench", "-", "--benchtime", "100us", "--count", "6", "--out", in("b.txt"), "--json")
	var printed struct {
		Version   int
		Complete  bool
		Workloads []struct{ Name string }
	}
	if err := json.Unmarshal([]byte(run.stdout), &printed); err != nil || printed.Version != 1 || !printed.Complete || len(printed.Workloads) != 1 {
		t.Errorf("%v in\n%s%s", err, run.stdout, run.stderr)
	}
	first, _, _ := strings.Cut(textOf(t, in("a.txt")), "\nBenchmark")
	second, _, _ := strings.Cut(textOf(t, in("b.txt")), "\nBenchmark")
	if first != second || !strings.Contains(first, "l2-bytes: ") {
		t.Errorf("benchstat would not compare these headers:\n%s\n%s", first, second)
	}

	schedkern(t, "", "report", in("hw.json"), in("a.txt"), in("b.txt")).expect(t, 0, "<h2>Hardware</h2>", "<h2>Ceilings</h2>", "&lt;i&gt;mine")
	schedkern(t, "", "report", in("a.txt"), "--out", in("page.html"), "--chart", in("chart.svg")).expect(t, 0)
	if page, chart := textOf(t, in("page.html")), textOf(t, in("chart.svg")); !strings.HasSuffix(page, "</html>\n") || !strings.HasPrefix(chart, "<svg") {
		t.Errorf("wrote %.40q and %.40q", page, chart)
	}
	schedkern(t, "", "report", in("a.txt"), "--out", in("a.txt")).expect(t, 2, "would be overwritten")
	schedkern(t, "", "report", in("chart.svg")).expect(t, 2, "chart.svg: no benchmark results")
}

func TestBenchFindsAWrongAnswer(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.txt")
	schedkern(t, benchCase+`,"out":{"share":1,"dominant":"cpu"}}`, "bench", "-", "--out", out).expect(t, 1, "stdin:1: wrong answer")
	if left, _ := os.ReadDir(filepath.Dir(out)); len(left) > 0 {
		t.Errorf("a run that timed nothing left %v", left)
	}
}

func TestBenchBadUsage(t *testing.T) {
	schedkern(t, "", "bench", "--workload", "dfr-*").expect(t, 2, `no workload matches "dfr-*"`)
	schedkern(t, "", "bench", "--scale", "--workload", "dfr-*").expect(t, 2, "no scaling curve matches")
	schedkern(t, "", "bench", "--scale", "cases.jsonl").expect(t, 2, "takes no case files")
	schedkern(t, "", "bench", "--count", "5").expect(t, 2, "too few")
	schedkern(t, "", "bench", "--benchtime", "-1s").expect(t, 2, "cannot last")
	schedkern(t, "", "bench", "--out", t.TempDir()).expect(t, 2, "is a directory")
	schedkern(t, "", "bench", "--out", filepath.Join("bench.go", "x")).expect(t, 2, "write bench.go")
	schedkern(t, "", "bench", "missing.jsonl").expect(t, 2, "missing.jsonl")
	schedkern(t, benchCase, "bench", "-").expect(t, 2, "stdin:1: ")
}

func TestHW(t *testing.T) {
	out := filepath.Join(t.TempDir(), "hw.json")
	run := schedkern(t, "", "hw", "--json", "--out", out)
	run.expect(t, 0, `"cpu": {`, `"gpus": [`, `"clock_ghz"`)
	if p, err := hwprofile.ReadFile(out); err != nil || textOf(t, out) != run.stdout || p.NoGPU == hwprofile.Detect().NoGPU {
		t.Errorf("saved %v, %v", p, err)
	}
}
