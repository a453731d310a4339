package props

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/schedkern/schedkern/internal/engine/search"
	"github.com/schedkern/schedkern/props/draw"
)

// Run checks a suite's laws and returns what it found. It tries the saved
// failures, then generated cases, and shrinks the first failure of each law.
//
// The function under test is called from one goroutine at a time, though not
// from the caller's. After a hang that goroutine is left behind.
func Run(ctx context.Context, suite Suite, options ...Option) Result {
	r, err := newRunner(suite, newSettings(options))
	if err != nil {
		return Result{Err: err}
	}
	return r.conclude(r.watch(ctx, r.trySaved, r.tryGenerated))
}

// A runner runs the cases of one suite on one goroutine, and is watched from another.
type runner struct {
	*settings
	plan  *plan
	pulse atomic.Uint64 // rises while the run is alive

	mu       sync.Mutex // guards what follows, which the watcher reads after a hang
	result   Result
	inFlight *origin // nil while a case is being drawn
}

// An origin says where a case came from, and how to draw it again.
type origin struct {
	choices []uint64
	number  int    // counts generated cases from 1
	file    string // of a saved failure
}

func newRunner(suite Suite, s *settings) (*runner, error) {
	if suite == nil {
		return nil, errors.New("the suite is nil")
	}
	p, err := suite.plan()
	if err == nil {
		err = s.validate()
	}
	if err != nil {
		return nil, err
	}
	chosen, unclaimed, err := s.choose(p)
	if err != nil {
		return nil, err
	}
	r := &runner{settings: s, plan: p, result: Result{Suite: p.name, Seed: s.seed, Unclaimed: unclaimed}}
	for _, law := range chosen {
		r.result.Verdicts = append(r.result.Verdicts, Verdict{Law: law, Waiver: s.waived[law]})
	}
	return r, nil
}

// conclude gives each verdict its status, and saves the failures.
func (r *runner) conclude(result Result) Result {
	for i := range result.Verdicts {
		v := &result.Verdicts[i]
		if v.Status = v.status(result.Err == nil); v.Status == Broken {
			if err := r.save(v.Law, v.Failure); err != nil {
				result.Warnings = append(result.Warnings, fmt.Sprintf("the failure of %s was not saved: %v", v.Law, err))
			}
		}
	}
	return result
}

func (r *runner) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *runner) tryGenerated(ctx context.Context) error {
	cases := search.Cases{Seed: r.seed, Name: r.plan.name, Count: r.cases}
	return search.Run(ctx, cases, func(s *draw.Source) error {
		r.update(func() { r.result.Cases++ })
		// A broken law is shrunk on the spot, and the search goes on for the others.
		if err := r.examine(ctx, s, origin{number: r.result.Cases}); err != nil {
			return search.Halt(err)
		}
		return nil
	}).Halted
}

// A varying answer may show on one call in eight, as the order of a small map
// does. A search can wait for the next case, but shrinking must not miss it.
const (
	searchRepeats = 2
	shrinkRepeats = 100
)

// unbroken lists the laws that have not failed yet.
func (r *runner) unbroken() []Law {
	laws := make([]Law, 0, len(r.result.Verdicts))
	for _, v := range r.result.Verdicts {
		if v.Failure == nil {
			laws = append(laws, v.Law)
		}
	}
	return laws
}

// examine judges one case by every law that still stands.
func (r *runner) examine(ctx context.Context, s *draw.Source, from origin) error {
	laws, repeats := r.unbroken(), searchRepeats
	if from.file != "" {
		repeats = shrinkRepeats
	}
	verdicts, err := r.judge(s, from, laws, repeats)
	if err != nil {
		return err
	}
	from.choices = search.Choices(s)
	for i, law := range laws {
		if errors.Is(verdicts[i], ErrNotExercised) {
			continue
		}
		r.update(func() { r.result.verdict(law).Exercised++ })
		if verdicts[i] != nil {
			r.shrink(ctx, law, from, verdicts[i])
		}
	}
	return nil
}

// judge draws and runs a case. Its error is one of the adapter, not of the function under test.
func (r *runner) judge(s *draw.Source, from origin, laws []Law, repeats int) (verdicts []error, err error) {
	t := &trial{tolerance: r.tolerance, ignored: r.ignored, repeats: repeats, pulse: &r.pulse}
	r.pulse.Add(1)
	r.update(func() { r.inFlight = nil })
	verdicts = make([]error, len(laws))
	err = search.Protect(func() error {
		run, check := r.plan.draw(t, s)
		from.choices = search.Choices(s)
		r.update(func() { r.inFlight = &from })
		run()
		for i, law := range laws {
			if !isGuard(law) {
				verdicts[i] = check(law)
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("the generator or adapter failed: %w", err)
	}
	for i, law := range laws {
		if isGuard(law) {
			verdicts[i] = t.guard(law)
		}
	}
	return verdicts, nil
}

// shrink records a failure, and then the simplest one of the same law that it leads to.
func (r *runner) shrink(ctx context.Context, law Law, from origin, cause error) {
	laws, repeats := []Law{law}, shrinkRepeats
	if isGuard(law) {
		// Any law's calls may be the ones that crash.
		laws, repeats = append(laws, r.unbroken()...), searchRepeats
	}
	r.record(law, from, cause.Error())
	if from.file != "" {
		return
	}
	shrunk := search.Shrink(ctx, from.choices, func(s *draw.Source) error {
		if verdicts, _ := r.judge(s, from, laws, repeats); verdicts != nil && !errors.Is(verdicts[0], ErrNotExercised) {
			return verdicts[0]
		}
		return nil
	})
	if shrunk.Failure != nil {
		from.choices = shrunk.Failure.Choices
		r.record(law, from, shrunk.Failure.Err.Error())
	} else if shrunk.Halted == nil {
		r.record(law, from, cause.Error()+"\nThe same input passed when it was tried again: the function is flaky, or keeps state between calls.")
	}
}

func (r *runner) record(law Law, from origin, detail string) {
	failure := r.failure(from, detail)
	r.update(func() { r.result.verdict(law).Failure = failure })
}

func (r *runner) failure(from origin, detail string) *Failure {
	f := &Failure{Detail: detail, Case: from.number, File: from.file, choices: slices.Clone(from.choices)}
	f.Input, f.Size = r.describe(from.choices)
	return f
}

// describe draws a case afresh, since running it may have changed it.
func (r *runner) describe(choices []uint64) (input string, size int) {
	err := search.Protect(func() error {
		t := &trial{tolerance: r.tolerance, pulse: new(atomic.Uint64)}
		r.plan.draw(t, search.Replay(choices))
		input, size = t.printInputs()
		return nil
	})
	if err != nil {
		return fmt.Sprintf("(drawing it again failed: %v)", err), 0
	}
	return input, size
}
