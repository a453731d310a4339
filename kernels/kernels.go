// Package kernels holds what every kernel family shares: the limits on input
// and the errors that refuse it.
//
// The families are the packages below this one, and all follow the same rules.
// State is built once, by a constructor that checks its input. Calls on that
// state do not allocate, except that scratch memory may grow the first time a
// size is seen. Names are indices, lists are appended to the caller's slice,
// and a refused call leaves the state as it was. Answers have the same bits on
// every processor.
//
// Beside each family lies its reference (drf/drfref, for example): a plain
// version that shares no logic with it.
package kernels

import "strings"

// Limits on input. Past one, a kernel answers [ErrTooLarge].
const (
	MaxResources = 64      // kinds of resource in one vector
	MaxGPUs      = 64      // devices on one node
	MaxNodes     = 1 << 20 // nodes in one cluster
	MaxItems     = 1 << 22 // jobs, pods, queues or events in one call
)

// A Refusal is a kernel's reason for giving no answer. Its value is the kind
// that a case file records, as in {"error":"out_of_range"}.
//
// Constructors wrap a Refusal with the detail, so test for one with [errors.Is].
type Refusal string

// The refusals that any kernel may give. Families declare further ones.
const (
	// ErrOutOfRange refuses input on which a kernel is not defined, such as
	// NaN, a negative amount or an index past the end of its list.
	ErrOutOfRange Refusal = "out_of_range"

	// ErrTooLarge refuses input past a limit or a step budget.
	ErrTooLarge Refusal = "too_large"
)

func (r Refusal) Error() string { return strings.ReplaceAll(string(r), "_", " ") }
