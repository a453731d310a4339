package drf

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf/internal/drfasm"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/order"
)

// A Job is what a [Ledger] needs to know of a job at the start of a cycle.
type Job struct {
	Namespace int       // an index; ignored by a ledger without namespaces
	Held      []float64 // the sum of its tasks that hold resources; nil if none do
}

// A Namespace is a group of jobs that holds what they hold.
type Namespace struct {
	Weight int64 // divides its share when namespaces are compared; 0 counts as 1
}

// A Ledger keeps the holdings and shares of jobs and namespaces current through
// a scheduling cycle. Both are known by their index in the lists that
// [NewLedger] was given. An index that is in no list stands for a job or a
// namespace that holds nothing.
type Ledger struct {
	pool   *Pool
	vector bool
	tables *drfasm.Tables // the accounts are the jobs, then the namespaces

	namespaceOf []int32  // by job: the account of its namespace, or its own if there are none
	opening     snapshot // tables.Held as it began
	isChanged   []bool   // by job
	changed     []int32  // starts with the jobs that have had an event
	changes     int      // how many those are

	// Scratch memory.
	kept      []float64
	undecided []int32
	tasks     []Task
	sorter    order.Sorter
}

// NewLedger opens a ledger on copies of jobs and namespaces. With no namespaces,
// it tracks jobs alone, and preemption has no namespace test.
//
// It refuses more than [kernels.MaxItems] of either with [kernels.ErrTooLarge]. It
// refuses with [kernels.ErrOutOfRange] a negative weight, an index of no namespace,
// and a holding that is no vector of the pool (see [Pool.Vector]).
func NewLedger(pool *Pool, jobs []Job, namespaces []Namespace) (*Ledger, error) {
	if max(len(jobs), len(namespaces)) > kernels.MaxItems {
		return nil, errTooManyJobs
	}
	l := &Ledger{
		pool:        pool,
		vector:      pool.set >= isa.AVX2,
		tables:      drfasm.NewTables(pool.resources, len(jobs)+len(namespaces)),
		namespaceOf: make([]int32, len(jobs)),
		isChanged:   make([]bool, len(jobs)),
		changed:     make([]int32, len(jobs)),
	}
	for i, namespace := range namespaces {
		if namespace.Weight < 0 {
			return nil, fmt.Errorf("namespace %d: %w: weight %d", i, kernels.ErrOutOfRange, namespace.Weight)
		}
		l.tables.Weights[len(jobs)+i] = divisor(namespace.Weight)
	}
	for i, job := range jobs {
		if err := l.open(int32(i), job); err != nil {
			return nil, fmt.Errorf("job %d: %w", i, err)
		}
	}
	l.opening = snapshotOf(l.tables.Held, l.tables.Stride)
	return l, nil
}

func (l *Ledger) open(i int32, job Job) error {
	if err := l.pool.check(job.Held); err != nil {
		return err
	}
	l.tables.Weights[i], l.namespaceOf[i] = 1, i
	l.move(i, job.Held, give)
	if l.namespaces() == 0 {
		return nil
	}
	if job.Namespace < 0 || job.Namespace >= l.namespaces() {
		return fmt.Errorf("%w: namespace %d of %d", kernels.ErrOutOfRange, job.Namespace, l.namespaces())
	}
	l.namespaceOf[i] = int32(l.jobs() + job.Namespace)
	l.move(l.namespaceOf[i], job.Held, give)
	return nil
}

func (l *Ledger) jobs() int       { return len(l.namespaceOf) }
func (l *Ledger) namespaces() int { return len(l.tables.Shares) - l.jobs() }

// row returns one account's part of a table of holdings.
func (l *Ledger) row(table []float64, account int32) []float64 {
	return table[int(account)*l.tables.Stride:][:l.tables.Stride]
}

func (l *Ledger) move(account int32, request []float64, direction float64) {
	l.tables.Shares[account] = l.pool.move(l.row(l.tables.Held, account), request, direction)
}

// A Task is a checked request of one job, for the ledger that made it. Other
// ledgers take it for a task of a job that they do not know, and ignore it. All
// ledgers ignore the zero Task.
type Task struct {
	task drfasm.Task // and no other field: the vector routines walk a []Task
}

// NewTask returns a task of a job, with a copy of request. It refuses, with
// [kernels.ErrOutOfRange], an index of no job and a request that is no vector of the pool.
func (l *Ledger) NewTask(job int, request []float64) (Task, error) {
	if job < 0 || job >= l.jobs() {
		return Task{}, fmt.Errorf("%w: job %d of %d", kernels.ErrOutOfRange, job, l.jobs())
	}
	if err := l.pool.check(request); err != nil {
		return Task{}, err
	}
	return Task{l.tables.NewTask(int32(job), l.namespaceOf[job], request)}, nil
}

// Allocate adds a task's request to its job and its namespace, without regard
// to the pool's capacity.
func (l *Ledger) Allocate(task Task) {
	switch t := task.task; {
	case !l.admit(t):
	case l.vector:
		drfasm.Give(t)
	default:
		l.moveBoth(t, give)
	}
}

// Deallocate takes a task's request from its job and its namespace.
//
// It refuses with [ErrInsufficient] to overdraw either by 10 MiB of memory or by
// 10 of anything else, but always allows a request of up to 10 of a resource
// other than cpu and memory. An overdraft that is allowed stays in the holding.
func (l *Ledger) Deallocate(task Task) error {
	switch t := task.task; {
	case !l.admit(t):
	case l.vector:
		if !drfasm.Take(t) {
			return ErrInsufficient
		}
	default:
		return l.takeBoth(t)
	}
	return nil
}

// admit reports whether a task is of this ledger, and if so notes its job for [Ledger.Reset].
func (l *Ledger) admit(t drfasm.Task) bool {
	if t.Tables != l.tables {
		return false
	}
	if !l.isChanged[t.Job] {
		l.isChanged[t.Job], l.changed[l.changes] = true, t.Job
		l.changes++
	}
	return true
}

func (l *Ledger) takeBoth(t drfasm.Task) error {
	mayTake := func(account int32) bool { return l.pool.mayTake(l.row(l.tables.Held, account), t.Request()) }
	if !mayTake(t.Job) || !mayTake(t.Namespace) {
		return ErrInsufficient
	}
	l.moveBoth(t, take)
	return nil
}

func (l *Ledger) moveBoth(t drfasm.Task, direction float64) {
	l.move(t.Job, t.Request(), direction)
	if t.Namespace != t.Job {
		l.move(t.Namespace, t.Request(), direction)
	}
}

// Reset restores the opening state, in time proportional to the number of jobs
// that changed. Tasks stay valid.
func (l *Ledger) Reset() {
	for _, job := range l.changed[:l.changes] {
		for _, account := range [...]int32{job, l.namespaceOf[job]} {
			held := l.row(l.tables.Held, account)
			l.opening.restore(held, account)
			l.tables.Shares[account] = l.pool.share(held)
		}
		l.isChanged[job] = false
	}
	l.changes = 0
}
