package props

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/props/draw"
)

// A Choice is the suite for picking the best of a list: a node for a pod, the
// next queue, or the node on which to preempt. For the last, let T be the
// victims on one node, such as [][Task], and state the criteria as Keys.
//
// By default it checks [ChoiceValid] and, given Keys, [ChoiceBest]. You may
// claim [CallAnyOrder].
type Choice[T any] struct {
	// Choose returns the index of one of the items, of which there is at least
	// one. An error means that none will do.
	Choose func(items []T) (int, error)

	// Keys, if set, put the best item first.
	Keys []Key[T]

	// Gen and ID are as for a [Comparator].
	Gen func(*draw.Source) T
	ID  func(T) string
}

type choosing[T any] struct {
	probe[[]T, int]
	keys []Key[T]
}

// Plan implements [Suite].
func (c Choice[T]) Plan() (*Plan, error) {
	if c.Choose == nil {
		return nil, missing("Choose")
	}
	const mostItems = 16 // past 12, Go's unstable sort is no longer stable by luck
	items := Items(c.Gen, c.ID, mostItems)
	gen := func(t *trial) *choosing[T] {
		ch := &choosing[T]{newProbe(t, items, c.Choose), c.Keys}
		ch.presumeTies(ch.equallyGood)
		for _, item := range ch.in {
			t.subjects = append(t.subjects, item)
		}
		showDrawn(t, "items", ch.in)
		return ch
	}
	return newPlan[[]T, int]("choice", gen,
		newRule(CallKeepsInput, (*choosing[T]).keepsInput),
		newRule(CallRepeatable, (*choosing[T]).repeatable),
		newRule(CallExpectedErrors, (*choosing[T]).expectedErrors),
		newRule(CallAnyOrder, (*choosing[T]).anyOrder),
		newRule(ChoiceValid, (*choosing[T]).valid),
		newRule(ChoiceBest, (*choosing[T]).best).needing(len(c.Keys) > 0, "Keys"),
	).timing(calling(items, c.Choose)), nil
}

// equallyGood holds of two choices that no key tells apart.
func (c *choosing[T]) equallyGood(i, j int) bool {
	if min(i, j) < 0 || max(i, j) >= len(c.in) {
		return false
	}
	items := c.pristine()
	return firstBy(c.keys, items[i], items[j], c.tolerance) < 0 && firstBy(c.keys, items[j], items[i], c.tolerance) < 0
}

func (c *choosing[T]) valid() error {
	if c.err == nil && (c.out < 0 || c.out >= len(c.in)) {
		return fmt.Errorf("it chose index %d of %d items", c.out, len(c.in))
	}
	return exercisedIf(c.err == nil)
}

func (c *choosing[T]) best() error {
	if c.valid() != nil {
		return ErrNotExercised
	}
	chosen := c.in[c.out]
	return judgeEach(len(c.in), func(i int) error {
		if k := firstBy(c.keys, c.in[i], chosen, c.tolerance); k >= 0 {
			return fmt.Errorf("it chose items[%d] (%s), but Keys[%d] puts items[%d] (%s) first", c.out, c.keys[k].text(chosen), k, i, c.keys[k].text(c.in[i]))
		}
		return exercisedIf(firstBy(c.keys, chosen, c.in[i], c.tolerance) >= 0)
	})
}

func (c *choosing[T]) anyOrder() error {
	if c.valid() != nil {
		return ErrNotExercised
	}
	items := slices.Clone(c.pristine())
	slices.Reverse(items)
	i, err := c.ask(items)
	other := err == nil && i >= 0 && i < len(items) && differ(c.trial, items[i], c.in[c.out])
	if other && (c.trial.ties == nil || !c.ties(c.out, len(items)-1-i)) {
		return fmt.Errorf("it chose items[%d], but with the list reversed it chose %s", c.out, brief(items[i]))
	}
	return exercisedIf(len(items) > 1)
}
