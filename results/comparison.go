package results

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/benchstats"
)

// A Verdict says what became of a benchmark.
type Verdict string

// The verdicts. For the first four, see [Interval.Verdict]. Of a metric other than
// time, Slower means worse and Faster better.
const (
	Faster       Verdict = "faster"
	Same         Verdict = "same"
	Slower       Verdict = "slower"
	Inconclusive Verdict = "inconclusive"
	New          Verdict = "new"  // only the new side has it
	Lost         Verdict = "lost" // only the old side has it
)

// An Outcome sums up a comparison.
type Outcome string

// The outcomes.
const (
	Pass       Outcome = "pass"
	Regression Outcome = "regression" // slower, more allocations, or lost
	Undecided  Outcome = "undecided"  // no regression found, but no pass either
)

// DefaultThreshold is the smallest change of time that counts, by default.
const DefaultThreshold = 0.03

// A Policy says what passes.
type Policy struct {
	// Threshold is the smallest change of time that counts: 0.03 for 3%.
	// Zero means [DefaultThreshold].
	Threshold float64 `json:"threshold"`
	// Strict keeps an inconclusive benchmark from passing.
	Strict bool `json:"strict"`
	// AllowLost lets a lost benchmark pass.
	AllowLost bool `json:"allow_lost"`
	// Metrics says which way is better for metrics other than time, over any Unit
	// lines. Spaces part its entries: "pods/s=higher moves=lower,exact hits=ignore".
	Metrics string `json:"metrics,omitzero"`
}

// A Comparison holds the verdicts on two sets of benchmarks.
type Comparison struct {
	Old    string `json:"old"` // a file's name, or a revision
	New    string `json:"new"`
	Policy Policy `json:"policy"`
	// Confidence is the chance that all intervals hold their ratios at once.
	Confidence float64 `json:"confidence"`
	Rows       []Row   `json:"benchmarks"`
	// Metrics holds the verdicts on the benchmarks' own metrics.
	Metrics []MetricRow `json:"metrics,omitzero"`
	// Unjudged lists the units of which it is not known which way is better.
	Unjudged []string `json:"unjudged,omitzero"`
	Warnings []string `json:"warnings"`
	// Incomplete means that some benchmark was not measured enough to be
	// judged at all, or that nothing was compared. Such a comparison never passes.
	Incomplete bool `json:"incomplete"`
}

// A Row is the verdict on one benchmark: the worst of those on its time and on
// its metrics.
type Row struct {
	Package    string    `json:"package"`
	Name       string    `json:"name"`
	Verdict    Verdict   `json:"verdict"`
	MoreAllocs bool      `json:"more_allocs"`   // a regression, whatever the time
	Old        *Summary  `json:"old,omitzero"`  // nil if not measured
	New        *Summary  `json:"new,omitzero"`  // nil if not measured
	Time       *Interval `json:"time,omitzero"` // nil if times could not be compared
	// Needs is how many times as much measuring would probably settle an
	// inconclusive verdict, or 0 if that is not known.
	Needs float64 `json:"needs,omitzero"`
	Note  string  `json:"note,omitzero"` // for people: its wording may change
	// Unchanged means that it was not run, as both sides have the same code and files.
	Unchanged bool `json:"unchanged,omitzero"`
}

// A MetricRow is the verdict on one of a benchmark's own metrics.
type MetricRow struct {
	Package string `json:"package"`
	Name    string `json:"name"`
	Metric
	Verdict Verdict   `json:"verdict"`
	Old     *float64  `json:"old,omitzero"`   // the median; nil if not reported
	New     *float64  `json:"new,omitzero"`   // the median; nil if not reported
	Ratio   *Interval `json:"ratio,omitzero"` // nil unless all values are above 0
	Note    string    `json:"note,omitzero"`  // for people: its wording may change
}

// A Summary holds the medians of a benchmark's runs.
type Summary struct {
	Runs        int      `json:"runs"`
	SecPerOp    float64  `json:"sec_per_op"`
	BytesPerOp  *float64 `json:"bytes_per_op,omitzero"`  // nil without -benchmem
	AllocsPerOp *float64 `json:"allocs_per_op,omitzero"` // nil without -benchmem
}

// An Interval is a ratio, new over old, with its confidence bounds.
type Interval struct {
	Ratio float64 `json:"ratio"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// NewComparison returns a comparison with no rows yet. It refuses a policy
// whose threshold is negative or beyond 1000%, or whose Metrics cannot be read.
func NewComparison(oldName, newName string, p Policy) (*Comparison, error) {
	if p.Threshold == 0 {
		p.Threshold = DefaultThreshold
	}
	if !(p.Threshold > 0 && p.Threshold <= 10) {
		return nil, fmt.Errorf("threshold %g%% is not between 0%% and 1000%%", 100*p.Threshold)
	}
	if _, err := p.metrics(); err != nil {
		return nil, err
	}
	return &Comparison{Old: oldName, New: newName, Policy: p, Confidence: 1 - benchstats.Alpha}, nil
}

// Summary returns the medians of the benchmark's runs.
func (b *Benchmark) Summary() *Summary {
	s := &Summary{Runs: len(b.Runs)}
	s.SecPerOp, _ = b.Median(SecPerOp)
	if v, ok := b.Median(BytesPerOp); ok {
		s.BytesPerOp = &v
	}
	if v, ok := b.Median(AllocsPerOp); ok {
		s.AllocsPerOp = &v
	}
	return s
}

// Verdict is [Slower] or [Faster] if the whole interval lies beyond the
// threshold, and [Same] if it lies within. For Same it may reach twice the
// threshold on the fast side, or a gain of exactly the threshold would stay
// [Inconclusive] for ever.
func (i Interval) Verdict(threshold float64) Verdict {
	switch {
	case i.Low > 1+threshold:
		return Slower
	case i.High < 1/(1+threshold):
		return Faster
	case i.High <= 1+threshold && i.Low >= 1/(1+2*threshold):
		return Same
	}
	return Inconclusive
}

// Outcome applies the policy to the rows.
func (c *Comparison) Outcome() Outcome {
	switch {
	case slices.ContainsFunc(c.Rows, c.regressed):
		return Regression
	case c.Incomplete, c.Policy.Strict && slices.ContainsFunc(c.Rows, Inconclusive.of):
		return Undecided
	}
	return Pass
}

func (c *Comparison) regressed(r Row) bool {
	return r.Verdict == Slower || r.MoreAllocs || r.Verdict == Lost && !c.Policy.AllowLost
}

// of reports whether v is the verdict of r.
func (v Verdict) of(r Row) bool { return r.Verdict == v }

func (c *Comparison) count(counts func(Row) bool) int {
	n := 0
	for _, r := range c.Rows {
		if counts(r) {
			n++
		}
	}
	return n
}
