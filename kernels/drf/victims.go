package drf

import (
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/drfasm"
	"github.com/schedkern/schedkern/kernels/isa"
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
//
// Candidates that overdraw their group, as for [Ledger.Deallocate], are refused
// with [ErrInsufficient], and dst is returned at its old length.
func (l *Ledger) AppendVictims(dst []int, preemptor Task, candidates []Task) ([]int, error) {
	if len(candidates) > kernels.MaxItems {
		return dst, kernels.ErrTooLarge
	}
	if preemptor.ledger != l {
		return dst, nil
	}
	l.preemption++
	l.undecided = slices.Grow(l.undecided[:0], len(candidates))
	victims, undecided, ok := l.namespaceTest(dst, &preemptor, candidates)
	if ok {
		victims, ok = l.jobTest(victims, &preemptor, candidates, undecided)
	}
	if !ok {
		return dst, ErrInsufficient
	}
	return victims, nil
}

func (l *Ledger) namespaceTest(victims []int, preemptor *Task, candidates []Task) (_ []int, undecided []int32, ok bool) {
	own, tracked := preemptor.parent, preemptor.parent != preemptor.job
	var claim float64
	if tracked {
		claim = l.pool.shareWith(l.row(l.held, own), preemptor.request) / l.accounts[own].weight
	}
	undecided = l.undecided
	for i := range candidates {
		task := &candidates[i]
		if task.ledger != l {
			continue
		}
		if !tracked || task.parent == own {
			undecided = append(undecided, int32(i))
			continue
		}
		share, ok := l.lowerRemainder(task.parent, task.request)
		if !ok {
			return nil, nil, false
		}
		switch kept := share / l.accounts[task.parent].weight; {
		case claim < kept:
			victims = append(victims, i)
		case claim-kept <= delta:
			undecided = append(undecided, int32(i))
		}
	}
	return victims, undecided, true
}

func (l *Ledger) jobTest(victims []int, preemptor *Task, candidates []Task, undecided []int32) (_ []int, ok bool) {
	claim := l.pool.shareWith(l.row(l.held, preemptor.job), preemptor.request)
	for _, i := range undecided {
		kept, ok := l.lowerRemainder(candidates[i].job, candidates[i].request)
		if !ok {
			return nil, false
		}
		if claim-kept <= delta {
			victims = append(victims, int(i))
		}
	}
	return victims, true
}

// lowerRemainder takes a request from an account's remainder and returns the
// share that is left. A remainder is copied from the holding when a call first
// needs it, so a call costs nothing for jobs that have no candidate.
func (l *Ledger) lowerRemainder(i int32, request []float64) (share float64, ok bool) {
	p, remainder := l.pool, l.row(l.remainders, i)
	if a := &l.accounts[i]; a.preemption != l.preemption {
		a.preemption = l.preemption
		copy(remainder, l.row(l.held, i))
	}
	if p.set != isa.Portable {
		if share, _, done := drfasm.MovePair(&p.lanes, &remainder[0], &remainder[0], &request[0], take); done {
			return share, true
		}
	}
	if !p.mayTake(remainder, request) {
		return 0, false
	}
	return p.move(remainder, request, take), true
}
