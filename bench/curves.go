package bench

import (
	"fmt"
	"runtime"
	"time"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/catalog"
	"github.com/schedkern/schedkern/internal/present/figures"
)

// sizes has two points to each power of ten.
var sizes = []int{10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000}

// slowReference is the time past which a reference is not tried on the next
// size, where a quadratic one would take ten times as long.
const slowReference = 10 * time.Millisecond

// Curves returns the suite that times kernels on generated clusters of 10 to
// 100,000 elements. The pattern picks curves by name, as for [Workloads].
func Curves(pattern string) (*Suite, error) {
	curves, err := catalog.Curves(pattern)
	if err != nil {
		return nil, err
	}
	s := new(Suite)
	for _, c := range curves {
		s.addFamily(c.Name)
		s.jobs = append(s.jobs, curveJob(c))
	}
	return s, nil
}

func curveJob(c family.Curve) job {
	return job{2 * len(sizes), func(r *runner) error { return r.timeCurve(c) }}
}

func (r *runner) timeCurve(c family.Curve) error {
	var timed []*series
	for _, n := range sizes {
		withReference := timed == nil || len(timed) == 2 && timed[1].fastest() < float64(slowReference)
		for _, s := range timed {
			s.run = nil // frees the smaller cluster before the heap is weighed
		}
		var err error
		if timed, err = r.timePoint(c, n, withReference); err != nil {
			return err
		}
	}
	return r.profile(c.Name, timed[0])
}

// timePoint times the fast version and perhaps the reference, in that order.
func (r *runner) timePoint(c family.Curve, n int, withReference bool) ([]*series, error) {
	name := fmt.Sprintf("%s at %d %s", c.Name, n, c.Unit)
	setup := func(impl family.Impl) (family.Op, error) { return c.At(n)(impl) }

	before := liveHeap()
	fast, err := prepare(name, setup, family.Fast)
	if err != nil {
		return nil, err
	}
	kept := max(liveHeap()-before, 0) / int64(fast.inputs)

	timed := []*series{fast}
	if withReference {
		reference, err := prepare(name, setup, family.Reference)
		if err != nil {
			return nil, err
		}
		timed = append(timed, reference)
	}
	if err := r.interleave(name, timed); err != nil {
		return nil, err
	}
	point := figures.PointName(c.Name, c.Unit, c.Growth, n)
	for _, run := range r.record(point, fast).Runs {
		run.Values[figures.DataBytes] = float64(kept)
	}
	for _, reference := range timed[1:] {
		r.record(point, reference)
	}
	return timed, nil
}

// fastest returns the least time of one operation, in nanoseconds.
func (s *series) fastest() float64 {
	least := s.samples[0].ns()
	for _, taken := range s.samples {
		least = min(least, taken.ns())
	}
	return least
}

// liveHeap returns the bytes that are reachable. It takes two collections to
// empty a sync.Pool.
func liveHeap() int64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
