package props

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/schedkern/schedkern/internal/engine"
)

// ErrHang is the [Result.Err] of a run that ended because a call did not return.
var ErrHang = engine.ErrHang

// Run checks a suite's laws and returns what it found. It tries the saved
// failures, then generated cases, and shrinks the first failure of each law.
//
// The function under test is called from one goroutine at a time, though not
// from the caller's. After a hang that goroutine is left behind.
func Run(ctx context.Context, suite Suite, options ...Option) Result {
	r, err := newRun(suite, newSettings(options))
	if err != nil {
		return Result{Err: err}
	}
	saved, warnings, err := r.savedCases()
	if err != nil {
		return r.conclude(engine.Result{Err: err})
	}
	result := r.conclude(r.try(ctx, slices.Values(saved), r.generated(r.cases)))
	result.Warnings = append(warnings, r.save(result)...)
	if r.presumedTie.Load() {
		result.Warnings = append(result.Warnings, presumedTieWarning)
	}
	return result
}

// A run puts one suite through the engine.
type run struct {
	*settings
	plan            *Plan
	laws, unclaimed []Law
	broken          map[Law]bool
	presumedTie     atomic.Bool
}

func newRun(suite Suite, s *settings) (*run, error) {
	p, err := planOf(suite)
	if err == nil {
		err = s.validate()
	}
	if err != nil {
		return nil, err
	}
	r := &run{settings: s, plan: p, broken: map[Law]bool{}}
	r.laws, r.unclaimed, err = s.choose(p)
	return r, err
}

func (r *run) generated(count int) iter.Seq[engine.Case] {
	return engine.Cases{Seed: r.seed, Name: r.plan.name, Count: count}.All()
}

func (r *run) try(ctx context.Context, cases ...iter.Seq[engine.Case]) engine.Result {
	return engine.Runner{Timeout: r.timeout, Try: r.judge, Found: func(f, _ engine.Failure) error {
		r.broken[Law(f.Law)] = true
		return nil
	}}.Run(ctx, cases...)
}

// A varying answer may show on one call in eight, as the order of a small map
// does. A search can wait for the next case, but shrinking must not miss it.
const (
	searchRepeats = 2
	shrinkRepeats = 100
)

// judge draws a case, runs it, and judges it by each law that still stands.
func (r *run) judge(et *engine.Trial) error {
	t := &trial{Trial: et, settings: r.settings, repeats: searchRepeats}
	reported := slices.DeleteFunc(slices.Clone(r.laws), func(law Law) bool { return r.broken[law] })
	checked := reported
	if et.Shrinking != nil {
		// For a guard, any law's calls may be the ones that crash.
		if reported = []Law{Law(et.Shrinking.Law)}; !isGuard(reported[0]) {
			checked, t.repeats = reported, shrinkRepeats
		}
	} else if et.Saved != nil {
		t.repeats = shrinkRepeats
	}
	verdicts := map[Law]error{}
	err := engine.Protect(func() error {
		c := r.plan.draw(t)
		t.Drawn()
		c.run()
		for _, law := range checked {
			if !isGuard(law) {
				verdicts[law] = c.check(law)
			}
		}
		return nil
	})
	if err != nil {
		return adapterError(et, err)
	}
	if t.presumedTie {
		r.presumedTie.Store(true)
	}
	verdicts[CallNoPanic], verdicts[CallEnds] = t.guard(CallNoPanic), t.guard(CallEnds)
	for _, law := range reported {
		t.Judge(string(law), verdicts[law])
	}
	return nil
}

func adapterError(t *engine.Trial, err error) error {
	switch err = fmt.Errorf("the generator or adapter failed: %w", err); {
	case t.Shrinking != nil:
		return engine.ErrSkip // a failure that is known is worth more
	case t.Saved != nil:
		return fmt.Errorf("%s: %w", t.Saved.File, err)
	}
	return err
}

// conclude gives each law its verdict.
func (r *run) conclude(found engine.Result) Result {
	result := Result{Suite: r.plan.name, Seed: r.seed, Cases: found.Tried, Unclaimed: r.unclaimed, Err: found.Err, plan: r.plan}
	for _, law := range r.laws {
		result.Verdicts = append(result.Verdicts, Verdict{Law: law, Exercised: found.Exercised[string(law)], Waiver: r.waived[law]})
	}
	for _, f := range found.Failures {
		if f.Flaky {
			f.Err = fmt.Errorf("%w\nThe same input passed when it was tried again: the function is flaky, or keeps state between calls.", f.Err) //nolint:revive,staticcheck // it is a paragraph of the report
		}
		result.verdict(Law(f.Law)).Failure = r.failure(f.Case, f.Err)
	}
	if errors.Is(found.Err, ErrHang) {
		if result.verdict(CallEnds) == nil {
			result.Verdicts = append(result.Verdicts, Verdict{Law: CallEnds})
		}
		// A hang cannot be waived, for it leaves the other laws unchecked.
		v := result.verdict(CallEnds)
		v.Waiver, v.Failure = "", r.failure(*found.Hung, fmt.Errorf("it did not return within %v; the input is not shrunk", r.timeout))
	}
	for i, v := range result.Verdicts {
		result.Verdicts[i].Status = v.status(result.Err == nil)
	}
	return result
}

func (r *run) failure(c engine.Case, cause error) *Failure {
	f := &Failure{Detail: cause.Error(), Case: c.Number + 1, choices: c.Stream.Choices()}
	if c.Saved != nil {
		f.File = c.Saved.File
	}
	f.Input, f.Size = r.describe(c.Again())
	return f
}

// drawOnly draws a case without running it.
func (r *run) drawOnly(c engine.Case) (*trial, error) {
	t := &trial{Trial: &engine.Trial{Case: c}, settings: r.settings}
	return t, engine.Protect(func() error {
		r.plan.draw(t)
		return nil
	})
}

func (r *run) describe(c engine.Case) (input string, size int) {
	t, err := r.drawOnly(c)
	if err != nil {
		return fmt.Sprintf("(drawing it again failed: %v)", err), 0
	}
	return t.printInputs()
}
