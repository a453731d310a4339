package props

import (
	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
)

// Given is for a function that depends on more than its suite's model holds:
// settings, a mode, a reservation, or the state that a comparator looks at. Each
// case draws an X, which is shrunk, printed and saved with the rest, and runs the
// suite that is made for it.
//
// If gen is nil, it fills an X; see [draw.Fill]. suite must return the same kind
// of suite for every X.
func Given[X any](gen func(*draw.Source) X, suite func(X) Suite) Suite {
	gen = generatorOf(gen)
	return planner(func() (_ *Plan, err error) {
		var sample *Plan
		if err := engine.Protect(func() error {
			sample, err = planOf(suite(gen((*draw.Source)(stream.Replay(nil)))))
			return err
		}); err != nil {
			return nil, err
		}
		p := *sample
		p.draw = func(t *trial) drawnCase {
			x, fresh := pick(t, "given", gen)
			showDrawn(t, "given", x)
			inner, err := planOf(suite(fresh()))
			if err != nil {
				panic(err)
			}
			c := inner.draw(t)
			return drawnCase{c.testCase, func(law Law) error {
				if !inner.has(law) || inner.lacks[law] != "" {
					return ErrNotExercised
				}
				return c.check(law)
			}}
		}
		if p.ready != nil {
			p.ready = func(s *draw.Source) readyCall {
				x := gen(s)
				inner, err := planOf(suite(x))
				if err != nil {
					panic(err)
				}
				c := inner.ready(s)
				c.input = []any{x, c.input}
				return c
			}
		}
		return &p, nil
	})
}
