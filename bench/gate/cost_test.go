package gate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/bench/gate"
	"github.com/schedkern/schedkern/internal/testenv/gittest"
	"github.com/schedkern/schedkern/results"
)

func TestTheCacheServesOnlyTheSameBase(t *testing.T) {
	// A kept binary must still find the files beside its source.
	const source = `package p
import ("os"; "runtime"; "testing")
func BenchmarkP(b *testing.B) {
	_, self, _, _ := runtime.Caller(0)
	if _, err := os.Stat(self); err != nil { b.Fatal(err) }
	b.ReportMetric(%d, "ns/op")
}`
	repo := gittest.New(t, map[string]string{"go.mod": goMod, "p_test.go": fmt.Sprintf(source, 1000)})
	cache := t.TempDir()
	run := func(ns int, want results.Verdict) (kept []os.FileInfo) {
		t.Helper()
		repo.Write(map[string]string{"p_test.go": fmt.Sprintf(source, ns)})
		var progress strings.Builder
		opts := quick(repo.Dir)
		opts.Cache, opts.Seed, opts.Progress = cache, 0, &progress
		got, err := gate.Run(t.Context(), opts)
		if err != nil || got.Comparison.Rows[0].Verdict != want || !strings.Contains(progress.String(), "benchmarks to time: 1; expect about") {
			t.Fatalf("%v, want %s:\n%s", err, want, &progress)
		}
		paths, _ := filepath.Glob(filepath.Join(cache, "*", "*", "*"))
		for _, path := range paths {
			info, err := os.Stat(path)
			if err != nil {
				t.Fatal(err)
			}
			kept = append(kept, info)
		}
		return kept
	}
	first := run(2000, results.Slower)
	second := run(500, results.Faster)
	if len(first) != 4 || len(second) != 4 || !os.SameFile(first[0], second[0]) {
		t.Errorf("kept %d layouts and then %d, want the same 4", len(first), len(second))
	}
	repo.Commit()
	if third := run(700, results.Slower); len(third) != 8 {
		t.Errorf("kept %d layouts of two bases, want 8", len(third))
	}
}
