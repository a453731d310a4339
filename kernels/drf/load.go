package drf

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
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

// NewLedger returns a new ledger that has loaded jobs and namespaces. See [Ledger.Load].
func NewLedger(pool *Pool, jobs []Job, namespaces []Namespace) (*Ledger, error) {
	l := new(Ledger)
	err := l.Load(pool,
		len(jobs), func(i int) (Job, error) { return jobs[i], nil },
		len(namespaces), func(i int) (Namespace, error) { return namespaces[i], nil })
	if err != nil {
		return nil, err
	}
	return l, nil
}

// Load opens the ledger on copies of a pool, its jobs and their namespaces, as
// package [kernels] describes. With 0 namespaces, for which the function may be nil,
// it tracks jobs alone, and preemption has no namespace test. Tasks that were made
// before are ignored from now on.
//
// It refuses more than [kernels.MaxItems] of either with [kernels.ErrTooLarge]. It
// refuses with [kernels.ErrOutOfRange] a negative weight, an index of no namespace,
// and a holding that is no vector of the pool (see [Pool.Vector]).
func (l *Ledger) Load(pool *Pool, jobs int, job func(i int) (Job, error), namespaces int, namespace func(i int) (Namespace, error)) error {
	err := l.resize(pool, jobs, namespaces)
	if err == nil {
		err = l.loadJobs(job)
	}
	if err == nil {
		err = l.loadNamespaces(namespace)
	}
	if err != nil {
		l.tables.Resize(nil, 0, 0)
		l.journal.resize(0, 0)
	}
	return err
}

func (l *Ledger) resize(pool *Pool, jobs, namespaces int) error {
	if err := checkCount(jobs, "jobs"); err != nil {
		return err
	}
	if err := checkCount(namespaces, "namespaces"); err != nil {
		return err
	}
	if err := l.pool.copyFrom(pool); err != nil {
		return err
	}
	l.vector = pool.set >= isa.AVX2
	l.tables.Resize(pool.resources, jobs, namespaces)
	l.journal.resize(jobs+namespaces, l.tables.Stride)
	return nil
}

func (l *Ledger) loadJobs(job func(i int) (Job, error)) error {
	for i := range int32(l.jobs()) {
		held, namespace := l.held(i), i
		next, err := job(int(i))
		if err == nil {
			l.tables.Shares[i], err = l.pool.copyWithShare(held, next.Held)
		}
		if err == nil && l.namespaces() > 0 {
			namespace, err = l.namespaceAccount(next.Namespace)
		}
		if err != nil {
			return fmt.Errorf("job %d: %w", i, err)
		}
		l.tables.Weights[i], l.tables.NamespaceOf[i] = 1, namespace
		if namespace != i {
			add(l.held(namespace), held)
		}
	}
	return nil
}

func (l *Ledger) loadNamespaces(namespace func(i int) (Namespace, error)) error {
	for i := range l.namespaces() {
		next, err := namespace(i)
		if err == nil && next.Weight < 0 {
			err = fmt.Errorf("%w: weight %d", kernels.ErrOutOfRange, next.Weight)
		}
		if err != nil {
			return fmt.Errorf("namespace %d: %w", i, err)
		}
		account := int32(l.jobs() + i)
		l.tables.Weights[account] = divisor(next.Weight)
		l.updateShare(account)
	}
	return nil
}

// SetJob replaces a job as if [Ledger.Load] had been given this one, and forgets
// its events. The other jobs keep theirs, and all tasks stay valid. With namespaces
// it takes time proportional to the jobs, since those that it touches are summed anew.
//
// It refuses, with [kernels.ErrOutOfRange], an index of no job and what Load refuses.
func (l *Ledger) SetJob(i int, job Job) error {
	if err := l.checkJobIndex(i); err != nil {
		return err
	}
	account, namespace := int32(i), int32(i)
	err := l.pool.check(job.Held)
	if err == nil && l.namespaces() > 0 {
		namespace, err = l.namespaceAccount(job.Namespace)
	}
	if err != nil {
		return fmt.Errorf("job %d: %w", i, err)
	}
	for _, row := range [...][]float64{l.held(account), l.opening(account)} {
		clear(row[copy(row, job.Held):])
	}
	l.updateShare(account)
	if namespace != account {
		former := l.tables.NamespaceOf[i]
		l.tables.NamespaceOf[i] = namespace
		if l.sumJobs(namespace); former != namespace {
			l.sumJobs(former)
		}
	}
	return nil
}

// sumJobs adds up a namespace in list order. Subtracting one job would round differently.
func (l *Ledger) sumJobs(namespace int32) {
	l.save(namespace)
	held, opening := l.held(namespace), l.opening(namespace)
	clear(held)
	clear(opening)
	for job, its := range l.tables.NamespaceOf {
		if its == namespace {
			add(held, l.held(int32(job)))
			add(opening, l.opening(int32(job)))
		}
	}
	l.updateShare(namespace)
}

func (l *Ledger) checkJobIndex(job int) error {
	if job < 0 || job >= l.jobs() {
		return errNoSuch("job", job, l.jobs())
	}
	return nil
}

func (l *Ledger) namespaceAccount(namespace int) (int32, error) {
	if namespace < 0 || namespace >= l.namespaces() {
		return 0, errNoSuch("namespace", namespace, l.namespaces())
	}
	return int32(l.jobs() + namespace), nil
}
