// Package drfasm holds the vector routines of package drf, and the tables that
// they work on. Each routine gives the bits of the portable code.
package drfasm

import (
	"math"
	"unsafe"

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
	Stride           int // the resources, padded with free ones to whole vectors
}

// A Resource is what the tables know of one column.
type Resource struct {
	Total      float64 // not negative
	Epsilon    float64 // an overdraft below this is allowed
	Negligible float64 // and so is any request up to this
}

// NewTables returns tables of zeros.
func NewTables(resources []Resource, accounts int) *Tables {
	stride := max((len(resources)+lanes-1)/lanes, 1) * lanes
	b := &Tables{
		Held:    make([]float64, accounts*stride),
		Shares:  make([]float64, accounts),
		Weights: make([]float64, accounts),
		Stride:  stride,
	}
	for r := range stride {
		b.divisor[r] = math.Inf(1)
	}
	for r, resource := range resources {
		b.refusedAt[r], b.negligible[r] = -resource.Epsilon, resource.Negligible
		if resource.Total == 0 {
			b.ifHeld[r] = 1
		} else {
			b.divisor[r] = resource.Total
		}
	}
	return b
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
	Tables  *Tables
	request *float64 // the first of Tables.Stride amounts

	// Job and Namespace are accounts. Without namespaces, both are the job. The
	// assembly indexes the two by [Level].
	Job, Namespace int32
}

// noRequest is shared by all tasks that ask for nothing. It is never written.
var noRequest [kernels.MaxResources]float64

// NewTask returns a task with a padded copy of request.
func (b *Tables) NewTask(job, namespace int32, request []float64) Task {
	padded := noRequest[:]
	if len(request) > 0 {
		padded = make([]float64, b.Stride)
		copy(padded, request)
	}
	return Task{b, &padded[0], job, namespace}
}

// Request returns the padded request.
func (t Task) Request() []float64 { return unsafe.Slice(t.request, t.Tables.Stride) }

// Account returns the task's account at a level.
func (t Task) Account(level Level) int32 {
	if level == Job {
		return t.Job
	}
	return t.Namespace
}
