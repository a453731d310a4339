package laws

import (
	"cmp"
	"fmt"
)

// A Comparison is a comparator's answer on two named items: -1, 0 or 1.
type Comparison struct {
	A, B string
	Sign int
}

func (c Comparison) String() string {
	return c.A + [...]string{" < ", " ties with ", " > "}[cmp.Compare(c.Sign, 0)+1] + c.B
}

// Reflexive is the law that an item ties with itself.
func Reflexive(aa Comparison) error {
	if aa.Sign != 0 {
		return fmt.Errorf("%v: it does not tie with itself", aa)
	}
	return nil
}

// Antisymmetric is the law that swapping two items reverses the answer.
func Antisymmetric(ab, ba Comparison) error {
	if ab.Sign != -ba.Sign {
		return fmt.Errorf("%v, but %v", ab, ba)
	}
	return nil
}

// Transitive is the law that two steps, ties included, settle the outer pair
// unless they go opposite ways.
func Transitive(ab, bc, ac Comparison) error {
	if ab.Sign*bc.Sign >= 0 && ac.Sign != cmp.Or(ab.Sign, bc.Sign) {
		return fmt.Errorf("%v and %v, but %v", ab, bc, ac)
	}
	return nil
}

// WeakOrder holds compare to the three laws above on a, b and c, given that it
// answered sign for a and b.
func WeakOrder[T any](a, b, c T, sign int, compare func(x, y T) int) error {
	items, names := [...]T{a, b, c}, [...]string{"a", "b", "c"}
	ask := func(i, j int) Comparison { return Comparison{names[i], names[j], compare(items[i], items[j])} }
	ab, aa, ba, bc, ac := Comparison{"a", "b", sign}, ask(0, 0), ask(1, 0), ask(1, 2), ask(0, 2)
	if sign < -1 || sign > 1 {
		return fmt.Errorf("the order is %d, not -1, 0 or 1", sign)
	}
	if err := Transitive(ab, bc, ac); err != nil {
		return fmt.Errorf("with c = %+v, %w", c, err)
	}
	return cmp.Or(Reflexive(aa), Antisymmetric(ab, ba))
}

// Sorted is the law that no item comes right after one that it belongs before.
func Sorted[T any](items []T, compare func(a, b T) int) error {
	for i := 1; i < len(items); i++ {
		if compare(items[i-1], items[i]) > 0 {
			return fmt.Errorf("%#v is listed before %#v, which comes first", items[i-1], items[i])
		}
	}
	return nil
}

// Distinct is the law that no item is listed twice.
func Distinct[T comparable](items []T) error {
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		if seen[item] {
			return fmt.Errorf("%#v is listed twice", item)
		}
		seen[item] = true
	}
	return nil
}

// Permutation is the law that an order lists each of n items once, and nothing
// but those that are known.
func Permutation[T comparable](order []T, n int, known func(T) bool) error {
	for _, item := range order {
		if !known(item) {
			return fmt.Errorf("%#v does not belong in the order", item)
		}
	}
	if len(order) != n {
		return fmt.Errorf("the order lists %d items, not %d", len(order), n)
	}
	return Distinct(order)
}
