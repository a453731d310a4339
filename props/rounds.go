package props

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/props/draw"
)

// Rounds is the suite for a round that is repeated until nothing changes,
// such as preemption or rebalancing under a fixed demand.
//
// It checks [RoundsSettle]. States are compared as for a [Ledger]; name with
// [Ignore] the fields that are no part of the state, such as a count of rounds.
type Rounds[S any] struct {
	// Round returns the state after one round. It may change its argument and
	// return that. The state is at rest when a round leaves it as it was.
	Round func(S) S

	// MaxRounds is how many rounds may change the state. The default is 1,000.
	MaxRounds int

	// The first state is Gen's or, without Gen, a [Shape.BusyPool] after Adjust
	// and Build. If S is a [Pool], Build is not needed.
	Shape  Shape
	Adjust func(*Pool)
	Build  func(Pool) S
	Gen    func(*draw.Source) S
}

type settling[S any] struct {
	*trial
	suite   Rounds[S]
	first   func() S
	state   S
	atRest  bool
	verdict error
}

// Plan implements [Suite].
func (ro Rounds[S]) Plan() (*Plan, error) {
	if ro.Round == nil {
		return nil, missing("Round")
	}
	first := inputs[Pool, S]{shape: ro.Shape, adjust: ro.Adjust, build: ro.Build, gen: ro.Gen}
	if err := first.completeState(); err != nil {
		return nil, err
	}
	gen := func(t *trial) *settling[S] {
		drawn, fresh := pick(t, first.key(), func(s *draw.Source) start[Pool, S] { return first.drawStart(s, ro.Shape.BusyPool) })
		r := &settling[S]{trial: t, suite: ro, state: first.state(drawn), first: func() S { return first.state(fresh()) }}
		t.subjects = append(t.subjects, drawn.Model)
		first.show(t, r.state)
		return r
	}
	p := newPlan[S, S]("rounds", gen, newRule(RoundsSettle, func(r *settling[S]) error { return r.verdict }))
	return p.timing(func(s *draw.Source) readyCall {
		state := first.state(first.drawStart(s, ro.Shape.BusyPool))
		return readyCall{mutates: true, call: func() error { ro.Round(state); return nil }}
	}), nil
}

func (r *settling[S]) run() { r.verdict = r.settle() }

func (r *settling[S]) trials() []any {
	if !r.atRest {
		return nil
	}
	ask := func(state S) (S, error) {
		other := settling[S]{trial: r.trial, suite: r.suite, state: state}
		if other.run(); !other.atRest {
			return other.state, other.verdict
		}
		return other.state, nil
	}
	return []any{&Trial[S, S]{In: r.first(), Out: r.state, trial: r.trial, ask: ask}}
}

// settle finds a cycle by Brent's method: each state is compared with the one
// at the last power of two.
func (r *settling[S]) settle() error {
	likeness := r.stateLikeness()
	last := take(r.trial, r.state)
	mark, marked := last, 0
	for round := 1; ; round++ {
		if r.do(func() { r.state = r.suite.Round(r.state) }) != nil {
			return ErrNotExercised
		}
		now := take(r.trial, r.state)
		change := likeness.Diff(last, now)
		switch {
		case change == nil:
			r.atRest = true
			return exercisedIf(round > 1)
		case likeness.Diff(mark, now) == nil:
			return fmt.Errorf("from round %d on it repeats itself every %d rounds; in round %d, %w", marked+1, round-marked, round, changed("state", change))
		case round > cmp.Or(r.suite.MaxRounds, 1000):
			return fmt.Errorf("it is not at rest after %d rounds; in the next, %w", round-1, changed("state", change))
		case round&(round-1) == 0:
			mark, marked = now, round
		}
		last = now
	}
}
