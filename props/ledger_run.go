package props

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/props/internal/inspect"
)

// An operation allocates a new request, and may then release one that is held.
type operation[R any] struct {
	name    string
	request R
	release int // 0 for none, 1 for the latest, 2 for the one before, and so on
}

// A bookkeeping is one sequence of operations on one state.
type bookkeeping[S, R any] struct {
	*trial
	suite      Ledger[S, R]
	node       Node // what the state was built from
	first      func() S
	state      S
	operations []operation[R]

	held     []operation[R]
	history  []string
	peaks    inspect.Peaks
	verdicts map[Law]error
}

func (b *bookkeeping[S, R]) run() {
	first, changes := b.snapshot(), false
	for _, op := range b.operations {
		before := b.snapshot()
		allocated, ok := b.allocate(op, before)
		if allocated && b.changeSince(before) != nil { // which also notes the peaks
			changes = true
		}
		if !ok || (op.release > 0 && op.release <= len(b.held) && !b.release(len(b.held)-op.release)) {
			return
		}
		if allocated && op.release == 1 && changes {
			b.judge(LedgerRestores, b.changeSince(before))
		}
	}
	for len(b.held) > 0 {
		if !b.release(0) {
			return
		}
	}
	if changes {
		b.judge(LedgerRestores, b.changeSince(first))
	}
}

// trials offers the case's requests to a new state, and gives the ones that it holds.
func (b *bookkeeping[S, R]) trials() []any {
	var held []R
	p := probe[[]R, S]{trial: b.trial, mutates: true, f: func(requests []R) (S, error) {
		state := b.first()
		held = slices.DeleteFunc(slices.Clone(requests), func(r R) bool { return !b.suite.allocate(state, r) })
		return state, nil
	}}
	for _, op := range b.operations {
		p.in = append(p.in, op.request)
	}
	p.run()
	return []any{&Trial[[]R, S]{In: held, Out: p.out, Err: p.err, trial: b.trial, ask: p.ask}}
}

func (l Ledger[S, R]) allocate(state S, request R) bool {
	if l.Allocate != nil {
		return l.Allocate(state, request)
	}
	l.Add(state, request)
	return true
}

// step runs one call of the code under test, and reports whether it returned.
func (b *bookkeeping[S, R]) step(verb string, op operation[R], call func()) bool {
	b.history = append(b.history, verb+" "+op.name)
	if b.do(call) != nil {
		b.panicked = b.after(b.panicked)
		return false
	}
	return true
}

func (b *bookkeeping[S, R]) allocate(op operation[R], before *inspect.Value) (allocated, ok bool) {
	var foretold bool
	if b.suite.Try != nil {
		if !b.step("try", op, func() { foretold = b.suite.Try(b.state, op.request) }) {
			return false, false
		}
		change := b.changeSince(before)
		if b.judge(LedgerTryKeeps, change); change != nil {
			return false, false // the other laws would take the blame for it
		}
	}
	if !b.step("allocate", op, func() { allocated = b.suite.allocate(b.state, op.request) }) {
		return false, false
	}
	var disagreement error
	if foretold != allocated {
		disagreement = fmt.Errorf("trying said %v, but allocating said %v", foretold, allocated)
	}
	b.judge(LedgerTryAgrees, disagreement)
	if !allocated {
		b.history[len(b.history)-1] += " (refused)"
		change := b.changeSince(before)
		b.judge(LedgerRefusalKeeps, change)
		return false, change == nil
	}
	b.checkCapacity(op)
	b.held = append(b.held, op)
	return true, b.checkInvariant()
}

func (b *bookkeeping[S, R]) release(i int) bool {
	op := b.held[i]
	b.held = slices.Delete(b.held, i, i+1)
	return b.step("release", op, func() { b.suite.Release(b.state, op.request) }) && b.checkInvariant()
}

func (b *bookkeeping[S, R]) checkCapacity(op operation[R]) {
	added, ok := any(op.request).(Task)
	if !ok {
		return
	}
	free := b.node.Free()
	for _, held := range b.held {
		free.subtract(any(held.request).(Task).Request)
	}
	b.judge(LedgerWithinCapacity, fitError(added.Request, free))
}

func (b *bookkeeping[S, R]) checkInvariant() (ok bool) {
	if b.suite.Invariant == nil {
		return true
	}
	held := make([]R, len(b.held))
	for i, op := range b.held {
		held[i] = op.request
	}
	err := b.call(func() error { return b.suite.Invariant(b.state, held) })
	if !crashed(err) {
		b.judge(LedgerInvariant, err)
	}
	return !crashed(err)
}

func (b *bookkeeping[S, R]) snapshot() (state *inspect.Value) {
	if b.suite.View != nil {
		state = take(b.trial, b.suite.View(b.state))
	} else {
		state = take(b.trial, b.state)
	}
	b.peaks.Note(state)
	return state
}

func (b *bookkeeping[S, R]) changeSince(before *inspect.Value) error {
	likeness := b.stateLikeness()
	likeness.Peaks = b.peaks
	return changed("state", likeness.Diff(before, b.snapshot()))
}

// judge keeps the first fault of each law.
func (b *bookkeeping[S, R]) judge(law Law, fault error) {
	if b.verdicts[law] == nil {
		b.verdicts[law] = b.after(fault)
	}
}

func (b *bookkeeping[S, R]) after(fault error) error {
	if fault == nil {
		return nil
	}
	return fmt.Errorf("after %s:\n%w", strings.Join(b.history, ", "), fault)
}
