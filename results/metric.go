package results

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/perf/benchunit"
)

// A Metric says how to judge the values in one unit, as a Unit line of Go's
// benchmark format does.
type Metric struct {
	Unit   string `json:"unit"`           // as the benchmark prints it
	Better string `json:"better"`         // "higher", "lower", or "" if that is not known
	Exact  bool   `json:"exact,omitzero"` // the value does not vary, so one run is enough
}

// The values of Metric.Better. Only a policy can ignore a metric.
const (
	higher = "higher"
	lower  = "lower"
	ignore = "ignore"
)

// Cost returns a run's value, or its inverse if higher is better, so that a ratio
// of costs reads like a ratio of times. It is 0 if the run has no positive value.
func (m Metric) Cost(r Run) float64 {
	value := max(r.Values[baseUnit(m.Unit)], 0)
	if m.Better == higher && value > 0 {
		return 1 / value
	}
	return value
}

// values returns a benchmark's measurements in the unit as it was printed.
func (m Metric) values(b *Benchmark) []float64 {
	factor, unit := benchunit.Tidy(1, m.Unit)
	values := b.Values(unit)
	for i := range values {
		values[i] /= factor
	}
	return values
}

func baseUnit(unit string) string {
	_, unit = benchunit.Tidy(1, unit)
	return unit
}

// metrics parses the policy's Metrics, and returns them by base unit.
func (p Policy) metrics() (map[string]Metric, error) {
	metrics := make(map[string]Metric)
	for text := range strings.FieldsSeq(p.Metrics) {
		at := strings.LastIndex(text, "=")
		m := Metric{Unit: text[:max(at, 0)]}
		m.Better, m.Exact = strings.CutSuffix(text[at+1:], ",exact")
		switch unit := baseUnit(m.Unit); {
		case unit == "" || !slices.Contains([]string{higher, lower, ignore}, m.Better):
			return nil, fmt.Errorf("metric %q: write UNIT=higher, UNIT=lower or UNIT=ignore, as in pods/s=higher", text)
		case unit == SecPerOp && m.Better != lower, unit == AllocsPerOp && m.Better == higher:
			return nil, fmt.Errorf("metric %q: of %s, lower is better", text, m.Unit)
		case metrics[unit] != Metric{} && metrics[unit] != m:
			return nil, fmt.Errorf("metric %s is named twice, in different ways", m.Unit)
		default:
			metrics[unit] = m
		}
	}
	return metrics, nil
}

// metric returns what is known of a base unit: from the policy, or else from the
// new side, or else from the old.
func (p Policy) metric(unit string, before, after *Benchmark) Metric {
	named, _ := p.metrics() // NewComparison has checked them
	own, a, b := named[unit], before.Units[unit], after.Units[unit]
	m := Metric{cmp.Or(own.Unit, b.Unit, a.Unit, unit), cmp.Or(own.Better, b.Better, a.Better), own.Exact || b.Exact || a.Exact}
	switch {
	case m.Better != "":
	case unit == BytesPerOp && m.Exact:
		m.Better = lower
	case unit == "B/s" && !before.timed() && !after.timed(): // beside a time, it only repeats that
		m.Better = higher
	}
	return m
}

// Judged returns the metrics of a benchmark that get a verdict of their own, beside
// its time and allocations: those of which it is known which way is better.
func (p Policy) Judged(before, after *Benchmark) []Metric {
	var judged []Metric
	for _, unit := range otherUnits(before, after) {
		if m := p.metric(unit, before, after); m.Better == higher || m.Better == lower {
			judged = append(judged, m)
		}
	}
	return judged
}

// otherUnits returns the base units in any run, but for time and allocations.
func otherUnits(before, after *Benchmark) []string {
	units := make(map[string]float64)
	for _, run := range slices.Concat(before.Runs, after.Runs) {
		maps.Copy(units, run.Values)
	}
	delete(units, SecPerOp)
	delete(units, AllocsPerOp)
	return slices.Sorted(maps.Keys(units))
}

// timed reports whether the benchmark has a time. Reporting 0 ns/op is how a
// benchmark says that its time means nothing.
func (b *Benchmark) timed() bool {
	seconds, _ := b.Median(SecPerOp)
	return seconds > 0
}
