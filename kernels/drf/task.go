package drf

import (
	"fmt"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf/internal/drfasm"
)

// A Task is a checked request of one job, for the ledger that it was made for and
// until that is loaded again. Any other ledger takes it for a task of a job that
// it does not know, and ignores it. All ledgers ignore the zero Task.
type Task struct {
	task drfasm.Task // and no other field: the vector routines walk a []Task
}

// noRequest is shared by all tasks that ask for nothing. It is never written.
var noRequest [kernels.MaxResources]float64

// NewTask returns a task of a job, with a copy of request in new memory. A
// [TaskList] makes tasks without allocating.
//
// It refuses, with [kernels.ErrOutOfRange], an index of no job and a request that
// is no vector of the pool.
func (l *Ledger) NewTask(job int, request []float64) (Task, error) {
	if err := l.checkJobIndex(job); err != nil {
		return Task{}, err
	}
	padded := noRequest[:]
	if len(request) > 0 {
		padded = make([]float64, l.tables.Stride)
		if err := l.pool.copyChecked(padded, request); err != nil {
			return Task{}, err
		}
	}
	return Task{l.tables.NewTask(int32(job), padded)}, nil
}

// A TaskList is reusable memory for tasks. The zero value is ready to use.
type TaskList struct {
	tasks    []Task
	requests []float64
}

// Load makes n tasks for a ledger, from the job and the request that task returns
// for each index. They are valid until the next Load of the list or the ledger.
//
// It refuses what [Ledger.NewTask] refuses, and more than [kernels.MaxItems] tasks
// with [kernels.ErrTooLarge].
func (t *TaskList) Load(l *Ledger, n int, task func(i int) (job int, request []float64, err error)) ([]Task, error) {
	if err := checkCount(n, "tasks"); err != nil {
		return nil, err
	}
	if l == nil {
		return nil, fmt.Errorf("%w: no ledger", kernels.ErrOutOfRange)
	}
	stride := l.tables.Stride
	t.tasks, t.requests = scratch.Resized(t.tasks, n), scratch.Zeroed(t.requests, n*stride)
	for i := range t.tasks {
		padded := t.requests[i*stride:][:stride]
		job, request, err := task(i)
		if err == nil {
			err = l.checkJobIndex(job)
		}
		if err == nil {
			err = l.pool.copyChecked(padded, request)
		}
		if err != nil {
			return nil, fmt.Errorf("task %d: %w", i, err)
		}
		t.tasks[i] = Task{l.tables.NewTask(int32(job), padded)}
	}
	return t.tasks[:n:n], nil
}
