package props

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/typical"
)

// A Comparator is the suite for an order of jobs, queues, nodes or victims.
//
// By default it checks [ComparatorAntisymmetric], [ComparatorTransitive],
// [ComparatorTiesTransitive] and, given Keys, [ComparatorFollowsKeys]. You may
// claim [ComparatorTotal].
type Comparator[T any] struct {
	// Set one of these.
	Compare func(a, b T) int
	Less    func(a, b T) bool

	// Gen draws an item. The default fills a T, negative numbers included; see
	// [draw.Fill] for narrowing that.
	Gen func(*draw.Source) T

	// Keys, if set, state the order. Where they all tie, any answer will do.
	Keys []Key[T]

	// ID, if set, names an item, and no two items of a case get the same name.
	// Without it, items are distinct if they differ in any field.
	ID func(T) string
}

// Three items show any fault of an order. More raise the odds of a bad three.
const maxCompared = 6

// An ordering is a few items, and how each compares with each.
type ordering[T any] struct {
	probe[[]T, signs]
	suite Comparator[T]
}

// signs has -1, 0 or 1 for each pair of items.
type signs [maxCompared][maxCompared]int8

// Plan implements [Suite].
func (c Comparator[T]) Plan() (*Plan, error) {
	if (c.Compare == nil) == (c.Less == nil) {
		return nil, errors.New("set one of the suite's Compare and Less")
	}
	items := Items(c.Gen, c.ID, maxCompared)
	gen := func(t *trial) *ordering[T] {
		o := &ordering[T]{newProbe(t, items, unrefusing(c.compareAll)), c}
		for i, item := range o.in {
			showDrawn(t, letter(i), item)
		}
		return o
	}
	return newPlan[[2]T, int]("comparator", gen,
		newRule(CallKeepsInput, (*ordering[T]).keepsInput),
		newRule(CallRepeatable, (*ordering[T]).repeatable),
		newRule(ComparatorAntisymmetric, (*ordering[T]).antisymmetric),
		newRule(ComparatorTransitive, func(o *ordering[T]) error { return o.transitive(-1) }),
		newRule(ComparatorTiesTransitive, func(o *ordering[T]) error { return o.transitive(0) }),
		newRule(ComparatorFollowsKeys, (*ordering[T]).followsKeys).needing(len(c.Keys) > 0, "Keys"),
		newRule(ComparatorTotal, (*ordering[T]).total),
	).timing(c.ready), nil
}

func (c Comparator[T]) ready(s *draw.Source) readyCall {
	pair := typicalItems(s, generatorOf(c.Gen), c.ID, 2)
	if c.Compare != nil {
		return readyCall{input: pair, call: func() error { c.Compare(pair[0], pair[1]); return nil }}
	}
	return readyCall{input: pair, call: func() error { c.Less(pair[0], pair[1]); return nil }}
}

// Items returns the generator of the lists that a [Comparator] is tried on, for a
// suite of your own: from one to most items, often nearly equal. gen and id are as
// its Gen and ID, and may be nil. For a [Benchmark], the list has its size.
func Items[T any](gen func(*draw.Source) T, id func(T) string, most int) func(*draw.Source) []T {
	gen = generatorOf(gen)
	switch any(*new(T)).(type) {
	case Task, Node:
		if id == nil {
			id = func(item T) string { return any(item).(named).name() }
		}
	}
	return func(s *draw.Source) []T {
		if typical.Wanted(s) {
			return typicalItems(s, gen, id, typical.Size(s))
		}
		// An order with an epsilon goes wrong only among near neighbours.
		bias := (*stream.Stream)(s).Bias()
		if bias != nil && bias.Chance(0.25) {
			bias.Crowd()
		}
		// The later keys of an order decide only where the earlier ones tie.
		if bias != nil && bias.Chance(0.4) {
			bias.NearCopies(id != nil)
		}
		items := draw.List(s, 1, most, func(int) T {
			defer bias.EndCopy(bias.StartCopy())
			return gen(s)
		})
		if id == nil {
			return items
		}
		taken := map[string]bool{}
		return slices.DeleteFunc(items, func(item T) bool {
			repeated := taken[id(item)]
			taken[id(item)] = true
			return repeated
		})
	}
}

// trials gives each pair of items as a call of its own.
func (o *ordering[T]) trials() (trials []any) {
	pair := probe[[2]T, int]{trial: o.trial, f: unrefusing(func(p [2]T) int { return int(o.suite.compareAll(p[:])[0][1]) })}
	items := o.pristine()
	for i, a := range items {
		for j, b := range items {
			trials = append(trials, &Trial[[2]T, int]{In: [2]T{a, b}, Out: int(o.out[i][j]), Err: o.err, trial: o.trial, ask: pair.ask})
		}
	}
	return trials
}

func letter(i int) string { return "abcdef"[i : i+1] }

func (c Comparator[T]) compareAll(items []T) (s signs) {
	for i, a := range items {
		for j, b := range items {
			switch {
			case c.Compare != nil:
				s[i][j] = int8(cmp.Compare(c.Compare(a, b), 0))
			case c.Less(a, b):
				s[i][j] = -1
			case c.Less(b, a):
				s[i][j] = 1
			}
		}
	}
	return s
}

// says is how item i compares with item j.
func (s *signs) says(i, j int) laws.Comparison {
	return laws.Comparison{A: letter(i), B: letter(j), Sign: int(s[i][j])}
}

// eachPair joins the verdicts on every two items, and on each with itself.
func (o *ordering[T]) eachPair(judge func(i, j int) error) error {
	if o.err != nil {
		return ErrNotExercised
	}
	n := len(o.in)
	return judgeEach(n*n, func(pair int) error { return judge(pair/n, pair%n) })
}

func (o *ordering[T]) repeatable() error {
	for range o.repeats {
		again, err := o.ask(o.pristine())
		if err != nil || o.err != nil {
			return ErrNotExercised
		}
		if again != o.out {
			return o.eachPair(func(i, j int) error {
				if again[i][j] != o.out[i][j] {
					return fmt.Errorf("%s, and on another call %s", o.out.says(i, j), again.says(i, j))
				}
				return nil
			})
		}
	}
	return nil
}

func (o *ordering[T]) antisymmetric() error {
	return o.eachPair(func(i, j int) error {
		if err := laws.Reflexive(o.out.says(i, i)); i == j && err != nil {
			return err
		}
		return cmp.Or(laws.Antisymmetric(o.out.says(i, j), o.out.says(j, i)), exercisedIf(o.out[i][j] != 0))
	})
}

// transitive checks that the relation with the given sign carries over.
func (o *ordering[T]) transitive(sign int8) error {
	return o.eachPair(func(i, j int) error {
		for k := range o.in {
			if i == k || o.out[i][j] != sign || o.out[j][k] != sign {
				continue
			}
			if err := laws.Transitive(o.out.says(i, j), o.out.says(j, k), o.out.says(i, k)); err != nil {
				return err
			}
		}
		// An order may rightly have no ties, or no chain of three, so neither is required.
		return exercisedIf(len(o.in) >= 3 && o.out[i][j] != 0)
	})
}

func (o *ordering[T]) followsKeys() error {
	items := o.pristine()
	return o.eachPair(func(i, j int) error {
		k := firstBy(o.suite.Keys, items[i], items[j], o.tolerance)
		if k >= 0 && o.out[i][j] >= 0 {
			key := o.suite.Keys[k]
			return fmt.Errorf("%s, but Keys[%d] puts %s (%s) before %s (%s)", o.out.says(i, j), k, letter(i), key.text(items[i]), letter(j), key.text(items[j]))
		}
		return exercisedIf(k >= 0)
	})
}

func (o *ordering[T]) total() error {
	return o.eachPair(func(i, j int) error {
		switch {
		case i >= j:
			return ErrNotExercised
		case o.out[i][j] != 0:
			return nil
		case o.suite.ID != nil:
			return fmt.Errorf("%s, so their order depends on how they were listed", o.out.says(i, j))
		case differ(o.trial, o.in[i], o.in[j]):
			return fmt.Errorf("%s, so their order depends on how they were listed. If they are one item, set the suite's ID", o.out.says(i, j))
		}
		return ErrNotExercised
	})
}
