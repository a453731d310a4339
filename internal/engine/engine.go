// Package engine runs laws over cases, for this project's kernels and for users'
// functions alike. It draws each case from a stream of choices, counts the cases
// that exercised each law, shrinks what fails, watches for hangs, and saves
// failures.
//
// It knows no law and no input type. Package props and package family each give
// it one function, which draws a case and judges it.
package engine

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schedkern/schedkern/internal/engine/shrink"
	"github.com/schedkern/schedkern/internal/engine/stream"
)

// A Runner tries cases, and shrinks those that break a law.
type Runner struct {
	// Try draws the trial's case and judges it. It returns [ErrSkip] for a case
	// that cannot be judged at all. Any other error, or a panic, ends the run.
	Try func(*Trial) error

	// Timeout is how long a trial may go without a [Trial.Beat].
	Timeout time.Duration

	// Wanted, if set, says whether a failure is worth shrinking and reporting.
	Wanted func(Failure) bool

	// Found, if set, is given each wanted failure before and after shrinking. An
	// error ends the run.
	Found func(original, shrunk Failure) error
}

// A Failure is a fault and the case that shows it. Number and Saved stay those
// of the case that it was shrunk from.
type Failure struct {
	Fault
	Case
	Flaky bool // the same case passed when it was tried again
}

// A Result is what a run found.
type Result struct {
	Tried     int            // generated cases, not counting those tried while shrinking
	Skipped   int            // of those, the ones that could not be judged
	Failed    int            // of those, the ones that broke a law
	Exercised map[string]int // for each law, the cases that it had something to say about
	Failures  []Failure
	Err       error // what ended the run early
	Hung      *Case // with [ErrHang], the case that did not return
}

// A run is the state of a [Runner]. One goroutine tries the cases, and another watches it.
type run struct {
	Runner
	beats atomic.Uint64

	mu       sync.Mutex // guards what follows, which the watcher reads after a hang
	result   Result
	inFlight *Case // nil while a case is being drawn
}

// Run tries the cases in order, on a goroutine of its own. After a hang that
// goroutine is left behind.
func (r Runner) Run(ctx context.Context, cases ...iter.Seq[Case]) Result {
	state := &run{Runner: r, result: Result{Exercised: map[string]int{}}}
	return state.watch(ctx, func(ctx context.Context) error {
		for _, some := range cases {
			for c := range some {
				if err := state.examine(ctx, c); err != nil {
					return err
				}
			}
		}
		return ctx.Err()
	})
}

func (r *run) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *run) try(c Case, shrinking *Fault) (*Trial, error) {
	t := &Trial{Case: c, Shrinking: shrinking, run: r}
	t.Beat()
	r.update(func() { r.inFlight = nil })
	return t, Protect(func() error { return r.Try(t) })
}

// examine tries one case, and shrinks each new fault on the spot.
func (r *run) examine(ctx context.Context, c Case) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	t, err := r.try(c, nil)
	skipped := errors.Is(err, ErrSkip)
	if err != nil && !skipped {
		return err
	}
	r.update(func() { r.result.count(t, skipped) })
	for _, fault := range t.faults {
		if failure := (Failure{Fault: fault, Case: c}); r.Wanted == nil || r.Wanted(failure) {
			if err := r.keep(ctx, failure); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Result) count(t *Trial, skipped bool) {
	for _, law := range t.exercised {
		r.Exercised[law]++
	}
	if t.Number < 0 {
		return
	}
	r.Tried++
	if skipped {
		r.Skipped++
	} else if len(t.faults) > 0 {
		r.Failed++
	}
}

// keep records a failure before it is shrunk, so that a hang cannot lose it.
func (r *run) keep(ctx context.Context, original Failure) (err error) {
	r.update(func() { r.result.Failures = append(r.result.Failures, original) })
	shrunk := original
	if original.Saved == nil {
		shrunk, err = r.shrink(ctx, original)
		r.update(func() { r.result.Failures[len(r.result.Failures)-1] = shrunk })
	}
	if r.Found != nil {
		err = cmp.Or(err, r.Found(original, shrunk))
	}
	return err
}

// shrink returns the simplest failure that f leads to, and the error, if any,
// that cut the search short.
func (r *run) shrink(ctx context.Context, f Failure) (_ Failure, halted error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	fails := func(s *stream.Stream) (keep func()) {
		c, fault := f.Case, f.Fault
		c.Stream = s
		t, err := r.try(c, &fault)
		if err != nil && !errors.Is(err, ErrSkip) && !s.Overran() {
			halted = err
			stop()
		}
		if err != nil || len(t.faults) == 0 {
			return nil
		}
		return func() { f.Fault, f.Case = t.faults[0], c }
	}
	if keep := fails(f.Again().Stream); keep != nil {
		keep()
		shrink.Stream(ctx, f.Stream, fails)
	} else {
		f.Flaky = halted == nil
	}
	return f, halted
}

// snapshot copies the result, which an abandoned goroutine may yet write to.
func (r *run) snapshot(err error) (result Result, inFlight *Case) {
	r.update(func() {
		result, inFlight = r.result, r.inFlight
		result.Exercised, result.Failures, result.Err = maps.Clone(result.Exercised), slices.Clone(result.Failures), err
	})
	return result, inFlight
}
