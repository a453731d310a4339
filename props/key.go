package props

import (
	"cmp"
	"math"
	"math/big"
	"reflect"

	"github.com/schedkern/schedkern/props/internal/inspect"
)

// A Key is one criterion of an order. In a list of keys, each settles the ties
// of those before it. Two items whose keys are NaN, or differ by no more than
// the tolerance without being equal, may come in either order.
type Key[T any] struct {
	compare func(a, b T, tolerance float64) (sign int, sure bool)
	text    func(T) string
}

// By is the key that puts lower values first.
func By[T any, K cmp.Ordered](key func(T) K) Key[T] {
	isFloat := reflect.Zero(reflect.TypeFor[K]()).CanFloat()
	return Key[T]{
		compare: func(a, b T, tolerance float64) (int, bool) {
			x, y := key(a), key(b)
			if isFloat && x != y {
				return cmp.Compare(x, y), apart(reflect.ValueOf(x).Float(), reflect.ValueOf(y).Float(), tolerance)
			}
			return cmp.Compare(x, y), true
		},
		text: func(item T) string { return brief(key(item)) },
	}
}

// ByRatio is the key that puts lower ratios first. It is exact, and has no
// opinion of an item whose denominator is 0.
func ByRatio[T any](key func(T) (numerator, denominator int64)) Key[T] {
	return Key[T]{
		compare: func(a, b T, tolerance float64) (int, bool) {
			an, ad := key(a)
			bn, bd := key(b)
			if ad == 0 || bd == 0 {
				return 0, false
			}
			x, y := float64(an)/float64(ad), float64(bn)/float64(bd)
			const rounding = 1e-15
			if apart(x, y, max(tolerance, rounding)) {
				return cmp.Compare(x, y), true
			}
			sign := big.NewRat(an, ad).Cmp(big.NewRat(bn, bd))
			return sign, sign == 0 || tolerance == 0
		},
		text: func(item T) string {
			n, d := key(item)
			return brief(n) + "/" + brief(d)
		},
	}
}

// Descending returns the key that puts higher values first.
func (k Key[T]) Descending() Key[T] {
	return Key[T]{func(a, b T, tolerance float64) (int, bool) { return k.compare(b, a, tolerance) }, k.text}
}

// Compare returns -1, 0 or 1 as the key puts a before, with or after b. It is
// not sure of keys that may come in either order.
func (k Key[T]) Compare(a, b T, tolerance float64) (sign int, sure bool) {
	return k.compare(a, b, tolerance)
}

func apart(x, y, tolerance float64) bool {
	return !math.IsNaN(x) && !math.IsNaN(y) && !inspect.Close(x, y, tolerance)
}

// firstBy returns the index of the key that surely puts a before b, or -1.
func firstBy[T any](keys []Key[T], a, b T, tolerance float64) int {
	for i, key := range keys {
		switch sign, sure := key.compare(a, b, tolerance); {
		case !sure || sign > 0:
			return -1
		case sign < 0:
			return i
		}
	}
	return -1
}
