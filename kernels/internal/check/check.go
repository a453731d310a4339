// Package check holds the small helpers that the kernels' tests share.
package check

import (
	"errors"
	"testing"
)

// Must returns the value of a call that a test's set-up relies on.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Err returns only the error of a call.
func Err[T any](_ T, err error) error { return err }

// Is fails the test unless got is want, or wraps it.
func Is(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: error %v, want %v", what, got, want)
	}
}

// Resources names the columns of [Dense]. They are those that package props draws.
var Resources = []string{"cpu", "memory", "gpu"}

// Dense returns a vector with an amount for each of the [Resources].
func Dense[N int64 | float64](amounts map[string]int64) []N {
	v := make([]N, len(Resources))
	for r, name := range Resources {
		v[r] = N(amounts[name])
	}
	return v
}
