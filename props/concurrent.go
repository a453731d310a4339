package props

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schedkern/schedkern/internal/engine"
)

// A repeater is a case whose call can be made again, from another goroutine.
type repeater interface {
	testCase

	// burst readies more calls. check, after run, compares them with one made alone.
	burst() (run func(), check func() error)
}

// concurrently judges [CallConcurrent]. The two cases have different inputs, so
// that state which the function shares between calls shows in its answers.
func concurrently(a, b repeater, trials [2]*trial) error {
	verdict := judgeBursts(a, b, func(runs [2]func()) { together(runs, trials) })
	if engine.Broken(verdict) || trials[0].repeats == searchRepeats {
		return verdict
	}
	// A failure that is tried again must not be missed because the machine is too
	// busy to run both at once. On one processor, they take turns wherever they yield.
	return judgeBursts(a, b, func(runs [2]func()) {
		defer onOneProcessor()()
		together(runs, trials)
	})
}

func judgeBursts(a, b repeater, run func([2]func())) error {
	runA, checkA := a.burst()
	runB, checkB := b.burst()
	run([2]func(){runA, runB})
	return judgeAll([]func() error{checkA, checkB}, func(check func() error) error { return check() })
}

// together runs two functions at once, each for its trial.
func together(runs [2]func(), trials [2]*trial) {
	for _, t := range trials {
		// The race detector takes beats on one counter for synchronization.
		defer func(watched *engine.Trial) { t.Trial = watched }(t.Trial)
		t.Trial = &engine.Trial{Case: t.Case}
	}
	var ready atomic.Int32
	var both sync.WaitGroup
	for _, run := range runs {
		both.Go(func() {
			// A burst can be over in less time than it takes to wake a goroutine.
			for ready.Add(1); ready.Load() < 2; {
				runtime.Gosched()
			}
			run()
		})
	}
	both.Wait()
}

func (p *probe[In, Out]) burst() (run func(), check func() error) {
	view := viewOf[Out](p.trial)
	askAlone := func() outcome[Out] {
		out, err := p.ask(p.pristine())
		return outcomeOf(out, err, view)
	}
	began := time.Now()
	alone := askAlone()

	// Quick calls need many tries to overlap, and slow ones would make a run take too long.
	const burstTime = 100 * time.Microsecond
	n := min(max(int(burstTime/(time.Since(began)+1)), 2), 64)
	if p.repeats > searchRepeats {
		n *= 8
	}
	ins, outs, errs := make([]In, n), make([]Out, n), make([]error, n)
	for i := range ins {
		ins[i] = p.pristine()
	}
	run = func() {
		// There are no beats meanwhile, so a burst that is held up must not go on for long.
		began := time.Now()
		for i, in := range ins {
			if outs[i], errs[i] = p.ask(in); i > 0 && time.Since(began) > 20*burstTime {
				outs = outs[:i+1]
				return
			}
		}
	}
	return run, func() error {
		retries := 1000
		if p.Shrinking != nil {
			retries = 20 // the law is known to be broken
		}
		for i := range outs {
			got := outcomeOf(outs[i], errs[i], view)
			d := alone.diff(p.likeness(), got)
			if d == nil || p.statedTie(alone, got) {
				continue
			}
			// An answer that varies anyway says nothing about goroutines.
			for range retries {
				if alone.diff(p.likeness(), askAlone()) != nil {
					return ErrNotExercised
				}
			}
			return fmt.Errorf("%sanswer%s is %s alone, but %s beside a call on the other input", p.prefix, d.Path, d.A, d.B)
		}
		return exercisedIf(alone.err == nil)
	}
}

// meanwhile begins the labels of the second case.
const meanwhile = "meanwhile, "

// second returns the trial of the second case.
func (t *trial) second() *trial {
	return &trial{Trial: t.Trial, settings: t.settings, repeats: t.repeats, prefix: meanwhile}
}

// adopt makes what the second case drew a part of this one.
func (t *trial) adopt(other *trial) {
	t.picked, t.inputs = append(t.picked, other.picked...), append(t.inputs, other.inputs...)
	t.subjects = append(t.subjects, other.subjects...)
}

// showOnlyWhatBroke leaves the second case out of the failure of any other law.
func (t *trial) showOnlyWhatBroke(law Law) {
	if law != CallConcurrent && law != CallEnds {
		t.inputs = slices.DeleteFunc(t.inputs, func(input shownInput) bool { return strings.HasPrefix(input.label, meanwhile) })
	}
}
