// Package lists has the few operations on slices and maps that several families
// need and the standard library lacks.
package lists

import (
	"maps"
	"slices"
)

// Map returns a new list of f applied to each item.
func Map[From, To any](items []From, f func(From) To) []To {
	return Make(len(items), func(i int) To { return f(items[i]) })
}

// Make returns a list of item(0) to item(n-1), made in that order.
func Make[T any](n int, item func(i int) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

// Indices returns the numbers below n.
func Indices(n int) []int { return Make(n, func(i int) int { return i }) }

// Edited returns a copy of a list with edit applied to each item.
func Edited[T any](items []T, edit func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		edit(&items[i])
	}
	return items
}

// ToMap returns a map with the key and value that entry gives for each item.
func ToMap[T any, K comparable, V any](items []T, entry func(T) (K, V)) map[K]V {
	m := make(map[K]V, len(items))
	for _, item := range items {
		key, value := entry(item)
		m[key] = value
	}
	return m
}

// AnyValue reports whether f holds for a value in any of the maps.
func AnyValue[M ~map[string]V, V any](f func(V) bool, all ...M) bool {
	return slices.ContainsFunc(all, func(m M) bool { return slices.ContainsFunc(slices.Collect(maps.Values(m)), f) })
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
