package figures

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/internal/benchstats"
	"github.com/schedkern/schedkern/results"
)

// A Set holds the figures of one file.
type Set struct {
	Workloads []*Workload
	Curves    []*Curve

	Caches hwprofile.Caches
	Others []*results.Benchmark // neither a workload nor a point of a curve
}

// A Workload holds the times of one operation.
type Workload struct {
	Name    string  `json:"name"`
	Speedup float64 `json:"speedup,omitzero"` // of fast over the reference; 0 without either

	// ReloadSpeedup is the speed-up with loading included, or 0 if that was not timed.
	ReloadSpeedup float64 `json:"reload_speedup,omitzero"`

	// OfPlain, for a hard variant, is the percentage of its plain workload's speed
	// for each element that it keeps.
	OfPlain float64 `json:"percent_of_plain,omitzero"`

	Timings Timings `json:"timings"`
}

// A Timing sums up the samples of one implementation.
type Timing struct {
	Impl    string  `json:"impl"`
	Samples int     `json:"samples"`
	Ns      float64 `json:"ns_per_op"` // the median, like the rest
	Spread  float64 `json:"spread"`    // the median distance from it, as a fraction

	Bytes  hwprofile.Fact[float64] `json:"bytes_per_op"`
	Allocs hwprofile.Fact[float64] `json:"allocs_per_op"`

	Batch *Batch `json:"batch,omitzero"`
}

// A Batch places a batch kernel against the hardware.
type Batch struct {
	Cycles  float64                `json:"cycles_per_element"`
	Data    hwprofile.Bytes        `json:"data_bytes"`
	Level   hwprofile.Fact[string] `json:"level"`   // the cache that the data fits
	Ceiling string                 `json:"ceiling"` // the nearest: "arithmetic", "bandwidth" or "division"
	Percent float64                `json:"percent_of_ceiling"`
}

// Timings lists implementations in the order of the file.
type Timings []Timing

// Of returns the timing of an implementation, or the zero Timing.
func (ts Timings) Of(impl string) Timing {
	if i := slices.IndexFunc(ts, func(t Timing) bool { return t.Impl == impl }); i >= 0 {
		return ts[i]
	}
	return Timing{}
}

// Ratio returns how many times as fast impl is as base, or 0 if either is missing.
func (ts Timings) Ratio(impl, base string) float64 {
	if ns := ts.Of(impl).Ns; ns > 0 {
		return ts.Of(base).Ns / ns
	}
	return 0
}

// Paths returns the timings of the instruction sets.
func (ts Timings) Paths() Timings {
	return slices.DeleteFunc(slices.Clone(ts), func(t Timing) bool { return !IsPath(t.Impl) })
}

// IsPath reports whether an implementation is the fast version on one instruction set.
func IsPath(impl string) bool { return !slices.Contains([]string{Reference, Fast, Reload, Read}, impl) }

// Of works out the figures of a file.
func Of(f *results.File) *Set {
	s := new(Set)
	if len(f.Benchmarks) > 0 {
		s.Caches = cachesOf(f.Benchmarks[0].Config)
	}
	workloads := make(map[string]*Workload)
	for _, b := range f.Benchmarks {
		if !s.addWorkload(b, workloads) && !s.addPoint(b) {
			s.Others = append(s.Others, b)
		}
	}
	for _, c := range s.Curves {
		c.fit()
	}
	return s
}

// addWorkload takes b if it is the first timing of an implementation on a workload.
func (s *Set) addWorkload(b *results.Benchmark, byName map[string]*Workload) bool {
	name, t := b.Label("workload"), TimingOf(b)
	w := byName[name]
	if b.Name != WorkloadName(name)+"/impl="+t.Impl || t.Ns == 0 || w != nil && w.Timings.Of(t.Impl).Ns > 0 {
		return false
	}
	if w == nil {
		w = &Workload{Name: name}
		byName[name], s.Workloads = w, append(s.Workloads, w)
	}
	w.Timings = append(w.Timings, t)
	w.Speedup, w.ReloadSpeedup = w.Timings.Ratio(Fast, Reference), w.Timings.Ratio(Reload, Reference)
	if share, ok := b.Median(OfPlain); ok {
		w.OfPlain = share
	}
	return true
}

// addPoint takes b if it is a timing at one point of a curve.
func (s *Set) addPoint(b *results.Benchmark) bool {
	n, err := strconv.Atoi(b.Label("n"))
	t := TimingOf(b)
	if !strings.HasPrefix(b.Name, curvePrefix) || err != nil || n < 2 || t.Ns == 0 {
		return false
	}
	words := func(key string) string { return strings.ReplaceAll(b.Label(key), "_", " ") }
	i := slices.IndexFunc(s.Curves, func(c *Curve) bool { return c.Name == b.Label("curve") })
	if i < 0 {
		i, s.Curves = len(s.Curves), append(s.Curves, &Curve{Name: b.Label("curve"), Unit: words("unit"), Promise: words("promise")})
	}
	point := s.Curves[i].pointAt(n)
	point.Timings = append(point.Timings, t)
	if size, ok := b.Median(DataBytes); ok {
		point.Data = hwprofile.Bytes(size)
	}
	return true
}

// TimingOf sums up any benchmark. Its Ns is 0 if the benchmark gives no time.
func TimingOf(b *results.Benchmark) Timing {
	median := func(unit string) hwprofile.Fact[float64] {
		v, ok := b.Median(unit)
		return hwprofile.Fact[float64]{Value: v, Known: ok}
	}
	t := Timing{Impl: b.Label("impl"), Samples: len(b.Runs), Bytes: median(results.BytesPerOp), Allocs: median(results.AllocsPerOp)}
	if seconds := median(results.SecPerOp).Value; seconds > 0 {
		distances := b.Values(results.SecPerOp)
		for i, v := range distances {
			distances[i] = math.Abs(v/seconds - 1)
		}
		t.Ns, t.Spread = seconds*1e9, benchstats.Median(distances)
	}
	if cycles := median(CyclesPerElement); cycles.Known {
		data := hwprofile.Bytes(median(DataBytes).Value)
		t.Batch = &Batch{Cycles: cycles.Value, Data: data, Level: cachesOf(b.Config).Holding(data)}
		for _, unit := range []string{OfArithmetic, OfBandwidth, OfDivision} {
			if percent := median(unit).Value; percent > t.Batch.Percent {
				t.Batch.Ceiling, t.Batch.Percent = strings.TrimSuffix(unit, "-%"), percent
			}
		}
	}
	return t
}

// Overall sums up the workloads that have a speed-up.
type Overall struct {
	Workloads         int
	Mean, Least, Most float64 // speed-ups; the mean is geometric
	FreeOfAllocations int
}

// Overall sums up one implementation, on the workloads that time it.
func (s *Set) Overall(impl string) Overall {
	o := Overall{Least: math.Inf(1)}
	var logs float64
	for _, w := range s.Workloads {
		speedup := w.Timings.Ratio(impl, Reference)
		if speedup == 0 {
			continue
		}
		o.Workloads++
		logs += math.Log(speedup)
		o.Mean, o.Least, o.Most = math.Exp(logs/float64(o.Workloads)), min(o.Least, speedup), max(o.Most, speedup)
		if w.Timings.Of(impl).Allocs == hwprofile.Known(0.0) {
			o.FreeOfAllocations++
		}
	}
	return o
}
