// Package kuberef is the reference for kube-scheduler's default preemption: a
// plain version of each kernel, written to be read beside docs/kernels/kube.md.
// It owns the input and output types of the kube cases. Schedulers should use
// package kube, which gives the same answers.
//
// # Goroutines
//
// No function changes its input, so goroutines may share inputs.
package kuberef

import (
	"cmp"
	"fmt"
	"math"

	"github.com/schedkern/schedkern/kernels"
)

// Resources gives an amount for each name. A missing resource is 0.
type Resources map[string]int64

// compareStarts orders two times, with none as later than any.
func compareStarts(a, b *int64) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	}
	return cmp.Compare(*a, *b)
}

func checkPriority(priority int64) error {
	if priority < math.MinInt32 || priority > math.MaxInt32 {
		return outOfRange("priority %d is not an int32", priority)
	}
	return nil
}

func checkLimit(count, limit int, name string) error {
	if count > limit {
		return fmt.Errorf("%w: %d is past %s (%d)", kernels.ErrTooLarge, count, name, limit)
	}
	return nil
}

func outOfRange[T int | int64 | string](format string, detail T) error {
	return fmt.Errorf("%w: %s", kernels.ErrOutOfRange, fmt.Sprintf(format, detail))
}
