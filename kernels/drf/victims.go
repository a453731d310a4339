package drf

import (
	"math"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf/internal/drfasm"
)

// delta is the lead in share that a preemptor may have over its victim.
const delta = 1e-6

// AppendVictims appends to dst the positions of the candidates that may be
// evicted for a waiting task. They are permissions, not a plan that frees
// enough. No holding changes.
//
// Each candidate is judged by what its group would keep without it and without
// the group's candidates before it, against what the preemptor's would hold with
// the preemptor. Namespaces decide first, by weighted share. Within the
// preemptor's namespace, and on a near tie, jobs decide; those victims come last.
// As in Volcano, a candidate that is spared still counts as gone for those after
// it, so the answer depends on the order of the list.
//
// Candidates that overdraw their group, as for [Ledger.Deallocate], are refused
// with [ErrInsufficient], and more than [kernels.MaxItems] of them with
// [kernels.ErrTooLarge]. Then dst is returned at its old length.
func (l *Ledger) AppendVictims(dst []int, preemptor Task, candidates []Task) ([]int, error) {
	if len(candidates) > kernels.MaxItems {
		return dst, errTooManyCandidates
	}
	if !l.tables.Owns(preemptor.task) {
		return dst, nil
	}
	l.tables.Remainders = scratch.Resized(l.tables.Remainders, len(l.tables.Held))
	l.kept, l.undecided = scratch.Resized(l.kept, len(candidates)), scratch.Resized(l.undecided, len(candidates))
	victims, undecided, ok := l.namespaceTest(dst, preemptor.task, candidates)
	if ok {
		victims, ok = l.jobTest(victims, preemptor.task, candidates, undecided)
	}
	if !ok {
		return dst, ErrInsufficient
	}
	return victims, nil
}

func (l *Ledger) namespaceTest(victims []int, preemptor drfasm.Task, candidates []Task) (_ []int, undecided []int32, ok bool) {
	undecided = l.undecided[:0]
	if l.namespaces() == 0 {
		for i := range candidates {
			undecided = append(undecided, int32(i))
		}
		return victims, undecided, true
	}
	own := l.tables.NamespaceOf[preemptor.Job]
	l.tasks = scratch.Resized(l.tasks, len(candidates))
	claim := l.claim(own, l.tables.Request(preemptor))
	shares, ok := l.keptShares(candidates, drfasm.Namespace, own)
	if !ok {
		return nil, nil, false
	}
	for i, kept := range shares {
		switch {
		case kept > claim:
			victims = append(victims, i)
		case claim-kept > delta: // spared
		case !math.IsInf(kept, 1): // a near tie, or not judged; two overflows are no tie
			undecided = append(undecided, int32(i))
		}
	}
	return victims, undecided, true
}

func (l *Ledger) jobTest(victims []int, preemptor drfasm.Task, candidates []Task, undecided []int32) (_ []int, ok bool) {
	tasks := candidates
	if len(undecided) < len(candidates) {
		tasks = l.tasks[:len(undecided)]
		for i, position := range undecided {
			tasks[i] = candidates[position]
		}
	}
	claim := l.claim(preemptor.Job, l.tables.Request(preemptor))
	shares, ok := l.keptShares(tasks, drfasm.Job, -1)
	if !ok {
		return nil, false
	}
	for i, kept := range shares {
		if claim-kept <= delta {
			victims = append(victims, int(undecided[i]))
		}
	}
	return victims, true
}

// claim returns the weighted share that an account would have with a request.
func (l *Ledger) claim(account int32, request []float64) float64 {
	held := l.row(l.tables.Remainders, account)
	copy(held, l.held(account))
	return l.pool.move(held, request, give) / l.tables.Weights[account]
}

// keptShares takes each task in turn from the remainder of its job or namespace,
// and returns the weighted shares that are left. A task of the exempt account or
// of another ledger is not taken, and gets NaN.
func (l *Ledger) keptShares(tasks []Task, level drfasm.Level, exempt int32) (kept []float64, ok bool) {
	kept = l.kept[:len(tasks)]
	l.resetRemainders(tasks, level)
	if l.vector && len(tasks) > 0 {
		return kept, drfasm.Lower(&l.tables, &tasks[0].task, kept, level, exempt)
	}
	for i := range tasks {
		t := tasks[i].task
		if !l.tables.Owns(t) || l.tables.Account(t, level) == exempt {
			kept[i] = math.NaN()
			continue
		}
		account, request := l.tables.Account(t, level), l.tables.Request(t)
		remainder := l.row(l.tables.Remainders, account)
		if !l.pool.mayTake(remainder, request) {
			return kept, false
		}
		kept[i] = l.pool.move(remainder, request, take) / l.tables.Weights[account]
	}
	return kept, true
}

// bulkCopyGain is about how many rows one long copy moves in the time that it
// takes to find and copy a single one.
const bulkCopyGain = 8

// resetRemainders sets the remainders that tasks need to their holdings, in time
// proportional to the tasks, however many accounts there are.
func (l *Ledger) resetRemainders(tasks []Task, level drfasm.Level) {
	first, accounts := 0, l.jobs()
	if level == drfasm.Namespace {
		first, accounts = l.jobs(), l.namespaces()
	}
	tables := &l.tables
	if accounts <= bulkCopyGain*len(tasks) {
		copy(tables.Remainders[first*tables.Stride:][:accounts*tables.Stride], tables.Held[first*tables.Stride:])
		return
	}
	for i := range tasks {
		if t := tasks[i].task; tables.Owns(t) {
			account := tables.Account(t, level)
			copy(l.row(tables.Remainders, account), l.row(tables.Held, account))
		}
	}
}
