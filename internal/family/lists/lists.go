// Package lists has the few operations on slices and maps that several families
// need and the standard library lacks.
package lists

import (
	"maps"
	"slices"
)

// Map returns a new list of f applied to each item.
func Map[From, To any](items []From, f func(From) To) []To {
	results := make([]To, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// Indices returns the numbers below n.
func Indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// At returns the items with the given indices.
func At[T any](items []T, indices []int) []T {
	return Map(indices, func(i int) T { return items[i] })
}

// TrimZeros returns a vector without the zeros at its end.
func TrimZeros[N int64 | float64](vector []N) []N {
	for len(vector) > 0 && vector[len(vector)-1] == 0 {
		vector = vector[:len(vector)-1]
	}
	return vector
}

// Keys returns the keys that any of the maps has, sorted.
func Keys[M ~map[string]V, V any](all ...M) []string {
	merged := M{}
	for _, m := range all {
		maps.Copy(merged, m)
	}
	return slices.Sorted(maps.Keys(merged))
}

// With returns a copy of m, which may be nil, with one value set.
func With[M ~map[string]V, V any](m M, key string, value V) M {
	changed := make(M, len(m)+1)
	maps.Copy(changed, m)
	changed[key] = value
	return changed
}
