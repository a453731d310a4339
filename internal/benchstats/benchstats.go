// Package benchstats estimates how two sets of measurements differ. The gate
// and the comparison of files share it, so that their verdicts mean the same.
package benchstats

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the chance that any interval of a whole comparison misses its ratio.
const Alpha = 0.05

// An Estimate is the logarithm of a ratio, new over old, with its uncertainty.
type Estimate struct {
	mean, stdErr, freedom float64
}

// Paired estimates a ratio from at least two independent logarithms of it.
// Those of a busy machine have heavy tails, so where there are enough to spare, a
// fifth is trimmed from each end.
func Paired(logRatios []float64) Estimate {
	const enough = 16
	if len(logRatios) >= enough {
		return trim(slices.Clone(logRatios))
	}
	n := float64(len(logRatios))
	mean, deviation := stat.MeanStdDev(logRatios, nil)
	return Estimate{mean, stat.StdErr(deviation, n), n - 1}
}

// Unpaired estimates the ratio of two sets of at least two positive values by
// Yuen's method: Welch's t on logarithms with a fifth trimmed from each end.
// Like a rank test it shrugs off a disturbed run. Unlike one, it can reach
// the small error rate that each of many benchmarks is allowed from few runs.
func Unpaired(before, after []float64) Estimate {
	a, b := trim(logarithms(before)), trim(logarithms(after))
	va, vb := a.stdErr*a.stdErr, b.stdErr*b.stdErr
	e := Estimate{b.mean - a.mean, math.Sqrt(va + vb), min(a.freedom, b.freedom)}
	if e.stdErr > 0 {
		e.freedom = (va + vb) * (va + vb) / (va*va/a.freedom + vb*vb/b.freedom)
	}
	return e
}

func logarithms(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = math.Log(v)
	}
	return logs
}

// trim estimates the trimmed mean of logs, which it overwrites.
func trim(logs []float64) Estimate {
	slices.Sort(logs)
	n := len(logs)
	kept := logs[n/5 : n-n/5]
	for i, v := range logs { // the error comes from the ends pulled in, not dropped
		logs[i] = min(max(v, kept[0]), kept[len(kept)-1])
	}
	h := float64(len(kept))
	squares := stat.Variance(logs, nil) * float64(n-1)
	return Estimate{stat.Mean(kept, nil), math.Sqrt(squares / (h * (h - 1))), h - 1}
}

// Bounds are a ratio and a confidence interval for it.
type Bounds struct{ Ratio, Low, High float64 }

// Bounds returns the ratio, and an interval that misses it with chance alpha.
func (e Estimate) Bounds(alpha float64) Bounds {
	t := distuv.StudentsT{Sigma: 1, Nu: e.freedom}.Quantile(1 - alpha/2)
	finiteExp := func(x float64) float64 { return min(math.Exp(x), math.MaxFloat64) } // JSON has no infinity
	return Bounds{finiteExp(e.mean), finiteExp(e.mean - t*e.stdErr), finiteExp(e.mean + t*e.stdErr)}
}

// Shortfall returns how many times the present data it would take, if the
// ratio stayed where it is, for the bounds to be decisive. It returns 0 if a
// hundred times would not do.
//
// A ratio whose margin is wider than the threshold will not stay where it is,
// and may be near the threshold by chance. It is then enough for the margin to
// shrink to half the threshold, which settles all but true borderline cases.
func (e Estimate) Shortfall(alpha, threshold float64, decisive func(Bounds) bool) float64 {
	margin := func(b Bounds) float64 { return b.High/b.Ratio - 1 }
	vague := margin(e.Bounds(alpha)) > threshold
	for _, times := range []float64{1.5, 2, 3, 5, 10, 20, 50, 100} {
		more := Estimate{e.mean, e.stdErr / math.Sqrt(times), (e.freedom+1)*times - 1}
		if b := more.Bounds(alpha); decisive(b) || vague && margin(b) <= threshold/2 {
			return times
		}
	}
	return 0
}

// Median returns the median of at least one value.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	n := len(sorted)
	return sorted[(n-1)/2]/2 + sorted[n/2]/2
}

// RankTest returns the p-value of the Mann-Whitney test, as benchstat does.
func RankTest(before, after []float64) float64 {
	sample := func(values []float64) *benchmath.Sample {
		return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
	}
	return benchmath.AssumeNothing.Compare(sample(before), sample(after)).P
}

// Grew reports whether a count, such as allocations, has gone up. Most counts
// never vary and need no statistics. One that does must pass a rank test, or
// stand clear of its own variation or of a steady past. No threshold absorbs the test's errors, as
// one does for times, so it gets only a tenth of alpha.
func Grew(before, after []float64, alpha float64) bool {
	if len(before) == 0 || len(after) == 0 || Median(after) <= Median(before) {
		return false
	}
	gap := slices.Min(after) - slices.Max(before)
	variation := slices.Max(before) - slices.Min(before) + slices.Max(after) - slices.Min(after)
	steadyBefore := len(before) >= 3 && slices.Min(before) == slices.Max(before)
	return gap > variation || (steadyBefore && gap > 0) || RankTest(before, after) < alpha/10
}
