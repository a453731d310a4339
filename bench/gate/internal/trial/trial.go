// Package trial takes a package's benchmarks, built on two sides, to verdicts.
//
// The sides run in short pairs, in random order, so that whatever else the
// machine does hits both alike. A layout that happens to suit the caches does so
// in all its pairs, so they are not independent: each layout gives one sample,
// the median of its pairs, and the interval is over layouts.
//
// A layout is linked once, serves every benchmark that is still open, and is removed.
package trial

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/schedkern/schedkern/bench/gate/internal/testbin"
	"github.com/schedkern/schedkern/results"
)

// A Side is one revision's test binary: see [testbin.Binary].
type Side interface {
	Link(ctx context.Context, layout int) error
	Unlink(layout int)
	Run(ctx context.Context, r testbin.Request) (*results.Benchmark, error)
	Waits(ctx context.Context, r testbin.Request) (int, error)
}

// The defaults of [Settings].
const (
	DefaultBudget    = 10 * time.Second
	DefaultBenchtime = 200 * time.Microsecond
	DefaultLayouts   = 64
)

// MinLayouts are measured whatever the budget. With fewer, luck could too
// easily give one side all the good alignments.
const MinLayouts = 5

// Settings say how to measure and judge.
type Settings struct {
	Threshold float64
	Alpha     float64       // each benchmark's share of the chance of error
	Budget    time.Duration // for running each benchmark, not for linking
	Benchtime time.Duration // the least length of a timed run
	Layouts   int           // the most layouts a side
	Order     *rand.Rand    // decides which side of a pair goes first

	// These may be zero.
	Cores    int           // for links, and for benchmarks that wait for goroutines
	Ahead    int           // the most layouts to hold at once
	LinkTime time.Duration // a first guess at what a layout takes, for both sides
	Deadline time.Time     // the time to plan for, links included
	Decided  func(*Result) // is told each verdict
	Advanced func(Status)  // is told after each layout
}

// A Benchmark is one to judge.
type Benchmark struct {
	Name      string
	Metrics   []results.Metric // to judge beside time; they share its Alpha
	Operation time.Duration    // a first guess at one on each side, together; may be zero
}

// A Result is a verdict with its evidence.
type Result struct {
	Row        results.Row
	Metrics    map[string]results.Row // by unit, as for [results.Comparison.Add]
	Base, Work *results.Benchmark     // one run for each pair
	Layouts    int                    // fewer than MinLayouts if the time limit left no verdict
	Procs      int                    // GOMAXPROCS
	Spent      time.Duration
}

// String sums the result up for a progress line.
func (r *Result) String() string {
	verdict := string(r.Row.Verdict)
	if r.Row.MoreAllocs {
		verdict += ", more allocations"
	}
	if t := r.Row.Time; t != nil {
		verdict += fmt.Sprintf(", %.3f (%.3f to %.3f)", t.Ratio, t.Low, t.High)
	}
	if r.Procs > 1 {
		verdict += fmt.Sprintf(", on %d cores,", r.Procs)
	}
	return fmt.Sprintf("%s after %d pairs in %d layouts, %.1fs", verdict, len(r.Work.Runs), r.Layouts, r.Spent.Seconds())
}

// The indices of the sides.
const (
	base = iota
	work
)

// A trial is the measuring of one benchmark.
type trial struct {
	Settings
	Benchmark
	sides [2]Side

	// How it is run.
	iterations int  // of a run
	repeats    int  // runs in a process
	whole      bool // runs are long, so as to hold collections and goroutines
	procs      int  // GOMAXPROCS
	unpinned   bool

	allowance time.Duration // for running: the budget, or less under a deadline
	spent     time.Duration
	// cost is the least wall time seen for one run of each side, by iterations.
	// The least, so that a machine's hiccup does not change the plan.
	cost     map[int]time.Duration
	sampling time.Duration // the part of spent that went to recorded pairs

	pairs    [][]pair // of each layout
	runs     [2]results.Benchmark
	longPair *pair                  // shows whether a rise in allocations lasts
	rows     map[string]results.Row // the verdicts that are final, by unit
	result   *Result
}

// pairTime is the mean time of the pairs so far, hiccups and all.
func (t *trial) pairTime() time.Duration {
	return t.sampling / time.Duration(max(len(t.runs[work].Runs), 1))
}

// affordsPair leaves room for the pair to run late.
func (t *trial) affordsPair() bool { return t.spent+2*t.pairTime() <= t.allowance }

// sample runs pairs in the next layout: at least one, and as many as leave the
// same time for each of the layouts to come.
func (t *trial) sample(ctx context.Context, layout, toCome int) error {
	const firstPairs = 7 // so that a large budget is not spent on a clear case
	until := t.spent + (t.allowance-t.spent)/time.Duration(toCome+1)
	for pairs := 1; ; pairs++ {
		before := t.spent
		p, err := t.runPair(ctx, layout, t.iterations)
		if err != nil {
			return err
		}
		t.sampling += t.spent - before
		t.record(layout, p)
		if t.spent+t.pairTime()/2 > until || !t.affordsPair() || (pairs == firstPairs && layout < firstLook && toCome >= firstLook) {
			return t.probeAllocs(ctx, layout)
		}
	}
}

func (t *trial) record(layout int, p pair) {
	if layout == len(t.pairs) {
		t.pairs = append(t.pairs, nil)
	}
	t.pairs[layout] = append(t.pairs[layout], p)
	for side := range t.runs {
		t.runs[side].Runs = append(t.runs[side].Runs, p.runs[side])
	}
}
