// Package scratch resizes the slices that are reused from call to call.
package scratch

import "slices"

// Resized returns n values, whatever they are, in the memory of s if that is
// large enough.
func Resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Zeroed is [Resized] with zero values.
func Zeroed[T any](s []T, n int) []T {
	s = Resized(s, n)
	clear(s)
	return s
}
