package props

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"sync"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/props/internal/inspect"
)

// ErrHang is the [Result.Err] of a run that ended because a call did not return.
var ErrHang = engine.ErrHang

// Run checks a suite's laws and returns what it found. It tries the saved
// failures, then generated cases, and shrinks the first failure of each kind.
//
// Unless [CallConcurrent] is claimed, the function under test is called from one
// goroutine at a time, though not from the caller's. After a hang that goroutine
// is left behind.
func Run(ctx context.Context, suite Suite, options ...Option) Result {
	r, err := newRun(suite, newSettings(options))
	if err != nil {
		return Result{Err: err}
	}
	saved, err := engine.Load(r.dir)
	if err != nil {
		return r.conclude(engine.Result{Err: err})
	}
	result := r.conclude(r.try(ctx, engine.Replaying(saved), r.generated(r.cases)))
	result.Warnings = append(result.Warnings, r.save(result.failures)...)
	return result
}

// A run puts one suite through the engine.
type run struct {
	*settings
	plan            *Plan
	laws, unclaimed []Law
	kinds           map[Law][]kind // of the failures so far

	mu          sync.Mutex // guards what follows, which is read even if the engine's goroutine hangs
	variety     variety
	samples     []string
	unreplayed  []error
	presumedTie bool
}

func newRun(suite Suite, s *settings) (*run, error) {
	p, err := planOf(suite)
	if err == nil {
		err = s.validate()
	}
	if err != nil {
		return nil, err
	}
	r := &run{settings: s, plan: p, kinds: map[Law][]kind{}, variety: variety{byType: map[reflect.Type]*inspect.Variety{}}}
	r.laws, r.unclaimed, err = s.choose(p)
	return r, err
}

func (r *run) locked(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *run) generated(count int) iter.Seq[engine.Case] {
	return engine.Cases{Seed: r.seed, Name: r.plan.name, Count: count}.All()
}

func (r *run) try(ctx context.Context, cases ...iter.Seq[engine.Case]) engine.Result {
	return engine.Runner{Timeout: r.timeout, Try: r.judge, Found: r.remember}.Run(ctx, cases...)
}

// A varying answer may show on one call in eight, as the order of a small map
// does. A search can wait for the next case, but shrinking must not miss it.
const (
	searchRepeats = 2
	shrinkRepeats = 100
)

// judge draws a case, runs it, and judges it by each law that is not settled.
func (r *run) judge(et *engine.Trial) error {
	t := &trial{Trial: et, settings: r.settings, repeats: searchRepeats}
	reported := slices.DeleteFunc(slices.Clone(r.laws), r.isSettled)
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
	if err := engine.Protect(func() error { return r.check(t, checked, verdicts) }); err != nil {
		return r.adapterError(et, err)
	}
	for _, law := range reported {
		news, err := r.news(t, law, verdicts[law])
		if err != nil {
			return err
		}
		t.Judge(string(law), news)
	}
	return nil
}

func (r *run) check(t *trial, laws []Law, verdicts map[Law]error) error {
	c := r.plan.draw(t)
	if t.Saved != nil {
		if err := t.checkReplay(); err != nil {
			return err
		}
	} else if t.Shrinking == nil {
		r.locked(func() { r.observe(t) })
	}
	t.Drawn()
	c.run()
	for _, law := range laws {
		if !isGuard(law) {
			verdicts[law] = c.check(law)
		}
	}
	keeps, checked := verdicts[CallKeepsInput]
	t.keptInput = checked && keeps == nil
	verdicts[CallNoPanic], verdicts[CallEnds] = t.guard(CallNoPanic), t.guard(CallEnds)
	r.locked(func() { r.presumedTie = r.presumedTie || t.presumedTie })
	return nil
}

// observe looks at a generated case before it runs.
func (r *run) observe(t *trial) {
	r.variety.note(t)
	if len(r.samples) < r.shown {
		input, _ := t.printInputs()
		r.samples = append(r.samples, input)
	}
}

// adapterError decides what a fault outside the function under test does to the run.
func (r *run) adapterError(t *engine.Trial, err error) error {
	if panicked := (*engine.PanicError)(nil); errors.As(err, &panicked) && panicked.Own != nil {
		err = panicked.Own
	} else if t.Saved == nil {
		err = fmt.Errorf("the generator or adapter failed: %w", err)
	}
	switch {
	case t.Shrinking != nil:
		return engine.ErrSkip // a failure that is known is worth more
	case t.Saved != nil:
		r.locked(func() { r.unreplayed = append(r.unreplayed, cannotReplay(t.Saved, err)) })
		return engine.ErrSkip
	}
	return err
}

// drawOnly draws a case without running it.
func (r *run) drawOnly(c engine.Case) (*trial, error) {
	t := &trial{Trial: &engine.Trial{Case: c}, settings: r.settings}
	return t, engine.Protect(func() error {
		r.plan.draw(t)
		return nil
	})
}
