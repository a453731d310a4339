package gate

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/schedkern/schedkern/bench/gate/internal/trial"
	"github.com/schedkern/schedkern/internal/benchstats"
	"github.com/schedkern/schedkern/results"
)

// measure judges a package's benchmarks, which are among total in all.
func (r *run) measure(ctx context.Context, s *suite, total int, deadline time.Time) error {
	c := r.result.Comparison
	settings := r.settings(s)
	settings.Alpha, settings.Deadline, settings.Advanced = benchstats.Alpha/float64(total), deadline, r.showAdvance(s)
	settings.Decided = func(got *trial.Result) {
		// Verdicts come in any order, so they go into the result later.
		shown := *got
		shown.Row = s.enter(&results.Comparison{Policy: c.Policy}, got, settings.Alpha)
		r.decided++
		fmt.Fprintf(r.Progress, "[%d/%d] %s: %v\n", r.decided, total, got.Row.Name, &shown)
	}
	found, err := trial.Run(ctx, r.benchmarks(s), s.binaries[base], s.binaries[work], settings)
	for _, got := range found {
		s.enter(c, got, settings.Alpha)
		r.keepSamples(s, got)
	}
	if err != nil {
		return err
	}
	c.Rows = append(c.Rows, s.unshared()...)
	return os.RemoveAll(s.binDir)
}

// benchmarks describes those that both sides of a suite have.
func (r *run) benchmarks(s *suite) []trial.Benchmark {
	var benchmarks []trial.Benchmark
	for _, name := range s.shared() {
		before, after := s.firstRuns(name)
		seconds := before.Summary().SecPerOp + after.Summary().SecPerOp
		benchmarks = append(benchmarks, trial.Benchmark{
			Name: name, Metrics: r.result.Comparison.Policy.Judged(before, after),
			Operation: time.Duration(min(seconds, r.Timeout.Seconds()) * float64(time.Second)),
		})
	}
	return benchmarks
}

// enter adds a benchmark to a comparison, and returns its row there.
func (s *suite) enter(c *results.Comparison, got *trial.Result, alpha float64) results.Row {
	got.Row.Package = s.importPath
	if got.Layouts < trial.MinLayouts {
		c.Rows, c.Incomplete = append(c.Rows, got.Row), true
		return got.Row
	}
	before, after := s.firstRuns(got.Row.Name)
	got.Base.Units, got.Work.Units = before.Units, after.Units // another benchmark may print the Unit lines
	c.Add(got.Row, got.Base, got.Work, got.Metrics, alpha/float64(len(got.Metrics)))
	return c.Rows[len(c.Rows)-1]
}

func (r *run) keepSamples(s *suite, got *trial.Result) {
	if got.Layouts == 0 {
		return
	}
	// Benchstat compares only results whose configuration is the same, and
	// a benchmark's log lines can pass for configuration.
	got.Work.Config = machine(got.Work.Config, s.importPath)
	got.Base.Config = got.Work.Config
	r.result.Base.Benchmarks = append(r.result.Base.Benchmarks, got.Base)
	r.result.Work.Benchmarks = append(r.result.Work.Benchmarks, got.Work)
}

// machine keeps the configuration that the testing package prints.
func machine(config map[string]string, importPath string) map[string]string {
	kept := map[string]string{"pkg": importPath}
	for _, key := range []string{"goos", "goarch", "cpu"} {
		if value, ok := config[key]; ok {
			kept[key] = value
		}
	}
	return kept
}
