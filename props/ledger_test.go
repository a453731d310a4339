package props_test

import (
	"fmt"
	"maps"
	"slices"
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
		Ignore: []string{"generation"},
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
	mustCatch(t,
		slip{props.LedgerRestores, ledgerWith(func(l *ledger) { l.Ignore = nil }), "release r0:\nstate.generation was 0, and is now 1"},
		slip{props.LedgerRefusalKeeps, ledgerWith(func(l *ledger) {
			l.Allocate = func(b *books, t props.Task) bool { defer b.add(t); return b.try(t) }
		}), "allocate r0 (refused):\nstate.free"},
		slip{props.LedgerTryKeeps, ledgerWith(func(l *ledger) { l.Try = (*books).allocate }), "after try r0:"},
		slip{props.LedgerTryAgrees, ledgerWith(func(l *ledger) { l.Try = func(*books, props.Task) bool { return true } }), "trying said true"},
		slip{props.LedgerInvariant, ledgerWith(func(l *ledger) { l.Release = releaseLast }), "it lists [r0]"},
		slip{props.LedgerWithinCapacity, ledgerWith(func(l *ledger) { l.Allocate, l.Add = nil, (*books).add }), "and 0 is free"},
		slip{props.CallNoPanic, ledgerWith(func(l *ledger) { l.Release = func(*books, props.Task) { panic("lost") } }), "release r0:\npanic: lost"},
	)
	mustPass(t, ledgerWith(func(*ledger) {}), props.Claim(props.LedgerWithinCapacity), props.Cases(300))
	mustPass(t, ledgerWith(func(l *ledger) { l.Ignore, l.View = nil, func(b *books) any { return b.free } }), props.Cases(100))
	mustPass(t, ledgerWith(func(l *ledger) { l.Allocate, l.Add = nil, (*books).add }), props.Cases(300))
}

func TestLedgerFindsDrift(t *testing.T) {
	mustCatch(t, slip{props.LedgerRestores, props.Ledger[*float64, float64]{
		Gen:     func(*draw.Source) *float64 { return new(0.0) },
		Request: func(s *draw.Source, _ string) float64 { return float64(s.Int(0, 10)) / 10 },
		Add:     func(used *float64, gpus float64) { *used += gpus },
		Release: func(used *float64, gpus float64) { *used -= gpus },
	}, "state was 0, and is now"})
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
	mustPass(t, props.Copy[books]{Clone: sharing, Ignore: []string{"free"}}, props.Cases(200))
	mustSay(t, props.Run(t.Context(), props.Copy[books]{Clone: sharing, Change: func(*draw.Source, books) {}}, props.Cases(50)), "never exercised")
}
