package gate_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/schedkern/schedkern/bench/gate"
	"github.com/schedkern/schedkern/internal/testenv/gittest"
	"github.com/schedkern/schedkern/results"
)

const goMod = "module example.com/m\n\ngo 1.24\n"

// The benchmarks state their own times, so that no verdict depends on a clock.
const queueTest = `package queue

import ("fmt"; "os"; "strconv"; "testing")

var escaped []byte

func BenchmarkSized(b *testing.B) {
	for _, name := range []string{"n-10", "a+b (c|d)[0]"} {
		b.Run(name, func(b *testing.B) {
			fmt.Print("seed: ", os.Getpid(), "\nlogging")
			text, err := os.ReadFile("testdata/" + name[:1])
			if err != nil { b.Fatal(err) }
			ns, _ := strconv.Atoi(string(text))
			for b.Loop() {}
			b.ReportMetric(float64(ns), "ns/op")
		})
	}
}

func BenchmarkPush(b *testing.B) {
	for range b.N { /* push */ }
	b.ReportMetric(1000, "ns/op")
}
`

func benchmarkFile(body string) string {
	return "package p\nimport (\"os\"; \"testing\"; \"time\")\nvar _, _ = os.Exit, time.Sleep\nfunc BenchmarkP(b *testing.B) {" + body + "}\n"
}

func quick(dir string) gate.Options {
	return gate.Options{Base: "HEAD", Dir: dir, Layouts: 5, Seed: 1, TimeUnchanged: true}
}

// watchTemp fails the test if it leaves anything in the temporary folder.
func watchTemp(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	t.Cleanup(func() {
		if left, err := os.ReadDir(temp); len(left) > 0 || err != nil {
			t.Errorf("left behind: %v, %v", left, err)
		}
	})
}

// snapshot describes every file under dir, those of .git too.
func snapshot(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		info, err := d.Info()
		if err == nil {
			files[path] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func verdicts(c *results.Comparison) []string {
	var lines []string
	for _, r := range c.Rows {
		lines = append(lines, fmt.Sprint(r.Package, " ", r.Name, " ", r.Verdict, " ", r.MoreAllocs))
	}
	return lines
}

func TestRun(t *testing.T) {
	repo := gittest.New(t, map[string]string{
		"sub dir/go.mod": goMod, "sub dir/gone/p_test.go": benchmarkFile(""), "sub dir/plain/p.go": "package p\n",
		"sub dir/queue/queue_test.go": queueTest, "sub dir/queue/testdata/n": "1000", "sub dir/queue/testdata/a": "1000",
	})
	repo.Write(map[string]string{"sub dir/queue/testdata/n": "1200"})
	repo.Git("add", "--all") // one change staged, and the others not
	repo.Write(map[string]string{
		"sub dir/gone": "", "sub dir/fresh/p_test.go": benchmarkFile(""), "sub dir/queue/testdata/a": "500",
		"sub dir/queue/queue_test.go": strings.Replace(queueTest, "/* push */", "escaped = make([]byte, 8)", 1),
	})
	watchTemp(t)
	before := snapshot(t, repo.Dir)
	opts := quick(repo.Dir)
	opts.Packages = []string{"./sub dir/...", filepath.Join(repo.Dir, "sub dir", "queue")}
	got, err := gate.Run(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"example.com/m/gone BenchmarkP lost false",
		"example.com/m/queue BenchmarkSized/n-10 slower false",
		"example.com/m/queue BenchmarkSized/a+b_(c|d)[0] faster false",
		"example.com/m/queue BenchmarkPush same true",
		"example.com/m/fresh BenchmarkP new false",
	}
	if diff := cmp.Diff(want, verdicts(got.Comparison)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(before, snapshot(t, repo.Dir)); diff != "" {
		t.Errorf("the repository changed:\n%s", diff)
	}
	samples, err := results.Compare(got.Base, got.Work, results.Policy{})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want[1:4], verdicts(samples)); diff != "" || got.Work.Benchmarks[0].Config["seed"] != "" {
		t.Errorf("the samples: %v\n%s", got.Work.Benchmarks[0].Config, diff)
	}
}

func TestRunRefuses(t *testing.T) {
	repo := gittest.New(t, map[string]string{"go.mod": goMod, "p.go": "package p\n"})
	outside := t.TempDir()
	for _, tc := range []struct {
		source, want string
		change       func(*gate.Options)
	}{
		{"", "no benchmarks match", nil},
		{"", "no base revision", func(o *gate.Options) { o.Base = "" }},
		{"", `unknown revision "mian"`, func(o *gate.Options) { o.Base = "mian" }},
		{"", "too few", func(o *gate.Options) { o.Layouts = 4 }},
		{"", "must be positive", func(o *gate.Options) { o.Budget = -1 }},
		{"", "must be positive", func(o *gate.Options) { o.TimeLimit = -1 }},
		{"", "time limit ran out after 1ns", func(o *gate.Options) { o.TimeLimit = 1 }},
		{"", "must be outside the repository", func(o *gate.Options) { o.Cache = filepath.Join(repo.Dir, "new", "cache") }},
		{"", "threshold", func(o *gate.Options) { o.Policy.Threshold = -1 }},
		{"", "finding the git repository", func(o *gate.Options) { o.Dir = outside }},
		{"", "./typo: no such package", func(o *gate.Options) { o.Packages = []string{".", "./typo"} }},
		{"", "outside the repository", func(o *gate.Options) { o.Packages = []string{"../..."} }},
		{"", "outside the repository", func(o *gate.Options) { o.Packages = []string{"sort"} }},
		{"", "not a package pattern", func(o *gate.Options) { o.Packages = []string{"-x"} }},
		{benchmarkFile("oops()"), "undefined: oops", nil},
		{"pakage p // Benchmark", "expected 'package'", nil},
		{benchmarkFile(`b.Fatal("no cluster")`), "no cluster", nil},
		{benchmarkFile("os.Exit(0)"), "os.Exit(0)", nil},
		{benchmarkFile("time.Sleep(time.Hour)"), "no result after 50ms", func(o *gate.Options) { o.Timeout = 50 * time.Millisecond }},
	} {
		t.Run(tc.want, func(t *testing.T) {
			watchTemp(t)
			repo.Write(map[string]string{"p_test.go": tc.source})
			opts := quick(repo.Dir)
			if tc.change != nil {
				tc.change(&opts)
			}
			if got, err := gate.Run(t.Context(), opts); got != nil || err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
}

// A cancelAt ends a context when a progress line holds its text.
type cancelAt struct {
	text   string
	cancel context.CancelFunc
}

func (c cancelAt) Write(line []byte) (int, error) {
	if strings.Contains(string(line), c.text) {
		c.cancel()
	}
	return len(line), nil
}

func TestInterruptKeepsWhatWasFinished(t *testing.T) {
	repo := gittest.New(t, map[string]string{"go.mod": goMod, "q_test.go": queueTest, "testdata/n": "1000", "testdata/a": "1000"})
	watchTemp(t)
	for step, finished := range map[string]int{"comparing": 0, "building": 0, "[1/3]": 1} {
		ctx, cancel := context.WithCancel(t.Context())
		opts := quick(repo.Dir)
		opts.Progress, opts.Layouts = cancelAt{step, cancel}, 9 // with fewer, all verdicts come at once
		got, err := gate.Run(ctx, opts)
		cancel()
		if !errors.Is(err, context.Canceled) || (got == nil) != (finished == 0) {
			t.Fatalf("at %q: %v, %v", step, got, err)
		}
		if got != nil && (len(got.Comparison.Rows) != finished || got.Comparison.Outcome() != results.Undecided) {
			t.Errorf("at %q: %v, %s", step, verdicts(got.Comparison), got.Comparison.Outcome())
		}
	}
}
