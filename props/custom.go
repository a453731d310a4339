package props

import (
	"fmt"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/props/draw"
)

// Custom is the suite for laws of your own about a value. They are generated for,
// shrunk, saved, waived and fuzzed like any other. For laws about a function,
// [Function] checks more.
type Custom[T any] struct {
	// Laws has a check for each law, under a name of your choosing. A check
	// returns nil if the law holds, [ErrNotExercised] if the value has no bearing
	// on it, or an error that says what is wrong. Each gets its own copy of the value.
	Laws map[Law]func(T) error

	// Gen draws a value. The default fills a T; see [draw.Fill].
	Gen func(*draw.Source) T
}

type customCase[T any] struct {
	*trial
	fresh func() T
}

func (customCase[T]) run() {}

func (c customCase[T]) trials() []any { return inputOnly(c.trial, c.fresh()) }

// Plan implements [Suite].
func (c Custom[T]) Plan() (*Plan, error) {
	if len(c.Laws) == 0 {
		return nil, missing("Laws")
	}
	var rules []rule[customCase[T]]
	for _, law := range slices.Sorted(maps.Keys(c.Laws)) {
		if law.Statement() != "" || c.Laws[law] == nil {
			return nil, fmt.Errorf("the law %q needs a name of its own, and a check", law)
		}
		rules = append(rules, newRule(law, func(cc customCase[T]) error {
			v := cc.fresh()
			if err := cc.call(func() error { return c.Laws[law](v) }); !crashed(err) {
				return err
			}
			return ErrNotExercised
		}))
	}
	c.Gen = generatorOf(c.Gen)
	return newPlan[T, struct{}]("custom", func(t *trial) customCase[T] {
		v, fresh := pick(t, "input", c.Gen)
		showDrawn(t, "input", v)
		return customCase[T]{t, fresh}
	}, rules...), nil
}
