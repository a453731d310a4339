package drf

import (
	"cmp"
)

// JobShare returns a job's share.
func (l *Ledger) JobShare(job int) float64 { return at(l.tables.Shares[:l.jobs()], job, 0) }

// NamespaceShare returns a namespace's share, before any weight.
func (l *Ledger) NamespaceShare(namespace int) float64 {
	return at(l.tables.Shares[l.jobs():], namespace, 0)
}

// CompareJobs orders two jobs by share: -1 if a is served first, 1 if b is, and
// 0 on a tie.
func (l *Ledger) CompareJobs(a, b int) int { return cmp.Compare(l.JobShare(a), l.JobShare(b)) }

// CompareNamespaces orders two namespaces by share divided by weight: -1 if a is
// served first, 1 if b is, and 0 on a tie.
func (l *Ledger) CompareNamespaces(a, b int) int {
	weights := l.tables.Weights[l.jobs():]
	return cmp.Compare(l.NamespaceShare(a)/at(weights, a, 1), l.NamespaceShare(b)/at(weights, b, 1))
}

// AppendJobOrder appends all jobs to dst, lowest share first and ties by index.
// It takes linear time.
func (l *Ledger) AppendJobOrder(dst []int) []int {
	return l.sorter.AppendSorted(dst, l.tables.ShareBits()[:l.jobs()])
}

func at(values []float64, i int, otherwise float64) float64 {
	if i < 0 || i >= len(values) {
		return otherwise
	}
	return values[i]
}
