package props

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/inspect"
)

// A Ledger is the suite for bookkeeping: a node's, a device's or a queue's record
// of what it holds. It runs sequences of tries, allocations and releases on a
// state S, which is a pointer or a map, with requests of type R.
//
// By default it checks [LedgerRestores] and, given the fields that they need,
// [LedgerRefusalKeeps], [LedgerTryKeeps], [LedgerTryAgrees] and
// [LedgerInvariant]. With Build and the default requests you may claim
// [LedgerWithinCapacity].
//
// States are compared field by field. Nil equals empty, and a map's entry of zero
// equals no entry.
type Ledger[S, R any] struct {
	// Set one of these: Allocate if a request may be refused, and otherwise Add.
	Allocate func(S, R) bool
	Add      func(S, R)

	// Release undoes an allocation. It is only given requests that are held.
	Release func(S, R)

	// Try, if set, says whether Allocate would succeed.
	Try func(S, R) bool

	// Invariant, if set, checks the state against the requests that are held.
	Invariant func(state S, held []R) error

	// Ignore names fields that need not be restored, such as a generation.
	Ignore []string

	// View, if set, returns what is compared in place of the state: for one that
	// has caches, or several ways to hold the same amounts.
	View func(S) any

	// The first state is Gen's or, without Gen, a generated node after Build.
	Shape Shape
	Build func(Node) S
	Gen   func(*draw.Source) S

	// Request draws a request, and may give it the name, which is unique. It is
	// not needed if R is [Task].
	Request func(s *draw.Source, name string) R
}

// An operation allocates a new request, and may then release one that is held.
type operation[R any] struct {
	name    string
	request R
	release int // 0 for none, 1 for the latest, 2 for the one before, and so on
}

type bookkeeping[S, R any] struct {
	*trial
	suite      Ledger[S, R]
	node       Node // what the state was built from
	state      S
	operations []operation[R]

	held     []operation[R]
	history  []string
	verdicts map[Law]error
}

func (l Ledger[S, R]) plan() (*plan, error) {
	_, tasks := any(*new(R)).(Task)
	switch {
	case (l.Allocate == nil) == (l.Add == nil):
		return nil, errors.New("set one of the suite's Allocate and Add")
	case (l.Build == nil) == (l.Gen == nil):
		return nil, errors.New("set one of the suite's Build and Gen")
	case l.Release == nil:
		return nil, missing("Release")
	case l.Request == nil && !tasks:
		return nil, missing("Request")
	}
	law := func(law Law) rule[*bookkeeping[S, R]] {
		return newRule(law, func(b *bookkeeping[S, R]) error {
			if verdict, judged := b.verdicts[law]; judged {
				return verdict
			}
			return ErrNotExercised
		})
	}
	return newPlan("ledger", l.draw,
		law(LedgerRestores),
		law(LedgerRefusalKeeps).needing(l.Allocate != nil, "Allocate"),
		law(LedgerTryKeeps).needing(l.Try != nil, "Try"),
		law(LedgerTryAgrees).needing(l.Try != nil && l.Allocate != nil, "Try and Allocate"),
		law(LedgerInvariant).needing(l.Invariant != nil, "Invariant"),
		law(LedgerWithinCapacity).needing(l.Build != nil && tasks, "Build, and requests of type Task"),
	), l.Shape.validate()
}

func (l Ledger[S, R]) draw(t *trial, s *draw.Source) *bookkeeping[S, R] {
	b := &bookkeeping[S, R]{trial: t, suite: l, verdicts: map[Law]error{}}
	resources := l.Shape.inPlay(s)
	if l.Gen != nil {
		b.state = l.Gen(s)
	} else {
		b.node = l.Shape.node(s, resources, 0)
		b.state = l.Build(b.node.clone())
	}
	show(t, "state", b.state)
	request := l.Request
	if request == nil {
		request = func(s *draw.Source, name string) R {
			return any(task(s, name, l.Shape.amountsNear(s, resources, b.node.Free()))).(R)
		}
	}
	b.operations = draw.List(s, 1, l.Shape.items(), func(i int) operation[R] {
		op := operation[R]{name: "r" + strconv.Itoa(i)}
		op.request, op.release = request(s, op.name), draw.OneOf(s, 0, 0, 0, 1, 1, 2, 3, 4)
		show(t, op.name, op.request)
		return op
	})
	return b
}

func (b *bookkeeping[S, R]) run() {
	first, changes := b.snapshot(), false
	for _, op := range b.operations {
		before := b.snapshot()
		allocated, ok := b.allocate(op, before)
		changes = changes || (allocated && b.changeSince(before) != nil)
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
	ok = b.step("allocate", op, func() {
		if allocated = b.suite.Allocate == nil || b.suite.Allocate(b.state, op.request); b.suite.Add != nil {
			b.suite.Add(b.state, op.request)
		}
	})
	if !ok {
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

func (b *bookkeeping[S, R]) snapshot() *inspect.Value {
	if b.suite.View != nil {
		return inspect.Take(b.suite.View(b.state))
	}
	return inspect.Take(b.state)
}

func (b *bookkeeping[S, R]) changeSince(before *inspect.Value) error {
	likeness := inspect.Likeness{Tolerance: b.tolerance, ZeroIsAbsent: true, Ignore: b.suite.Ignore}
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
