package results

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/benchstats"
)

// Compare judges the benchmarks of two files. Their runs were not paired, so a
// change in the machine's state between them reads as a change in the code,
// and the comparison carries a warning that says so. Files with no benchmark
// in common are an error.
func Compare(before, after *File, p Policy) (*Comparison, error) {
	c, err := NewComparison(before.Name, after.Name, p)
	if err != nil {
		return nil, err
	}
	partner := match(before, after)
	if len(partner) == 0 {
		return nil, fmt.Errorf("%s and %s have no benchmark in common", before.Name, after.Name)
	}
	c.warn("the runs are not paired, so a machine that got busier looks like slower code; schedkern gate pairs them")
	for _, warning := range slices.Concat(before.Warnings, after.Warnings) {
		c.warn(warning)
	}
	alpha := benchstats.Alpha / float64(len(partner))
	matched := make(map[*Benchmark]bool)
	for _, a := range before.Benchmarks {
		b := partner[a]
		if b == nil {
			c.Rows = append(c.Rows, Row{Package: a.Package(), Name: a.Name, Verdict: Lost, Old: a.Summary()})
			continue
		}
		matched[b] = true
		c.warnOfDifferences(a, b)
		c.warnOfStep(a, c.Old)
		c.warnOfStep(b, c.New)
		c.judge(a, b, alpha)
	}
	for _, b := range after.Benchmarks {
		if !matched[b] {
			c.Rows = append(c.Rows, Row{Package: b.Package(), Name: b.Name, Verdict: New, New: b.Summary()})
		}
	}
	c.Finish()
	return c, nil
}

// judge enters one benchmark, whose time and metrics share the chance alpha of error.
func (c *Comparison) judge(a, b *Benchmark, alpha float64) {
	row := Row{Verdict: Inconclusive, Note: "reports no time"}
	moreAllocs := benchstats.Grew(a.Values(AllocsPerOp), b.Values(AllocsPerOp), alpha)
	alpha /= float64(1 + len(c.Policy.Judged(a, b)))
	if before, after := a.Values(SecPerOp), b.Values(SecPerOp); a.timed() && b.timed() && !slices.Contains(before, 0) && !slices.Contains(after, 0) {
		exact := c.exact(c.Policy.metric(SecPerOp, a, b), before, after)
		row = c.judgeValues(Metric{SecPerOp, lower, exact}, before, after, alpha)
	}
	row.Package, row.Name = cmp.Or(b.Package(), a.Package()), b.Name
	if len(a.Name) > len(b.Name) { // b's suffix is part of the name
		row.Name = a.Name
	}
	row.Old, row.New, row.MoreAllocs = a.Summary(), b.Summary(), moreAllocs
	c.Add(row, a, b, nil, alpha)
}

func (c *Comparison) warnOfDifferences(a, b *Benchmark) {
	for _, key := range hardwareKeys {
		if x, y := a.Config[key], b.Config[key]; x != y && x != "" && y != "" {
			c.warn(fmt.Sprintf("the hardware differs: %s is %q in %s and %q in %s", key, x, c.Old, y, c.New))
		}
	}
	if x, y := a.Name+a.Suffix, b.Name+b.Suffix; x != y {
		c.warn(fmt.Sprintf("GOMAXPROCS differs: %s in %s and %s in %s", a.procs(y), c.Old, b.procs(x), c.New))
	}
	if (len(a.Values(AllocsPerOp)) == 0) != (len(b.Values(AllocsPerOp)) == 0) {
		c.warn("only one side reports allocations, so they are not compared; run both with -benchmem")
	}
}

// warnOfStep looks for last runs that are far slower than all before them. Trimming
// would drop a few such runs, and many would only widen the interval.
func (c *Comparison) warnOfStep(b *Benchmark, file string) {
	times := b.Values(SecPerOp)
	fastestFrom := slices.Clone(times)
	for i := len(times) - 2; i >= 0; i-- {
		fastestFrom[i] = min(times[i], fastestFrom[i+1])
	}
	low, high := math.Inf(1), 0.0
	for i, t := range times {
		if i >= minRuns && fastestFrom[i] > high+max(high-low, high*c.Policy.Threshold) {
			c.warn(fmt.Sprintf("%s is slower from run %d on in %s: were runs of other code appended?", b.Name, i+1, file))
			return
		}
		low, high = min(low, t), max(high, t)
	}
}

// procs returns the GOMAXPROCS of a benchmark that matched the printed name other.
func (b *Benchmark) procs(other string) string {
	if b.Suffix == "" || strings.HasPrefix(other, b.Name+b.Suffix+"-") {
		return "1"
	}
	return b.Suffix[1:]
}

func (c *Comparison) warn(warning string) {
	if !slices.Contains(c.Warnings, warning) {
		c.Warnings = append(c.Warnings, warning)
	}
}
