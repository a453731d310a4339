// Package trial takes one benchmark, built on two sides, to a verdict.
//
// The sides run in short pairs, in random order, so that whatever else the
// machine does hits both alike. A layout that happens to suit the caches does so
// in all its pairs, so they are not independent: each layout gives one sample,
// the median of its pairs, and the interval is over layouts.
package trial

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/schedkern/schedkern/internal/benchstats"
	"github.com/schedkern/schedkern/results"
)

// A Side is one revision's test binary.
type Side interface {
	// Link makes sure that a layout exists.
	Link(ctx context.Context, layout int) error
	// Run runs a benchmark count times in one process, and reports how long that took.
	Run(ctx context.Context, layout int, name, benchtime string, count int) (*results.Benchmark, time.Duration, error)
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

// Settings say how to measure and judge. None but Metrics may be zero.
type Settings struct {
	Threshold float64
	Alpha     float64          // this benchmark's share of the chance of error
	Budget    time.Duration    // for running, not for linking
	Benchtime time.Duration    // the least length of a timed run
	Layouts   int              // the most layouts a side
	Order     *rand.Rand       // decides which side of a pair goes first
	Metrics   []results.Metric // to judge beside time; they share Alpha with it
}

// A Result is a verdict with its evidence.
type Result struct {
	Row        results.Row
	Metrics    map[string]results.Row // by unit, as for [results.Comparison.Add]
	Base, Work *results.Benchmark     // one run for each pair
	Layouts    int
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
	return fmt.Sprintf("%s after %d pairs in %d layouts, %.1fs", verdict, len(r.Work.Runs), r.Layouts, r.Spent.Seconds())
}

// The indices of the sides.
const (
	base = iota
	work
)

type trial struct {
	Settings
	name  string
	sides [2]Side

	unpinned   bool
	iterations int // of a run
	repeats    int // runs in a process
	spent      time.Duration
	// cost is the least wall time seen for one run of each side, by iterations.
	// The least, so that a machine's hiccup does not change the plan.
	cost map[int]time.Duration

	pairs [][]pair // of each layout
	runs  [2]results.Benchmark
}

// Run measures a benchmark until the verdict is clear or the budget is spent.
func Run(ctx context.Context, name string, baseSide, workSide Side, s Settings) (*Result, error) {
	t := &trial{Settings: s, name: name, sides: [2]Side{baseSide, workSide}, repeats: 1, cost: map[int]time.Duration{}}
	err := t.chooseIterations(ctx)
	if errors.Is(err, results.ErrEmpty) {
		// A pinned process sees one CPU, so a benchmark that is named after their
		// number, or that needs several, is not there.
		t.unpinned = true
		err = t.chooseIterations(ctx)
	}
	if err != nil {
		return nil, err
	}
	rows, err := t.judge(ctx)
	if err != nil {
		return nil, err
	}
	row := rows[results.SecPerOp]
	if err := t.judgeAllocs(ctx, &row); err != nil {
		return nil, err
	}
	row.Name, row.Old, row.New = name, t.runs[base].Summary(), t.runs[work].Summary()
	return &Result{row, rows, &t.runs[base], &t.runs[work], len(t.pairs), t.spent}, nil
}

// timeMetric is judged in every trial.
var timeMetric = results.Metric{Unit: results.SecPerOp}

// judge looks at the data each time that it has about doubled, until time and each
// metric have a verdict. Every look is a chance to err, so they share alpha: the
// last gets half, and the early ones 1/4, 1/12, 1/24 and so on, which sum to the other half.
func (t *trial) judge(ctx context.Context) (map[string]results.Row, error) {
	rows := make(map[string]results.Row)
	open := append([]results.Metric{timeMetric}, t.Metrics...)
	alpha := t.Alpha / float64(len(open))
	for look := 1; len(open) > 0; look++ {
		done, err := t.sample(ctx, t.stage(look))
		if err != nil {
			return nil, err
		}
		open = slices.DeleteFunc(open, func(m results.Metric) (settled bool) {
			rows[m.Unit], settled = t.verdict(m, alpha, look, !done)
			return settled
		})
	}
	return rows, nil
}

// verdict reports whether the row that it returns is final.
func (t *trial) verdict(m results.Metric, alpha float64, look int, last bool) (results.Row, bool) {
	estimate, ok := t.estimate(m)
	switch {
	case !ok:
		return results.Row{Verdict: results.Inconclusive, Note: "reports no time"}, true
	case last:
		return t.lastLook(estimate, alpha/2), true
	}
	row := t.look(estimate, alpha/float64(2*look*(look+1)))
	return row, row.Verdict != results.Inconclusive
}

// A stage is how much has been measured at a look.
type stage struct{ layouts, pairsEach int }

// stage adds pairs first, because a link costs as much as dozens of them; then
// layouts, as far as they are allowed; then pairs again.
func (t *trial) stage(look int) stage {
	const firstLayouts, firstPairs, fullPairs = 8, 3, 7
	s := stage{min(firstLayouts, t.Layouts), firstPairs}
	for range look - 1 {
		if s.pairsEach >= fullPairs && s.layouts < t.Layouts {
			s.layouts = min(2*s.layouts, t.Layouts)
		} else {
			s.pairsEach = 2*s.pairsEach + 1
		}
	}
	return s
}

// sample runs pairs until the stage is done, or the budget will not buy another.
// It takes the layouts in turns, so that a burst of noise spoils none of them.
func (t *trial) sample(ctx context.Context, s stage) (done bool, err error) {
	for round := range s.pairsEach {
		for layout := range s.layouts {
			if layout < len(t.pairs) && len(t.pairs[layout]) > round {
				continue
			}
			// Leave room for the pair to run late.
			if len(t.pairs) >= MinLayouts && t.spent+2*time.Duration(t.repeats)*t.cost[t.iterations] > t.Budget {
				return false, nil
			}
			p, err := t.runPair(ctx, layout, t.iterations)
			if err != nil {
				return false, err
			}
			t.record(layout, p)
		}
	}
	return true, nil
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

// estimate reports false if a side has no cost above 0 to compare.
func (t *trial) estimate(m results.Metric) (benchstats.Estimate, bool) {
	medians := make([]float64, len(t.pairs))
	for layout, pairs := range t.pairs {
		logs := make([]float64, len(pairs))
		for i, p := range pairs {
			logs[i] = math.Log(m.Cost(p.runs[work]) / m.Cost(p.runs[base]))
			if math.IsNaN(logs[i]) || math.IsInf(logs[i], 0) {
				return benchstats.Estimate{}, false
			}
		}
		medians[layout] = benchstats.Median(logs)
	}
	return benchstats.Paired(medians), true
}

func (t *trial) look(e benchstats.Estimate, alpha float64) results.Row {
	interval := results.Interval(e.Bounds(alpha))
	return results.Row{Verdict: interval.Verdict(t.Threshold), Time: &interval}
}

// lastLook also says what it would take to settle an inconclusive verdict.
func (t *trial) lastLook(e benchstats.Estimate, alpha float64) results.Row {
	row := t.look(e, alpha)
	// No more data is coming. A ratio past the threshold that is surely past half
	// of it is no false alarm, and is worth more to the user than a shrug.
	if row.Verdict == results.Inconclusive && row.Time.Ratio > 1+t.Threshold && row.Time.Low > 1+t.Threshold/2 {
		row.Verdict = results.Slower
	}
	if row.Verdict != results.Inconclusive {
		return row
	}
	row.Needs = e.Shortfall(alpha, t.Threshold, func(b benchstats.Bounds) bool {
		return results.Interval(b).Verdict(t.Threshold) != results.Inconclusive
	})
	if row.Needs == 0 {
		row.Note = "too noisy, or too near the threshold, for 100 times as long to tell"
		return row
	}
	budget := time.Duration(math.Ceil(row.Needs*max(t.spent, t.Budget).Seconds())) * time.Second
	row.Note = fmt.Sprintf("needs about %g times as long: --budget %v", row.Needs, budget)
	if layouts := int(math.Ceil(row.Needs * float64(len(t.pairs)))); layouts > t.Layouts {
		row.Note += fmt.Sprintf(" --layouts %d", layouts)
	}
	return row
}
