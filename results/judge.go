package results

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/benchstats"
	"github.com/schedkern/schedkern/internal/ptr"
)

// minRuns is the fewest runs a side with which a rank test can see a change.
const minRuns = 4

// worstFirst orders the verdicts of one benchmark's metrics.
var worstFirst = []Verdict{Slower, Lost, Inconclusive, Faster, Same}

// Add enters a benchmark that both sides have, for a program that measures by
// itself, as the gate does. The row holds its verdict on time and allocations.
//
// For a metric of [Policy.Judged], paired may hold a row under the metric's Unit
// whose Time is a ratio of [Metric.Cost]. Any other is judged from the runs, with a
// chance alpha of error.
func (c *Comparison) Add(row Row, before, after *Benchmark, paired map[string]Row, alpha float64) {
	if c.Policy.metric(AllocsPerOp, before, after).Better == ignore {
		row.MoreAllocs = false
	}
	judged, unjudged := c.Policy.Judged(before, after), c.nameUnjudged(before, after)
	untimed := !before.timed() && !after.timed()
	if before.timed() != after.timed() || untimed && unjudged && len(judged) == 0 {
		c.Incomplete = true
	}
	for _, m := range judged {
		got := c.judgeMetric(m, before, after, paired[m.Unit], alpha)
		got.Package, got.Name = row.Package, row.Name
		c.Metrics = append(c.Metrics, got)
		if got.Verdict == New || got.Verdict == Lost && c.Policy.AllowLost {
			continue
		}
		if untimed || slices.Index(worstFirst, got.Verdict) < slices.Index(worstFirst, row.Verdict) {
			row.Verdict, row.Needs, row.Note = got.Verdict, 0, "by the metrics below"
			untimed = false
		}
	}
	c.Rows = append(c.Rows, row)
}

// nameUnjudged reports whether the benchmark has a metric of its own that nobody
// has said how to judge. Most have B/op, so that is named only if it rose.
func (c *Comparison) nameUnjudged(before, after *Benchmark) (found bool) {
	for _, unit := range otherUnits(before, after) {
		m := c.Policy.metric(unit, before, after)
		if a, b := before.Units[unit].Better, after.Units[unit].Better; a != b && a != "" && b != "" {
			c.warn(fmt.Sprintf("the Unit lines differ: of %s, %s is better in %s and %s in %s", m.Unit, a, c.Old, b, c.New))
		}
		a, _ := before.Median(unit)
		b, _ := after.Median(unit)
		if m.Better != "" || unit == BytesPerOp && b <= a*(1+c.Policy.Threshold) {
			continue
		}
		found = found || unit != BytesPerOp
		if !slices.Contains(c.Unjudged, m.Unit) {
			c.Unjudged = append(c.Unjudged, m.Unit)
		}
	}
	return found
}

// Finish follows the last call of [Comparison.Add]. It says what was not
// compared, and keeps a comparison of nothing from passing.
func (c *Comparison) Finish() {
	if len(c.Unjudged) > 0 {
		c.warn("these metrics are not judged: " + strings.Join(c.Unjudged, ", ") + "; say which way is better with --metric UNIT=higher, =lower or =ignore")
	}
	if slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Unchanged }) {
		return // that is a verdict, and what such a benchmark reports is not known
	}
	if !c.Incomplete && !slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Time != nil }) &&
		!slices.ContainsFunc(c.Metrics, func(m MetricRow) bool { return m.Old != nil && m.New != nil }) {
		c.Incomplete = true
		c.warn("nothing was compared: no benchmark has a time or a judged metric on both sides")
	}
	named, _ := c.Policy.metrics() // NewComparison has checked them
	for _, unit := range slices.Sorted(maps.Keys(named)) {
		if m := named[unit]; m.Better != ignore && unit != SecPerOp && unit != AllocsPerOp &&
			!slices.ContainsFunc(c.Metrics, func(r MetricRow) bool { return r.Unit == m.Unit }) {
			c.Incomplete = true
			c.warn("no benchmark that was compared reports " + m.Unit)
		}
	}
}

func (c *Comparison) judgeMetric(m Metric, before, after *Benchmark, paired Row, alpha float64) MetricRow {
	a, b := m.values(before), m.values(after)
	switch {
	case len(a) == 0:
		return MetricRow{Metric: m, Verdict: New, New: ptr.To(benchstats.Median(b))}
	case len(b) == 0:
		return MetricRow{Metric: m, Verdict: Lost, Old: ptr.To(benchstats.Median(a))}
	}
	row := paired
	if exact := c.exact(m, a, b); exact || row.Time == nil {
		row = c.judgeValues(Metric{m.Unit, m.Better, exact}, a, b, alpha)
	}
	if row.Time != nil && m.Better == higher {
		invert := func(x float64) float64 { return min(1/x, math.MaxFloat64) } // JSON has no infinity
		row.Time = &Interval{invert(row.Time.Ratio), invert(row.Time.High), invert(row.Time.Low)}
	}
	return MetricRow{
		Metric: m, Verdict: row.Verdict, Ratio: row.Time, Note: row.Note,
		Old: ptr.To(benchstats.Median(a)), New: ptr.To(benchstats.Median(b)),
	}
}

// exact reports whether a metric is said to be exact, and its values bear that out.
func (c *Comparison) exact(m Metric, before, after []float64) bool {
	if m.Exact && (slices.Min(before) != slices.Max(before) || slices.Min(after) != slices.Max(after)) {
		c.warn(m.Unit + " is said to be exact but varies between runs, so it is judged as any other")
		return false
	}
	return m.Exact
}

// judgeValues compares runs that were not paired. The row's Time is a ratio of costs.
func (c *Comparison) judgeValues(m Metric, before, after []float64, alpha float64) Row {
	runs := min(len(before), len(after))
	if runs < minRuns && !m.Exact {
		c.Incomplete = true
		return Row{
			Verdict: Inconclusive, Needs: minRuns / float64(runs),
			Note: fmt.Sprintf("too few runs: %d and %d; needs at least %d a side, better -count=10", len(before), len(after), minRuns),
		}
	}
	if m.Better == higher { // a fall is then what a rise is otherwise
		before, after = after, before
	}
	if ratio := after[0] / before[0]; slices.Min(before) <= 0 || slices.Min(after) <= 0 || ratio == 0 || math.IsInf(ratio, 0) {
		return Row{Verdict: judgeCounts(before, after, c.Policy.Threshold, alpha)}
	} else if m.Exact {
		interval := Interval{ratio, ratio, ratio}
		return Row{Verdict: interval.Verdict(c.Policy.Threshold), Time: &interval}
	}
	return judgeRatio(before, after, c.Policy.Threshold, alpha)
}

// judgeCounts is for values that have no ratio, such as a count of failures that
// is mostly 0. Lower is better.
func judgeCounts(before, after []float64, threshold, alpha float64) Verdict {
	a, b := benchstats.Median(before), benchstats.Median(after)
	switch {
	case math.Abs(b-a) <= threshold*math.Abs(a):
		return Same
	case benchstats.Grew(before, after, alpha):
		return Slower
	case benchstats.Grew(after, before, alpha):
		return Faster
	}
	return Inconclusive
}

func judgeRatio(before, after []float64, threshold, alpha float64) Row {
	estimate := benchstats.Unpaired(before, after)
	r := Row{Time: ptr.To(Interval(estimate.Bounds(alpha)))}
	r.Verdict = r.Time.Verdict(threshold)
	// Trimming must not turn a change that benchstat would doubt into a claim.
	if (r.Verdict == Slower || r.Verdict == Faster) && benchstats.RankTest(before, after) >= benchstats.Alpha {
		r.Verdict = Inconclusive
	}
	if r.Verdict != Inconclusive {
		return r
	}
	r.Needs = estimate.Shortfall(alpha, threshold, func(b benchstats.Bounds) bool {
		return Interval(b).Verdict(threshold) != Inconclusive
	})
	r.Note = "too noisy, or too near the threshold, for 100 times the runs to tell"
	if r.Needs > 0 {
		r.Note = fmt.Sprintf("needs about -count=%.0f", math.Ceil(r.Needs*float64(max(len(before), len(after)))))
	}
	return r
}
