//go:build !unix

package guard

import "testing"

func atPageEnd[T Scalar](_ testing.TB, n int) []T { return make([]T, n) }
