// Package kernels holds what every kernel family shares: the limits on input
// and the errors that refuse it.
//
// The families are the packages below this one, and all follow the same rules.
// Input is checked and copied when it is loaded. No call allocates, except that
// memory may grow the first time a size is seen. Names are indices, and lists are
// appended to the caller's slice. Answers have the same bits on every processor.
//
// # Loading
//
// A method named Load replaces a kernel's snapshot, in the same memory. It takes
// each list as a count and a function that returns item i, so the items may come
// from any data structure. The function is called once for each index, in order,
// and its item is copied before the next call, so one buffer serves them all.
// An error from it ends the load, and is returned wrapped with the index.
//
// A method named Set, or Set and a noun, replaces one item in place.
//
// # Refusals
//
// A refused Load leaves the kernel empty. Any other refused call leaves it as it
// was. An index that is in no list is refused with [ErrOutOfRange]; a method with
// no error result answers as for an item that holds nothing. A zero value is
// empty, and does not panic.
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
