package props

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/inspect"
	"github.com/schedkern/schedkern/props/internal/typical"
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
// States are compared field by field. What holds only zeros equals nil, or no
// entry in a map. A float has the tolerance, relative to the most that it has
// held. Name with [Ignore] the fields that need not be restored, such as a generation.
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

	// View, if set, returns what is compared in place of the state: for one that
	// has caches, or several ways to hold the same amounts.
	View func(S) any

	// The first state is Gen's or, without Gen, a generated node after Adjust and Build.
	Shape  Shape
	Adjust func(*Node)
	Build  func(Node) S
	Gen    func(*draw.Source) S

	// Request draws a request, and may give it the name, which is unique. It is
	// not needed if R is [Task].
	Request func(s *draw.Source, name string) R
}

// Plan implements [Suite].
func (l Ledger[S, R]) Plan() (*Plan, error) {
	_, tasks := any(*new(R)).(Task)
	switch {
	case (l.Allocate == nil) == (l.Add == nil):
		return nil, errors.New("set one of the suite's Allocate and Add")
	case l.Release == nil:
		return nil, missing("Release")
	case l.Request == nil && !tasks:
		return nil, missing("Request")
	}
	first := inputs[Node, S]{shape: l.Shape, adjust: l.Adjust, build: l.Build, gen: l.Gen}
	if err := first.completeState(); err != nil {
		return nil, err
	}
	gen := func(t *trial) *bookkeeping[S, R] {
		drawn, fresh := pick(t, first.key(), func(s *draw.Source) sequence[S, R] { return l.draw(s, first) })
		b := &bookkeeping[S, R]{
			trial: t, suite: l, node: drawn.First.Model, state: first.state(drawn.First), operations: drawn.Operations,
			first: func() S { return first.state(fresh().First) }, peaks: inspect.Peaks{}, verdicts: map[Law]error{},
		}
		first.show(t, b.state)
		t.subjects, t.isSequence = append(t.subjects, b.node), true
		for _, op := range b.operations {
			showDrawn(t, op.name, op.request)
		}
		return b
	}
	law := func(law Law) rule[*bookkeeping[S, R]] {
		return newRule(law, func(b *bookkeeping[S, R]) error {
			if verdict, judged := b.verdicts[law]; judged {
				return verdict
			}
			return ErrNotExercised
		})
	}
	return newPlan[[]R, S]("ledger", gen,
		law(LedgerRestores),
		law(LedgerRefusalKeeps).needing(l.Allocate != nil, "Allocate"),
		law(LedgerTryKeeps).needing(l.Try != nil, "Try"),
		law(LedgerTryAgrees).needing(l.Try != nil && l.Allocate != nil, "Try and Allocate"),
		law(LedgerInvariant).needing(l.Invariant != nil, "Invariant"),
		law(LedgerWithinCapacity).needing(l.Gen == nil && tasks, "Build, and requests of type Task"),
	).timing(func(s *draw.Source) readyCall { return l.ready(s, first) }), nil
}

// A sequence is one case of a [Ledger].
type sequence[S, R any] struct {
	First      start[Node, S]
	Operations []operation[R]
}

func (l Ledger[S, R]) draw(s *draw.Source, first inputs[Node, S]) (seq sequence[S, R]) {
	resources := l.Shape.inPlay(s)
	seq.First = first.drawStart(s, func(s *draw.Source) Node { return l.Shape.node(s, resources, 0) })
	request := l.Request
	if request == nil {
		request = func(s *draw.Source, name string) R {
			return any(task(s, name, l.Shape.amountsNear(s, resources, seq.First.Model.Free()))).(R)
		}
	}
	seq.Operations = draw.List(s, 1, l.Shape.items(), func(i int) operation[R] {
		name := "r" + strconv.Itoa(i)
		return operation[R]{name, request(s, name), draw.OneOf(s, 0, 0, 0, 1, 1, 2, 3, 4)}
	})
	return seq
}

// ready times one allocation and its release, which leave the state as it was. A
// state from Build is first given as many requests to hold as the size says.
func (l Ledger[S, R]) ready(s *draw.Source, first inputs[Node, S]) readyCall {
	const room = 2 * typical.LargestRequest // for each request, which may be the user's
	held := 0
	if l.Gen == nil {
		held = typical.Size(s)
	}
	scale := l.Shape.scale((held + 1) * room)
	state := first.state(first.drawStart(s, func(*draw.Source) Node {
		return Node{"n0", scale.Times(int64(held+1) * room), scale.Times(0)}
	}))
	request := func(i int) R {
		name := "r" + strconv.Itoa(i)
		if l.Request != nil {
			return l.Request(s, name)
		}
		return any(typicalTask(s, scale, name, i)).(R)
	}
	for i := range held {
		if !l.allocate(state, request(i)) {
			engine.Abort(fmt.Errorf("the state is to hold %d requests, but Allocate refused number %d; give the node more room with the suite's Adjust", held, i+1))
		}
	}
	last := request(held)
	return readyCall{call: func() error {
		if !l.allocate(state, last) {
			return ErrNotExercised
		}
		l.Release(state, last)
		return nil
	}}
}
