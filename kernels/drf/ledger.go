package drf

import (
	"github.com/schedkern/schedkern/kernels/drf/internal/drfasm"
	"github.com/schedkern/schedkern/kernels/order"
)

// A Ledger keeps the holdings and shares of jobs and namespaces current through
// a scheduling cycle. Both are known by their index in the lists that
// [Ledger.Load] was given. An index that is in no list stands for a job or a
// namespace that holds nothing. The zero value is empty, and ready to load.
type Ledger struct {
	pool    Pool
	vector  bool
	tables  drfasm.Tables // the accounts are the jobs, then the namespaces
	journal journal

	// Scratch memory.
	kept      []float64
	undecided []int32
	tasks     []Task
	sorter    order.Sorter
}

func (l *Ledger) jobs() int       { return len(l.tables.NamespaceOf) }
func (l *Ledger) namespaces() int { return len(l.tables.Shares) - l.jobs() }

// row returns one account's part of a table of holdings.
func (l *Ledger) row(table []float64, account int32) []float64 {
	return table[int(account)*l.tables.Stride:][:l.tables.Stride]
}

func (l *Ledger) held(account int32) []float64 { return l.row(l.tables.Held, account) }

func (l *Ledger) updateShare(account int32) { l.tables.Shares[account] = l.pool.share(l.held(account)) }

// Allocate adds a task's request to its job and its namespace, without regard
// to the pool's capacity.
func (l *Ledger) Allocate(task Task) {
	t := task.task
	if !l.tables.Owns(t) {
		return
	}
	if l.journal.end[t.Job] == 0 {
		l.saveBoth(t)
	}
	if l.vector {
		drfasm.Give(&l.tables, t)
	} else {
		l.moveBoth(t, give)
	}
}

// Deallocate takes a task's request from its job and its namespace.
//
// It refuses with [ErrInsufficient] to overdraw either by more than the pool's
// [Rule] allows. An overdraft that is allowed stays in the holding.
func (l *Ledger) Deallocate(task Task) error {
	t := task.task
	if !l.tables.Owns(t) {
		return nil
	}
	if l.journal.end[t.Job] == 0 {
		l.saveBoth(t)
	}
	if !l.vector {
		return l.takeBoth(t)
	}
	if !drfasm.Take(&l.tables, t) {
		return ErrInsufficient
	}
	return nil
}

func (l *Ledger) saveBoth(t drfasm.Task) {
	l.save(t.Job)
	l.save(l.tables.NamespaceOf[t.Job])
}

func (l *Ledger) takeBoth(t drfasm.Task) error {
	request := l.tables.Request(t)
	if !l.pool.mayTake(l.held(t.Job), request) || !l.pool.mayTake(l.held(l.tables.NamespaceOf[t.Job]), request) {
		return ErrInsufficient
	}
	l.moveBoth(t, take)
	return nil
}

func (l *Ledger) moveBoth(t drfasm.Task, direction float64) {
	request := l.tables.Request(t)
	l.tables.Shares[t.Job] = l.pool.move(l.held(t.Job), request, direction)
	if namespace := l.tables.NamespaceOf[t.Job]; namespace != t.Job {
		l.tables.Shares[namespace] = l.pool.move(l.held(namespace), request, direction)
	}
}
