package props

import (
	"fmt"

	"github.com/schedkern/schedkern/props/draw"
)

// A Copy is the suite for the Clone or DeepCopy on which a scheduler's snapshots
// and trial placements rest.
//
// It checks [CopyEqual] and [CopyIndependent]. Name with [Ignore] the fields that
// are shared or left out on purpose.
type Copy[T any] struct {
	Clone func(T) T

	// Gen draws a value. The default fills a T; see [draw.Fill].
	Gen func(*draw.Source) T

	// Change, if set, changes the copy as your code would, after which the
	// original must be as it was. Without it, the two must share no pointer,
	// slice or map, which is stricter.
	Change func(s *draw.Source, clone T)
}

type copying[T any] struct {
	probe[T, T]
	suite  Copy[T]
	change func(T)
	before *snapshot
	cloned *snapshot
}

// Plan implements [Suite].
func (c Copy[T]) Plan() (*Plan, error) {
	if c.Clone == nil {
		return nil, missing("Clone")
	}
	c.Gen = generatorOf(c.Gen)
	gen := func(t *trial) *copying[T] {
		cp := &copying[T]{probe: newProbe(t, c.Gen, unrefusing(c.Clone)), suite: c}
		if c.Change != nil {
			seed := pickSeed(t)
			cp.change = func(clone T) { c.Change((*draw.Source)(t.Stream.Random(seed)), clone) }
		}
		showDrawn(t, "original", cp.in)
		return cp
	}
	return newPlan[T, T]("copy", gen,
		newRule(CallKeepsInput, (*copying[T]).keepsInput),
		newRule(CopyEqual, (*copying[T]).equal),
		newRule(CopyIndependent, (*copying[T]).independent),
	).timing(calling(c.Gen, unrefusing(c.Clone))), nil
}

func (c *copying[T]) run() {
	c.probe.run()
	c.before, c.cloned = take(c.trial, c.in), take(c.trial, c.out)
}

func (c *copying[T]) equal() error {
	if c.err != nil {
		return ErrNotExercised
	}
	if d := c.sameness().Diff(c.before, c.cloned); d != nil {
		return fmt.Errorf("original%s is %s, but in the copy it is %s", d.Path, d.A, d.B)
	}
	return exercisedIf(!c.before.IsZero())
}

func (c *copying[T]) independent() error {
	likeness := c.sameness()
	switch {
	case c.err != nil:
		return ErrNotExercised
	case c.suite.Change == nil:
		if path, shared := likeness.Shared(c.before, c.cloned); shared {
			return fmt.Errorf("copy%s shares memory with the original, so writing to it changes both. If nothing does, name it in props.Ignore, or set the suite's Change", path)
		}
		return exercisedIf(!c.before.IsZero())
	case c.do(func() { c.change(c.out) }) != nil:
		return ErrNotExercised
	}
	if err := changed("original", likeness.Diff(c.before, take(c.trial, c.in))); err != nil {
		return fmt.Errorf("after the copy was changed, %w", err)
	}
	return exercisedIf(likeness.Diff(c.cloned, take(c.trial, c.out)) != nil)
}
