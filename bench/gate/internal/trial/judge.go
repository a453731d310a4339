package trial

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/schedkern/schedkern/internal/benchstats"
	"github.com/schedkern/schedkern/results"
)

// firstLook is the number of layouts at the first test for a verdict.
const firstLook = 8

// earlyLooks returns the numbers of layouts at which to test for a verdict before
// the end: 8, 12, 16, 24, 32 and so on.
func (s Settings) earlyLooks() []int {
	var looks []int
	for n := firstLook; n < s.Layouts && n > 0; n *= 2 {
		if looks = append(looks, n); n+n/2 < s.Layouts {
			looks = append(looks, n+n/2)
		}
	}
	return looks
}

// judge sets the result once time and each metric have a verdict, as they all do
// after the last look. Every look is a chance to err, so they share alpha: the last
// gets half, and the early ones the other half.
func (t *trial) judge(last bool) {
	looks := t.earlyLooks()
	if !last && !slices.Contains(looks, len(t.pairs)) {
		return
	}
	metrics := append([]results.Metric{{Unit: results.SecPerOp}}, t.Metrics...)
	alpha := t.Alpha / float64(len(metrics))
	for _, m := range metrics {
		if _, settled := t.rows[m.Unit]; settled {
			continue
		}
		if len(t.pairs) < MinLayouts {
			t.rows[m.Unit] = results.Row{Verdict: results.Inconclusive, Note: "the time limit is too short to judge it"}
		} else if estimate, ok := t.estimate(m); !ok {
			t.rows[m.Unit] = results.Row{Verdict: results.Inconclusive, Note: "reports no time"}
		} else if last {
			t.rows[m.Unit] = t.lastLook(estimate, alpha/2)
		} else if row := t.look(estimate, alpha/2/float64(len(looks))); row.Verdict != results.Inconclusive {
			t.rows[m.Unit] = row
		}
	}
	if len(t.rows) == len(metrics) {
		t.conclude()
	}
}

func (t *trial) conclude() {
	row := t.rows[results.SecPerOp]
	row.Name = t.Name
	if len(t.pairs) >= MinLayouts {
		row.Old, row.New = t.runs[base].Summary(), t.runs[work].Summary()
		t.judgeAllocs(&row)
	}
	t.result = &Result{row, t.rows, &t.runs[base], &t.runs[work], len(t.pairs), max(t.procs, 1), t.spent}
	if t.Decided != nil {
		t.Decided(t.result)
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
	if !t.Deadline.IsZero() {
		row.Note += ", and a --time-limit that allows it"
	}
	return row
}
