package ranking

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

// A sorting is one call of a sort whose answer is a permutation.
type sorting[T any] struct {
	*props.Trial[[]T, []int]
	suite Sort[T]
}

func (s Sort[T]) rules() []props.Rule[[]T, []int] {
	rule := func(law props.Law, claim bool, says string, check func(sorting[T]) error) props.Rule[[]T, []int] {
		return props.Rule[[]T, []int]{Law: law, Claim: claim, Says: says, Needs: "two items", Check: func(t *props.Trial[[]T, []int]) error {
			if len(t.In) < 2 || permutation(t.Out, len(t.In)) != nil {
				return props.ErrNotExercised
			}
			return check(sorting[T]{t, s})
		}}
	}
	rules := []props.Rule[[]T, []int]{
		{Law: SortPermutation, Says: "The result lists each item once.", Check: func(t *props.Trial[[]T, []int]) error { return permutation(t.Out, len(t.In)) }},
		rule(SortIdempotent, false, "Sorting a sorted list moves only items that tie.", func(s sorting[T]) error { return s.agrees(s.Out, s.tie) }),
		rule(SortAnyStart, false, "The order in which items start matters only among those that tie.", func(s sorting[T]) error { return s.fromAnyStart(s.tie) }),
		rule(SortTotal, true, "The order in which items start does not matter.", func(s sorting[T]) error {
			return s.fromAnyStart(func(_ []int, a, b int) bool { return s.alike(a, b) })
		}),
	}
	if len(s.Keys) > 0 {
		rules = append(rules,
			rule(SortFollowsKeys, false, "Items come in the order of the stated keys.", sorting[T].followsKeys),
			rule(SortStable, true, "Items whose keys are all equal keep their order.", sorting[T].stable))
	}
	return rules
}

func permutation(order []int, n int) error {
	return laws.Permutation(order, n, func(i int) bool { return 0 <= i && i < n })
}

// decide returns the first key that does not surely tie on two items, or -1, and its sign if it is sure.
func (s sorting[T]) decide(a, b int) (key, sign int) {
	for k, key := range s.suite.Keys {
		switch sign, sure := key.Compare(s.In[a], s.In[b], s.Tolerance()); {
		case !sure:
			return k, 0
		case sign != 0:
			return k, sign
		}
	}
	return -1, 0
}

// eachPair judges every two items, the one that came first as a.
func (s sorting[T]) eachPair(judge func(a, b int) (exercised bool, _ error)) error {
	verdict := props.ErrNotExercised
	for i, a := range s.Out {
		for _, b := range s.Out[i+1:] {
			if exercised, err := judge(a, b); err != nil {
				return err
			} else if exercised {
				verdict = nil
			}
		}
	}
	return verdict
}

func (s sorting[T]) followsKeys() error {
	return s.eachPair(func(a, b int) (bool, error) {
		key, sign := s.decide(a, b)
		if sign > 0 {
			return true, fmt.Errorf("input[%d] comes before input[%d], but Keys[%d] puts it after", a, b, key)
		}
		return sign < 0, nil
	})
}

func (s sorting[T]) stable() error {
	return s.eachPair(func(a, b int) (bool, error) {
		key, _ := s.decide(a, b)
		if key < 0 && a > b && !s.alike(a, b) {
			return true, fmt.Errorf("input[%d] overtakes input[%d], though their keys are equal", a, b)
		}
		return key < 0, nil
	})
}

// from sorts the items at the given positions, and answers in those positions.
// It returns nil if the call fails or its answer is no permutation.
func (s sorting[T]) from(start []int) []int {
	items := make([]T, len(start))
	for i, at := range start {
		items[i] = s.In[at]
	}
	order, err := s.Ask(items)
	if err != nil || permutation(order, len(start)) != nil {
		return nil
	}
	result := make([]int, len(order))
	for i, at := range order {
		result[i] = start[at]
	}
	return result
}

func (s sorting[T]) listed() []int { return slices.Sorted(slices.Values(s.Out)) }

// An excuse reports whether a and b may change places when a sort begins from start.
type excuse func(start []int, a, b int) bool

func (s sorting[T]) fromAnyStart(excused excuse) error {
	reversed := s.listed()
	slices.Reverse(reversed)
	if err := s.agrees(reversed, excused); err != nil {
		return err
	}
	return s.agrees(draw.Shuffled(s.Draw(), reversed), excused)
}

// agrees sorts from another start, and requires an excuse for each pair that changes places.
func (s sorting[T]) agrees(start []int, excused excuse) error {
	again := s.from(start)
	if again == nil {
		return props.ErrNotExercised
	}
	// An excuse costs calls, and a long list of ties has hundreds of pairs.
	const mostPairs = 12
	pairs := 0
	return s.eachPair(func(a, b int) (bool, error) {
		if pairs < mostPairs && precedes(again, b, a) {
			if pairs++; !excused(start, a, b) {
				return true, fmt.Errorf("starting from the order %v it gives %v, so input[%d] and input[%d] change places", start, again, a, b)
			}
		}
		return true, nil
	})
}

func precedes(order []int, a, b int) bool { return slices.Index(order, a) < slices.Index(order, b) }

func (s sorting[T]) alike(a, b int) bool { return s.suite.same(s.In[a], s.In[b]) }

// tie asks the sort itself whether two items tie, given that a came first from
// the listed order and b from start. They do if either may come first when they
// are alone. For an order that depends on the rest of the list, they also do if
// trading their places in both lists trades them in both results.
func (s sorting[T]) tie(start []int, a, b int) bool {
	// A sort that starts from a map settles ties by chance.
	const tries = 24
	if s.alike(a, b) {
		return true
	}
	traded := func(order []int) []int {
		order = slices.Clone(order)
		i, j := slices.Index(order, a), slices.Index(order, b)
		order[i], order[j] = b, a
		return order
	}
	for range tries {
		one, other := s.from([]int{a, b}), s.from([]int{b, a})
		if one == nil || !slices.Equal(one, other) {
			return true
		}
		if !precedes(s.from(traded(s.listed())), a, b) && !precedes(s.from(traded(start)), b, a) {
			return true
		}
	}
	return false
}
