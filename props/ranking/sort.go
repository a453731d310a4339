package ranking

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

// Laws of a [Sort].
const (
	SortPermutation props.Law = "sort.permutation"  // each item comes once
	SortFollowsKeys props.Law = "sort.follows-keys" // in the order of Keys
	SortIdempotent  props.Law = "sort.idempotent"   // sorting again moves only ties
	SortAnyStart    props.Law = "sort.any-start"    // the start order matters only among ties
	SortStable      props.Law = "sort.stable"       // claim: items with equal keys keep their order
	SortTotal       props.Law = "sort.total"        // claim: the start order does not matter at all
)

// A Sort is the suite for a function that puts a list in order. Its answer is
// the positions that the items had in the input, first item first.
//
// By default it checks [SortPermutation], [SortIdempotent], [SortAnyStart] and,
// given Keys, [SortFollowsKeys]. You may claim [SortTotal] and, given Keys,
// [SortStable].
type Sort[T any] struct {
	// Set one of these. Sort returns the items in order, and may sort its argument
	// in place. Order returns their positions.
	Sort  func([]T) []T
	Order func([]T) ([]int, error)

	// These are as for a [props.Comparator].
	Gen  func(*draw.Source) T
	Keys []props.Key[T]
	ID   func(T) string

	// MaxItems bounds the list. The default is 40, which is past the length at
	// which library sorts stop being stable. Most lists are far shorter.
	MaxItems int
}

// Plan implements [props.Suite].
func (s Sort[T]) Plan() (*props.Plan, error) {
	switch {
	case (s.Sort == nil) == (s.Order == nil):
		return nil, errors.New("set one of the suite's Sort and Order")
	case s.MaxItems < 0:
		return nil, fmt.Errorf("the suite's MaxItems is %d; it may not be negative", s.MaxItems)
	}
	return props.Model[[]T, []T, []int]{
		Name: "sort", Gen: props.Items(s.Gen, s.ID, cmp.Or(s.MaxItems, 40)), Rules: s.rules(),
		Call:  func(_, items []T, _ func()) ([]int, error) { return s.order(items) },
		Timed: s.timed,
		Ties:  func(_ []T, a, b []int) bool { return len(a) == len(b) }, // the laws tell ties from the rest
	}.Plan()
}

func (s Sort[T]) timed(items []T) func() error {
	return func() (err error) {
		if s.Order != nil {
			_, err = s.Order(items)
		} else {
			s.Sort(items)
		}
		return err
	}
}

// order gives -1 for an item that was not in the list.
func (s Sort[T]) order(items []T) (order []int, _ error) {
	if s.Order != nil {
		return s.Order(slices.Clone(items))
	}
	taken := make([]bool, len(items))
	for _, sorted := range s.Sort(slices.Clone(items)) {
		at := -1
		for i, item := range items {
			if (at < 0 || taken[at]) && s.same(item, sorted) {
				at = i
			}
		}
		if order = append(order, at); at >= 0 {
			taken[at] = true
		}
	}
	return order, nil
}

func (s Sort[T]) same(a, b T) bool {
	if s.ID != nil {
		return s.ID(a) == s.ID(b)
	}
	if reflect.DeepEqual(a, b) {
		return true
	}
	// An item that holds a NaN or a function does not even equal itself.
	return !reflect.DeepEqual(a, a) && fmt.Sprintf("%#v", a) == fmt.Sprintf("%#v", b) //nolint:gocritic // as above
}
