package props

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/inspect"
)

// Settling is the suite for a round that is repeated until nothing changes,
// such as preemption or rebalancing under a fixed demand.
//
// It checks [RoundsSettle].
type Settling[S any] struct {
	// Round returns the state after one round. It may change its argument and
	// return that. The state is at rest when a round leaves it as it was.
	Round func(S) S

	// MaxRounds is how many rounds may change the state. The default is 1,000.
	MaxRounds int

	// Ignore names fields that are no part of the state, such as a count of rounds.
	Ignore []string

	// The first state is Gen's or, without Gen, a [Shape.BusyPool] after Adjust
	// and Build. If S is a [Pool], Build is not needed.
	Shape  Shape
	Adjust func(*Pool)
	Build  func(Pool) S
	Gen    func(*draw.Source) S
}

type rounds[S any] struct {
	*trial
	suite   Settling[S]
	state   S
	verdict error
}

func (st Settling[S]) plan() (*plan, error) {
	if st.Round == nil {
		return nil, missing("Round")
	}
	if st.Gen == nil {
		in := inputs[Pool, S]{shape: st.Shape, build: st.Build}
		if in.complete() != nil {
			return nil, cmp.Or(st.Shape.validate(), errors.New("set the suite's Build or Gen"))
		}
		st.Gen = func(s *draw.Source) S {
			pool := st.Shape.BusyPool(s)
			if st.Adjust != nil {
				st.Adjust(&pool)
			}
			return in.build(pool)
		}
	}
	gen := func(t *trial, s *draw.Source) *rounds[S] {
		r := &rounds[S]{trial: t, suite: st, state: st.Gen(s)}
		show(t, "state", r.state)
		return r
	}
	return newPlan("settling", gen, newRule(RoundsSettle, func(r *rounds[S]) error { return r.verdict })), nil
}

func (r *rounds[S]) run() { r.verdict = r.settle() }

// settle finds a cycle by Brent's method: each state is compared with the one
// at the last power of two.
func (r *rounds[S]) settle() error {
	likeness := inspect.Likeness{Tolerance: r.tolerance, ZeroIsAbsent: true, Ignore: r.suite.Ignore}
	last := inspect.Take(r.state)
	mark, marked := last, 0
	for round := 1; ; round++ {
		if r.do(func() { r.state = r.suite.Round(r.state) }) != nil {
			return ErrNotExercised
		}
		now := inspect.Take(r.state)
		change := likeness.Diff(last, now)
		switch {
		case change == nil:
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
