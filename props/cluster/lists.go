package cluster

import (
	"slices"

	"github.com/schedkern/schedkern/props"
)

type named interface{ name() string }

func index[T named](items []T, name string) int {
	return slices.IndexFunc(items, func(item T) bool { return item.name() == name })
}

// find returns the zero T if no item has the name.
func find[T named](items []T, name string) (item T) {
	if i := index(items, name); i >= 0 {
		return items[i]
	}
	return item
}

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func count[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

func every[T any](items []T, holds func(T) bool) bool { return count(items, holds) == len(items) }

// edited returns a copy of the list, with each item edited.
func edited[T any](items []T, edit func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		edit(&items[i])
	}
	return items
}

func without(names []string, name string) []string {
	return filter(names, func(other string) bool { return other != name })
}

func add(to, amounts props.Resources, times int64) {
	for name, amount := range amounts {
		to[name] += times * amount
	}
}

// needed lists, in order, the resources of which there is more than 0.
func needed(request props.Resources) (names []string) {
	for name, amount := range request {
		if amount > 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// fits reports whether what is free covers the request. To be sure of it, no
// other resource may be overdrawn either.
func fits(request, free props.Resources, sure bool) bool {
	for name, amount := range request {
		if amount > 0 && amount > free[name] {
			return false
		}
	}
	for _, amount := range free {
		if sure && amount < 0 {
			return false
		}
	}
	return true
}
