// Package guard gives tests memory that ends at an unreadable page, so that a
// vector routine that reaches past a slice crashes the test.
package guard

import "testing"

// Scalar is an element that may live outside the Go heap.
type Scalar interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Clone copies s to the end of a page that an unreadable one follows. The copy
// lives until the test ends. Outside Unix it is an ordinary slice.
func Clone[T Scalar](tb testing.TB, s []T) []T {
	tb.Helper()
	guarded := atPageEnd[T](tb, len(s))
	copy(guarded, s)
	return guarded
}
