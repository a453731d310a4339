// Package volcano computes the two fair shares of the Volcano batch scheduler.
//
// A [Divider] finds each queue's entitlement by water-filling, as the proportion
// plugin does. A [Hierarchy] keeps hierarchical dominant resource shares up to
// date, as the drf plugin does. docs/kernels/volcano.md defines both.
//
// A resource vector has one whole number for each column, in Volcano's units:
// bytes for memory, a count for pods and thousandths for the rest. Except for a
// total, an empty vector stands for one that was not given.
//
// # Algorithm
//
// A Divider runs Volcano's rounds on dense vectors, four resources at a time: each
// round offers what remains to the open queues by weight, and closes those that
// are satisfied. Where that hands out more than the total, it solves for the one
// water level at which the parts add up. A Hierarchy stores each queue's children
// side by side, and after an event recomputes only the path to the root.
//
// # Goroutines
//
// A Divider belongs to one goroutine at a time. Goroutines may share a Hierarchy
// while none of them loads, sets, allocates or deallocates.
package volcano

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels"
)

// Limits beside those of package kernels. Past one, the answer is [kernels.ErrTooLarge].
const (
	// MaxCells limits the number of queues and jobs times the number of resources.
	MaxCells = 1 << 26

	// MaxSteps limits the work of one [Divider.AppendDeserved]. Each round of
	// water-filling takes a step for each open queue and resource.
	MaxSteps = 1 << 27
)

// The greatest amounts on which the kernels are defined. Above one, the answer
// is [kernels.ErrOutOfRange].
const (
	MaxDividerAmount   = 1 << 45 // so that rounding stays well below 0.1
	MaxHierarchyAmount = 1 << 53 // so that float64 holds it exactly
)

var (
	errResources = fmt.Errorf("%w: more than MaxResources (%d) resources", kernels.ErrTooLarge, kernels.MaxResources)
	errItems     = fmt.Errorf("%w: more than MaxItems (%d) queues or jobs", kernels.ErrTooLarge, kernels.MaxItems)
	errCells     = fmt.Errorf("%w: queues and jobs times resources exceed MaxCells (%d)", kernels.ErrTooLarge, MaxCells)
	errSteps     = fmt.Errorf("%w: more than MaxSteps (%d) steps", kernels.ErrTooLarge, MaxSteps)
)

func checkSize(resources, queues, jobs int) error {
	switch {
	case queues < 0 || jobs < 0:
		return fmt.Errorf("%w: %d queues and %d jobs", kernels.ErrOutOfRange, queues, jobs)
	case resources > kernels.MaxResources:
		return errResources
	case queues > kernels.MaxItems || jobs > kernels.MaxItems:
		return errItems
	case (queues+jobs)*resources > MaxCells:
		return errCells
	}
	return nil
}

// validVector reports whether v is empty, or holds width amounts from 0 to most.
func validVector(v []int64, width int, most uint64) bool {
	for _, amount := range v {
		if uint64(amount) > most {
			return false
		}
	}
	return len(v) == width || len(v) == 0
}

// badVector is the refusal of a vector that is not valid.
func badVector(what string, width int, most int64) error {
	return fmt.Errorf("%w: %s: want %d amounts from 0 to %d", kernels.ErrOutOfRange, what, width, most)
}

// amountAt returns v[r], or 0 past the end of v.
func amountAt(v []int64, r int) int64 {
	if r < len(v) {
		return v[r]
	}
	return 0
}
