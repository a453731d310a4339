package props_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

type books struct {
	free       props.Resources
	tasks      []string
	generation int
}

func (b *books) try(t props.Task) bool { return fits(t.Request, b.free) }

func (b *books) add(t props.Task) {
	addTo(b.free, t.Request, -1)
	b.tasks = append(b.tasks, t.Name)
	b.generation++
}

func (b *books) allocate(t props.Task) bool {
	ok := b.try(t)
	if ok {
		b.add(t)
	}
	return ok
}

func (b *books) release(t props.Task) {
	addTo(b.free, t.Request, 1)
	b.tasks = slices.DeleteFunc(b.tasks, func(name string) bool { return name == t.Name })
}

type ledger = props.Ledger[*books, props.Task]

func ledgerWith(edit func(*ledger)) ledger {
	l := ledger{
		Build: func(n props.Node) *books { return &books{free: n.Free()} },
		Try:   (*books).try, Allocate: (*books).allocate, Release: (*books).release,
		Invariant: func(b *books, held []props.Task) error {
			if !slices.EqualFunc(b.tasks, held, func(name string, t props.Task) bool { return name == t.Name }) {
				return fmt.Errorf("it lists %v", b.tasks)
			}
			return nil
		},
	}
	edit(&l)
	return l
}

func TestLedger(t *testing.T) {
	releaseLast := func(b *books, t props.Task) { t.Name = b.tasks[len(b.tasks)-1]; b.release(t) }
	ignore := props.Ignore("generation")
	mustCatch(t, slip{props.LedgerRestores, ledgerWith(func(*ledger) {}), "release r0:\nstate.generation was 0, and is now 1"})
	mustCatchWith(t, ignore,
		slip{props.LedgerRefusalKeeps, ledgerWith(func(l *ledger) {
			l.Allocate = func(b *books, t props.Task) bool { defer b.add(t); return b.try(t) }
		}), "allocate r0 (refused):\nstate.free"},
		slip{props.LedgerTryKeeps, ledgerWith(func(l *ledger) { l.Try = (*books).allocate }), "after try r0:"},
		slip{props.LedgerTryAgrees, ledgerWith(func(l *ledger) { l.Try = func(*books, props.Task) bool { return true } }), "trying said true"},
		slip{props.LedgerInvariant, ledgerWith(func(l *ledger) { l.Release = releaseLast }), "it lists [r0]"},
		slip{props.LedgerWithinCapacity, ledgerWith(func(l *ledger) { l.Allocate, l.Add = nil, (*books).add }), "and 0 is free"},
		slip{props.CallNoPanic, ledgerWith(func(l *ledger) { l.Release = func(*books, props.Task) { panic("lost") } }), "release r0:\npanic: lost"},
	)
	mustPass(t, ledgerWith(func(*ledger) {}), ignore, props.Claim(props.LedgerWithinCapacity), props.Cases(300))
	mustPass(t, ledgerWith(func(l *ledger) { l.View = func(b *books) any { return b.free } }), props.Cases(100))
	mustPass(t, ledgerWith(func(l *ledger) { l.Allocate, l.Add = nil, (*books).add }), ignore, props.Cases(300))
}

func TestLedgerAdjustsItsNode(t *testing.T) {
	needsPods := ledgerWith(func(l *ledger) {
		l.Adjust = func(n *props.Node) { n.Capacity["pods"] = 110 }
		l.Invariant = func(b *books, _ []props.Task) error {
			if b.free["pods"] != 110 {
				return fmt.Errorf("%v is free", b.free)
			}
			return nil
		}
	})
	mustPass(t, needsPods, props.Ignore("generation"), props.Cases(50))
}

func TestLedgerOfFloats(t *testing.T) {
	type used struct{ gpus, memory float64 }
	releasing := func(part float64) props.Suite {
		return props.Ledger[*used, float64]{
			Gen:     func(*draw.Source) *used { return &used{memory: 1e12} },
			Request: func(s *draw.Source, _ string) float64 { return float64(s.Int(0, 10)) / 10 },
			Add:     func(u *used, gpus float64) { u.gpus += gpus },
			Release: func(u *used, gpus float64) { u.gpus -= part * gpus },
		}
	}
	mustPass(t, releasing(1), props.Cases(200))
	drift := "state.gpus was 0, and is now"
	mustCatchWith(t, props.Tolerance(0), slip{props.LedgerRestores, releasing(1), drift})
	// A large amount of one resource hides no small leak of another.
	mustCatch(t, slip{props.LedgerRestores, releasing(0.9999), drift})
}

func TestLedgerTakesZerosForNothing(t *testing.T) {
	type amounts struct{ of props.Resources }
	type queue struct {
		all   *amounts
		byJob map[string]*amounts
		tasks sync.Map
	}
	plus := func(a *amounts, t props.Task, times int64) *amounts {
		a = cmp.Or(a, &amounts{props.Resources{}})
		addTo(a.of, t.Request, times)
		return a
	}
	charge := func(q *queue, t props.Task, times int64) {
		q.all, q.byJob[t.Job] = plus(q.all, t, times), plus(q.byJob[t.Job], t, times)
	}
	suite := props.Ledger[*queue, props.Task]{
		Gen:     func(*draw.Source) *queue { return &queue{byJob: map[string]*amounts{}} },
		Add:     func(q *queue, t props.Task) { charge(q, t, 1); q.tasks.Store(t.Name, struct{}{}) },
		Release: func(q *queue, t props.Task) { charge(q, t, -1); q.tasks.Delete(t.Name) },
	}
	mustPass(t, suite, props.Cases(100))
	suite.Release = func(q *queue, t props.Task) { charge(q, t, -1) }
	mustCatch(t, slip{props.LedgerRestores, suite, `state.tasks["r0"] was absent`})
}

func TestCopy(t *testing.T) {
	deep := func(b books) books { return books{maps.Clone(b.free), slices.Clone(b.tasks), b.generation} }
	sharing := func(b books) books { b.tasks = slices.Clone(b.tasks); return b }
	charge := func(s *draw.Source, b books) { b.free[s.Name()]++ }
	mustCatch(t,
		slip{props.CopyEqual, props.Copy[books]{Clone: func(b books) books { b.generation = 0; return deep(b) }}, "original.generation is 1, but in the copy it is 0"},
		slip{props.CopyIndependent, props.Copy[books]{Clone: sharing}, "copy.free shares memory"},
		slip{props.CopyIndependent, props.Copy[books]{Clone: sharing, Change: charge}, "after the copy was changed, original.free["},
	)
	mustPass(t, props.Copy[books]{Clone: deep, Change: charge}, props.Cases(200))
	mustPass(t, props.Copy[books]{Clone: sharing}, props.Ignore("free"), props.Cases(200))
	mustSay(t, props.Run(t.Context(), props.Copy[books]{Clone: sharing, Change: func(*draw.Source, books) {}}, props.Cases(50)), "never exercised")
}
