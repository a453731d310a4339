package drf

import (
	"cmp"
	"math"
	"slices"
)

// JobShare returns a job's share.
func (l *Ledger) JobShare(job int) float64 { return find(l.jobs, job).share }

// NamespaceShare returns a namespace's share, before any weight.
func (l *Ledger) NamespaceShare(namespace int) float64 { return find(l.namespaces(), namespace).share }

// CompareJobs orders two jobs by share: -1 if a is served first, 1 if b is, and
// 0 on a tie.
func (l *Ledger) CompareJobs(a, b int) int { return cmp.Compare(l.JobShare(a), l.JobShare(b)) }

// CompareNamespaces orders two namespaces by share divided by weight.
func (l *Ledger) CompareNamespaces(a, b int) int {
	left, right := find(l.namespaces(), a), find(l.namespaces(), b)
	return cmp.Compare(left.share/left.weight, right.share/right.weight)
}

// AppendJobOrder appends all jobs to dst, lowest share first and ties by index.
// It takes linear time.
func (l *Ledger) AppendJobOrder(dst []int) []int {
	keys := slices.Grow(l.keys[:0], len(l.jobs))[:len(l.jobs)]
	for i := range keys {
		keys[i] = math.Float64bits(l.jobs[i].share) // orders as a share does, since none is negative
	}
	l.keys = keys
	return l.sorter.AppendSorted(dst, keys)
}

// find returns an account, or an empty one if there is no such index.
func find(accounts []account, i int) account {
	if i < 0 || i >= len(accounts) {
		return account{weight: 1}
	}
	return accounts[i]
}
