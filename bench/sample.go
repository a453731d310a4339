package bench

import (
	"fmt"
	"runtime"
	"time"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/family"
)

// A series is the samples of one implementation of one operation.
type series struct {
	impl       string
	run        func() error
	inputs     int // that run takes in turn
	iterations int
	samples    []sample
}

// A sample is one timed loop.
type sample struct {
	iterations     int
	took, onCore   time.Duration
	bytes, objects uint64 // allocated
}

// ns returns the time of one operation. A clock too coarse to see the loop
// still must not give a ratio of zero or infinity.
func (s sample) ns() float64 { return float64(max(s.took, 1)) / float64(s.iterations) }

// prepare sets up one implementation of the named operation and checks its answer.
func prepare(name string, setup family.Setup, impl family.Impl) (*series, error) {
	var op family.Op
	err := engine.Protect(func() (err error) {
		op, err = setup(impl)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("setting up %s (%s): %w", name, impl.Name, err)
	}
	if err := engine.Protect(op.Check); err != nil {
		return nil, fmt.Errorf("%s (%s): %w: %w", name, impl.Name, ErrWrong, err)
	}
	return &series{impl: impl.Name, run: op.Run, inputs: max(op.Inputs, 1)}, nil
}

// measure runs the operation n times. A refusal takes less time than an answer,
// so it ends the run.
func (s *series) measure(n int) (sample, error) {
	var before, after runtime.MemStats
	run := s.run
	runtime.ReadMemStats(&before)
	cpuStart, start := cpuTime(), time.Now()
	for range n {
		if err := run(); err != nil {
			return sample{}, fmt.Errorf("%s, while timed: %w: %w", s.impl, ErrWrong, err)
		}
	}
	took, onCore := time.Since(start), cpuTime()-cpuStart
	runtime.ReadMemStats(&after)
	if after.Mallocs != before.Mallocs {
		runtime.GC() // or the next series would pay for this one's garbage
	}
	return sample{n, took, onCore, after.TotalAlloc - before.TotalAlloc, after.Mallocs - before.Mallocs}, nil
}

// calibrate finds how many iterations last about as long as target, which also
// warms the caches.
func (s *series) calibrate(target time.Duration) error {
	for n := 1; ; n *= 4 {
		trial, err := s.measure(n)
		if err != nil {
			return err
		}
		if trial.took >= target/8 {
			s.iterations = max(1, int(float64(target)/trial.ns()))
			return nil
		}
	}
}

// interleave samples each series in turn, round after round. Each round starts
// with another one, so that none always follows the same neighbour's caches.
func (r *runner) interleave(name string, all []*series) error {
	runtime.GC()
	for round := -1; round < r.Samples; round++ {
		for i := range all {
			if err := r.ctx.Err(); err != nil {
				return err
			}
			if err := r.step(all[(i+round+1)%len(all)], round); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}

// step does one series' part of a round. Round -1 calibrates.
func (r *runner) step(s *series, round int) error {
	if round < 0 {
		return s.calibrate(r.SampleTime)
	}
	if round >= MinSamples && s.samples[0].ns() > float64(r.SampleTime) {
		return nil
	}
	taken, err := s.measure(s.iterations)
	s.samples = append(s.samples, taken)
	return err
}
