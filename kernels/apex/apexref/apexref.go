// Package apexref is the reference version of the apex kernels: Apache Apex's
// choice of a host for each container, written to be read beside its
// definition in docs/kernels/apex.md. It owns the input and output types of the apex.* cases.
//
// # Goroutines
//
// Its functions keep no state and leave their input unchanged.
package apexref

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels"
)

const (
	// ErrDuplicateContainer refuses two containers with one id.
	ErrDuplicateContainer kernels.Refusal = "duplicate_container"

	// ErrUnknownContainer refuses an id that no container has.
	ErrUnknownContainer kernels.Refusal = "unknown_container"

	// ErrConflictingConstraints refuses strict peers within one cohort.
	ErrConflictingConstraints kernels.Refusal = "conflicting_constraints"
)

// Limits on a case. Past one, the answer is [kernels.ErrTooLarge].
const (
	// MaxReissues bounds the new requests of all ticks together.
	MaxReissues = 1 << 20

	// MaxSteps bounds the work. Looking at a host is one step, and at a peer or
	// a pending request eight; repeating a request is 128. The fast version
	// needs far fewer, and allows more.
	MaxSteps = 1 << 28

	stepsPerRecord = 8
	stepsPerRepeat = 128
)

// ErrOutOfSteps refuses a case past [MaxSteps]. It wraps [kernels.ErrTooLarge].
var ErrOutOfSteps = fmt.Errorf("%w: more than the reference's MaxSteps (%d) steps", kernels.ErrTooLarge, MaxSteps)

// A Model is what apex.place and apex.reissue start from.
type Model struct {
	Nodes      []Node            `json:"nodes,omitzero"`
	Containers []Container       `json:"containers,omitzero"`
	Requested  map[string]string `json:"requested,omitzero"` // host, by group
	Strict     [][]string        `json:"strict,omitzero"`
	Preferred  [][]string        `json:"preferred,omitzero"`
}

// Resources is an amount of both resources.
type Resources struct {
	Memory int64 `json:"memory,omitzero"`
	VCores int64 `json:"vcores,omitzero"`
}

// A Node is a report on one host.
type Node struct {
	Host     string    `json:"host"`
	State    *string   `json:"state,omitzero"` // "running" if nil
	Capacity Resources `json:"capacity,omitzero"`
	Used     Resources `json:"used,omitzero"`
}

// A Container holds operators. Groups has the node-local group of each.
type Container struct {
	ID     string    `json:"id"`
	Need   Resources `json:"need,omitzero"`
	Groups []string  `json:"groups,omitzero"`
}

// A Kind is the form of a [Placement].
type Kind string

// The outcomes of a request.
const (
	OnHost      Kind = "host"
	AnyHost     Kind = "any"
	Unplaceable Kind = "unplaceable"
)

// A Placement is the outcome of one request.
type Placement struct {
	Container     string  `json:"container"`
	Kind          Kind    `json:"kind"`
	Host          *string `json:"host,omitzero"`           // only with OnHost
	RelaxLocality *bool   `json:"relax_locality,omitzero"` // absent with Unplaceable
}

var errStep = fmt.Errorf("%w: a step must do exactly one thing", kernels.ErrOutOfRange)

func checkNumbers(what string, numbers ...int64) error {
	for _, n := range numbers {
		if n < 0 || n >= 1<<31 {
			return fmt.Errorf("%w: %d in %q is outside [0, 2^31)", kernels.ErrOutOfRange, n, what)
		}
	}
	return nil
}

func checkLimit(name string, limit, n int) error {
	if n > limit {
		return fmt.Errorf("%w: %d is more than %s (%d)", kernels.ErrTooLarge, n, name, limit)
	}
	return nil
}
