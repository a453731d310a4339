package props

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"
)

// Benchmark times a suite's function, and reports its allocations. It checks no law.
//
// If the inputs have a size, each of 10, 100, 1,000 and 10,000 is a sub-benchmark,
// such as BenchmarkVictims/n=1000. Those of a [Shape] have one where they hold a
// list, and those of your own Gen if it reads [draw.Source.Size]. Any other
// function is timed once, under b's own name.
//
// Inputs hold ordinary amounts, not the edges that [Test] seeks, and the calls
// take from 4 to 256 of them in turn. Gen, Adjust and Build are not timed. A
// function that changes its input gets a new one for each call. The benchmark
// fails if the function panics, returns an error, or has nothing to do for any input.
//
// Of the options, it heeds [Sizes], [Seed] and [Timeout].
func Benchmark(b *testing.B, suite Suite, options ...Option) {
	b.Helper()
	s := newSettings(options)
	w, sizes, err := newWorkload(suite, s)
	if err != nil {
		b.Fatal(err)
	}
	printHardware()
	for _, n := range sizes {
		// Only a sub-benchmark that -bench selects pays for its inputs, and only once.
		prepare := sync.OnceValues(func() (*rotation, error) { return w.rotation(n) })
		measure := func(b *testing.B) {
			b.Helper()
			r, err := prepare()
			if err == nil {
				err = r.measure(b)
			}
			if err != nil {
				b.Fatal(err)
			}
			if r.idle > 0 {
				b.Logf("the function had nothing to do for %d of %d inputs, which are left out", r.idle, r.idle+len(r.calls))
			}
		}
		if n == 0 {
			measure(b)
		} else if !b.Run("n="+strconv.Itoa(n), measure) {
			return
		}
	}
}

// Sizes sets the sizes of a [Benchmark], each from 1 to 1,000,000.
func Sizes(sizes ...int) Option {
	return func(s *settings) { s.sizes = slices.Compact(slices.Sorted(slices.Values(sizes))) }
}

var defaultSizes = []int{10, 100, 1000, 10_000}

const largestSize = 1_000_000

// newWorkload also returns the sizes to time, which are just 0 if inputs have none.
func newWorkload(suite Suite, s *settings) (w workload, sizes []int, err error) {
	p, err := planOf(suite)
	if err = errors.Join(err, s.validate()); err != nil {
		return w, nil, err
	}
	if sizes = s.sizes; len(sizes) == 0 {
		sizes = defaultSizes
	}
	switch {
	case p.ready == nil:
		return w, nil, errors.New("this suite cannot be timed: it has laws, but no function to call. Use a props.Function")
	case sizes[0] < 1 || slices.Max(sizes) > largestSize:
		return w, nil, fmt.Errorf("the sizes are %v; want each from 1 to %d", sizes, largestSize)
	}
	w = workload{s, p.ready}
	switch sized, err := w.isSized(min(sizes[0], defaultSizes[0])); {
	case sized || err != nil:
		return w, sizes, err
	case len(s.sizes) > 0:
		return w, nil, errors.New("props.Sizes is given, but this suite's inputs have no size; a Gen of your own gets one from its Source's Size")
	}
	return w, []int{0}, nil
}

func (r *rotation) measure(b *testing.B) error {
	b.ReportAllocs()
	return protect("the function", func() error {
		if r.mutates {
			return r.measureRebuilding(b)
		}
		for i := 0; b.Loop(); i++ {
			if i == len(r.calls) {
				i = 0
			}
			if err := r.calls[i](); err != nil {
				return calledAgain(err)
			}
		}
		return nil
	})
}

// measureRebuilding keeps its own clock. Were it to stop b's while it builds, a
// call that takes a thousandth of the time of its input would keep go test busy
// for a thousand times the -benchtime.
func (r *rotation) measureRebuilding(b *testing.B) error {
	var spent time.Duration
	var calls, bytes, allocs uint64
	var before, after runtime.MemStats
	for i := 0; b.Loop(); i++ {
		if i%len(r.calls) > 0 {
			continue // it was made with the rest of its turn
		}
		if err := r.rebuild(); err != nil {
			return err
		}
		runtime.GC() // or the function would pay for Build's garbage
		runtime.ReadMemStats(&before)
		start := time.Now()
		for _, call := range r.calls {
			if err := call(); err != nil {
				return calledAgain(err)
			}
		}
		spent += time.Since(start)
		runtime.ReadMemStats(&after)
		calls += uint64(len(r.calls))
		bytes, allocs = bytes+after.TotalAlloc-before.TotalAlloc, allocs+after.Mallocs-before.Mallocs
	}
	b.ReportMetric(float64(spent.Nanoseconds())/float64(calls), "ns/op")
	b.ReportMetric(float64(bytes/calls), "B/op")
	b.ReportMetric(float64(allocs/calls), "allocs/op")
	return nil
}

func calledAgain(err error) error {
	if errors.Is(err, ErrNotExercised) {
		err = errors.New("it found nothing to do")
	}
	return fmt.Errorf("the function served an input once, but not again, so it keeps state between calls: %w", err)
}
