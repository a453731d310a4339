// Package bench times the kernels against their references.
//
// A [Suite] is a choice of things to time: built-in [Workloads], scaling
// [Curves], or a user's own [Cases]. Every operation's answer is checked before
// that same operation is timed, and the implementations of one operation take
// turns, so that their ratios survive a machine whose speed drifts.
//
// The built-in workloads also run as "go test -bench . ./bench". docs/benchmarks.md
// describes the method and the formats.
//
// Allocations are counted for the whole process, so nothing else should run in
// it beside a suite.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/results"
)

// ErrWrong is wrapped by the error of a run that met a wrong answer.
var ErrWrong = errors.New("wrong answer")

// The numbers of samples for each implementation.
const (
	DefaultSamples = 10
	MinSamples     = 6 // the fewest for which benchstat gives an interval
)

// By default a sample lasts as long as lets the whole suite fit the budget,
// within these bounds.
const (
	budget         = 60 * time.Second
	longestSample  = 50 * time.Millisecond
	shortestSample = time.Millisecond
)

// Options adjusts a run. The zero value gives the defaults.
type Options struct {
	// Machine is recorded with the results. Batch kernels are held against its
	// ceilings, if it has them. Nil means [hwprofile.Detect].
	Machine *hwprofile.Profile

	// Samples is how often each implementation is timed. An operation that
	// outlasts SampleTime is timed only [MinSamples] times.
	Samples    int
	SampleTime time.Duration

	// ProfileDir, if set, gets a CPU profile of each workload's fast version.
	ProfileDir string

	// Progress, if set, is called between workloads.
	Progress func(done, total int)
}

// Check reports an option that is out of range.
func (o Options) Check() error {
	switch {
	case o.Samples != 0 && o.Samples < MinSamples:
		return fmt.Errorf("%d samples are too few: an interval takes %d", o.Samples, MinSamples)
	case o.SampleTime < 0:
		return fmt.Errorf("a sample cannot last %v", o.SampleTime)
	}
	return nil
}

// A Suite is a list of operations to time. It can be run more than once.
type Suite struct {
	jobs     []job
	families []string
}

// A job times a few implementations of one operation.
type job struct {
	series int // how many it expects to time
	run    func(*runner) error
}

// Families names the kernel families of the suite's built-in operations.
func (s *Suite) Families() []string { return slices.Clone(s.families) }

// addFamily notes the family of a workload or curve with the given name.
func (s *Suite) addFamily(name string) {
	if family, _, _ := strings.Cut(name, "-"); !slices.Contains(s.families, family) {
		s.families = append(s.families, family)
	}
}

// Run times the suite. If ctx ends or an operation fails, it returns the error
// together with the results of the workloads that were finished. The result is
// nil only if the options are at fault.
func (s *Suite) Run(ctx context.Context, o Options) (*Result, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if o.ProfileDir != "" {
		if err := os.MkdirAll(o.ProfileDir, 0o777); err != nil {
			return nil, err
		}
	}
	r := newRunner(ctx, s.withDefaults(o))
	for i, job := range s.jobs {
		if o.Progress != nil {
			o.Progress(i, len(s.jobs))
		}
		if err := ctx.Err(); err != nil {
			return r.result, err
		}
		if err := job.run(r); err != nil {
			return r.result, err
		}
	}
	if len(r.result.File.Benchmarks) == 0 {
		return r.result, errors.New("nothing to time: the kernels refuse every case")
	}
	r.result.Complete = true
	return r.result, nil
}

func (s *Suite) withDefaults(o Options) Options {
	if o.Machine == nil {
		o.Machine = hwprofile.Detect()
	}
	o.Samples = cmp.Or(o.Samples, DefaultSamples)
	series := 1
	for _, job := range s.jobs {
		series += job.series
	}
	share := budget / time.Duration(series*DefaultSamples)
	o.SampleTime = cmp.Or(o.SampleTime, min(max(share, shortestSample), longestSample))
	return o
}

// A runner is the state of one run.
type runner struct {
	Options
	ctx    context.Context
	header map[string]string
	result *Result
}

func newRunner(ctx context.Context, o Options) *runner {
	return &runner{o, ctx, header(o.Machine), &Result{Machine: o.Machine, File: &results.File{Name: "bench"}}}
}
