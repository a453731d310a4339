// Package drfasm holds the vector routines of package drf, and the tables that
// they work on. Each routine gives the bits of the portable code.
package drfasm

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
)

//go:generate go run -C ../../../internal/asmgen ./drf -out ../../drf/internal/drfasm/drf_amd64.s

// lanes is how many resources the routines on [Tables] handle at a time.
const lanes = 4

// Tables hold the state of a ledger. Each has an element or a row for every
// account, which is a job or a namespace.
type Tables struct {
	// By column. The ratio of an amount is amount/divisor, but at least ifHeld unless
	// the amount is 0. A request above negligible must leave more than refusedAt.
	divisor, ifHeld, refusedAt, negligible [kernels.MaxResources]float64

	Held, Remainders []float64 // rows of Stride amounts; only preemption needs Remainders, and makes them
	Shares, Weights  []float64
	NamespaceOf      []int32 // by job: the account of its namespace, or its own if there are none
	Stride           int     // the resources, padded with free ones to whole vectors

	snapshot uint64 // tells the tasks of these tables from all others
}

// A Resource is what the tables know of one column.
type Resource struct {
	Total      float64 // not negative
	Epsilon    float64 // an overdraft below this is allowed
	Negligible float64 // and so is any request up to this
}

// snapshots counts the calls of [Tables.Resize] in the whole program.
var snapshots atomic.Uint64

// Resize makes the tables ready for a new snapshot, and disowns all tasks. Holdings
// are 0. Shares, weights and namespaces are for the caller to set.
func (b *Tables) Resize(resources []Resource, jobs, namespaces int) {
	accounts := jobs + namespaces
	b.snapshot, b.Stride = snapshots.Add(1), max((len(resources)+lanes-1)/lanes, 1)*lanes
	b.Held, b.NamespaceOf = scratch.Zeroed(b.Held, accounts*b.Stride), scratch.Resized(b.NamespaceOf, jobs)
	b.Shares, b.Weights = scratch.Resized(b.Shares, accounts), scratch.Resized(b.Weights, accounts)
	for r := range b.Stride {
		resource := Resource{Total: math.Inf(1)}
		if r < len(resources) {
			resource = resources[r]
		}
		b.divisor[r], b.ifHeld[r] = resource.Total, 0
		if resource.Total == 0 {
			b.divisor[r], b.ifHeld[r] = math.Inf(1), 1
		}
		b.refusedAt[r], b.negligible[r] = -resource.Epsilon, resource.Negligible
	}
}

// ShareBits returns Shares as integers, which order as they do since none is negative.
func (b *Tables) ShareBits() []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(b.Shares))), len(b.Shares))
}

// A Level picks one of a task's two accounts.
type Level int

// The levels.
const (
	Job Level = iota
	Namespace
)

// A Task is a request of one job. It is small enough for the compiler to keep in
// registers, which a slice would prevent.
type Task struct {
	snapshot uint64
	request  *float64 // the first of Tables.Stride amounts
	Job      int32
}

// NewTask returns a task that keeps request, which must have Stride amounts.
func (b *Tables) NewTask(job int32, request []float64) Task {
	return Task{b.snapshot, &request[:b.Stride][0], job}
}

// Owns reports whether a task was made for the tables as they are. The other
// methods and routines, but for [Lower], take only such tasks.
func (b *Tables) Owns(t Task) bool { return t.snapshot == b.snapshot && t.request != nil }

// Request returns a task's padded request.
func (b *Tables) Request(t Task) []float64 { return unsafe.Slice(t.request, b.Stride) }

// Account returns a task's account at a level.
func (b *Tables) Account(t Task, level Level) int32 {
	if level == Job {
		return t.Job
	}
	return b.NamespaceOf[t.Job]
}
