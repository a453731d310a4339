package drf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/drfasm"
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
	pool     *Pool
	accounts []account // the jobs, then the namespaces
	jobs     []account // the first of accounts
	stride   int       // the length of a holding, padded for the vector routines

	// Holdings, one after another in the order of accounts.
	held, opening, remainders []float64

	changed []int32 // the accounts that may differ from their opening state

	// Scratch memory.
	preemption uint64 // counts the calls of AppendVictims
	undecided  []int32
	keys       []uint64
	sorter     order.Sorter
}

// An account is a job or a namespace.
type account struct {
	share      float64
	weight     float64
	preemption uint64 // the last call of AppendVictims that set its remainder
	parent     int32  // a job's namespace, or the job itself if there are none
	changed    bool
}

// NewLedger opens a ledger on copies of jobs and namespaces. With no namespaces,
// it tracks jobs alone, and preemption has no namespace test.
func NewLedger(pool *Pool, jobs []Job, namespaces []Namespace) (*Ledger, error) {
	if err := cmp.Or(checkCount(len(jobs), "jobs"), checkCount(len(namespaces), "namespaces")); err != nil {
		return nil, err
	}
	n, stride := len(jobs)+len(namespaces), pool.lanes.Len()
	l := &Ledger{
		pool:       pool,
		accounts:   make([]account, n),
		stride:     stride,
		held:       make([]float64, n*stride),
		remainders: make([]float64, n*stride),
		changed:    make([]int32, 0, n),
	}
	l.jobs = l.accounts[:len(jobs)]
	for i, namespace := range namespaces {
		if namespace.Weight < 0 {
			return nil, fmt.Errorf("namespace %d: %w: weight %d", i, kernels.ErrOutOfRange, namespace.Weight)
		}
		l.accounts[len(jobs)+i].weight = divisor(namespace.Weight)
	}
	for i, job := range jobs {
		if err := l.open(int32(i), job); err != nil {
			return nil, fmt.Errorf("job %d: %w", i, err)
		}
	}
	l.opening = slices.Clone(l.held)
	return l, nil
}

func (l *Ledger) open(i int32, job Job) error {
	if err := l.pool.check(job.Held); err != nil {
		return err
	}
	held := l.row(l.held, i)
	copy(held, job.Held)
	l.jobs[i] = account{share: l.pool.share(held), parent: i}
	namespaces := l.namespaces()
	if len(namespaces) == 0 {
		return nil
	}
	if job.Namespace < 0 || job.Namespace >= len(namespaces) {
		return fmt.Errorf("%w: namespace %d of %d", kernels.ErrOutOfRange, job.Namespace, len(namespaces))
	}
	parent := int32(len(l.jobs) + job.Namespace)
	l.jobs[i].parent = parent
	l.accounts[parent].share = l.pool.move(l.row(l.held, parent), held, give)
	return nil
}

func (l *Ledger) namespaces() []account { return l.accounts[len(l.jobs):] }

// row returns one account's part of a table of holdings.
func (l *Ledger) row(table []float64, account int32) []float64 {
	return table[int(account)*l.stride:][:l.stride]
}

// A Task is a checked request of one job, for the ledger that made it. Other
// ledgers take it for a task of a job that they do not know, and ignore it. All
// ledgers ignore the zero Task.
type Task struct {
	ledger      *Ledger
	request     []float64
	job, parent int32
}

// NewTask returns a task of a job, with a copy of request.
func (l *Ledger) NewTask(job int, request []float64) (Task, error) {
	if job < 0 || job >= len(l.jobs) {
		return Task{}, fmt.Errorf("%w: job %d of %d", kernels.ErrOutOfRange, job, len(l.jobs))
	}
	if err := l.pool.check(request); err != nil {
		return Task{}, err
	}
	task := Task{l, make([]float64, l.stride), int32(job), l.jobs[job].parent}
	copy(task.request, request)
	return task, nil
}

// Allocate adds a task's request to its job and its namespace, without regard
// to the pool's capacity.
func (l *Ledger) Allocate(task Task) { l.post(&task, give) }

// Deallocate takes a task's request from its job and its namespace.
//
// It refuses with [ErrInsufficient] to overdraw either by 10 MiB of memory or by
// 10 of anything else, but always allows a request of up to 10 of a resource
// other than cpu and memory. An overdraft that is allowed stays on the books.
func (l *Ledger) Deallocate(task Task) error {
	if !l.post(&task, take) {
		return ErrInsufficient
	}
	return nil
}

// post moves the holdings of a task's job and namespace, or neither.
func (l *Ledger) post(task *Task, direction float64) (allowed bool) {
	if task.ledger != l {
		return true
	}
	job, parent := l.change(task.job), l.change(task.parent)
	jobHeld, parentHeld := l.row(l.held, task.job), l.row(l.held, task.parent)
	p := l.pool
	if p.set != isa.Portable {
		jobShare, parentShare, done := drfasm.MovePair(&p.lanes, &jobHeld[0], &parentHeld[0], &task.request[0], direction)
		if done {
			job.share, parent.share = jobShare, parentShare
			return true
		}
	}
	if direction == take && (!p.mayTake(jobHeld, task.request) || !p.mayTake(parentHeld, task.request)) {
		return false
	}
	job.share = p.move(jobHeld, task.request, direction)
	if parent != job {
		parent.share = p.move(parentHeld, task.request, direction)
	}
	return true
}

// change returns an account, and notes it for [Ledger.Reset].
func (l *Ledger) change(i int32) *account {
	a := &l.accounts[i]
	if !a.changed {
		a.changed = true
		l.changed = append(l.changed, i)
	}
	return a
}

// Reset restores the opening state, in time proportional to the number of jobs
// that changed. Tasks stay valid.
func (l *Ledger) Reset() {
	for _, i := range l.changed {
		held := l.row(l.held, i)
		copy(held, l.row(l.opening, i))
		l.accounts[i].share, l.accounts[i].changed = l.pool.share(held), false
	}
	l.changed = l.changed[:0]
}
