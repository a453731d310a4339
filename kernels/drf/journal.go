package drf

import (
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
)

// A journal keeps the opening holdings of the accounts that have changed, so that
// loading need not copy those of all the others.
type journal struct {
	end      []uint32 // by account: where its row ends in rows, or 0 if it has none
	accounts []int32  // those that have a row
	rows     []float64
}

// reservedAmounts bounds the memory that is set aside for events that may never come.
const reservedAmounts = 1 << 20

func (j *journal) resize(accounts, stride int) {
	j.end = scratch.Zeroed(j.end, accounts)
	j.accounts = slices.Grow(j.accounts[:0], accounts)
	j.rows = slices.Grow(j.rows[:0], min(accounts*stride, reservedAmounts))
}

// save notes an account's holding, unless it has been noted since the last reset.
func (l *Ledger) save(account int32) {
	if j := &l.journal; j.end[account] == 0 {
		j.accounts, j.rows = append(j.accounts, account), append(j.rows, l.held(account)...)
		j.end[account] = uint32(len(j.rows))
	}
}

// opening returns what an account held before any event.
func (l *Ledger) opening(account int32) []float64 {
	if end := int(l.journal.end[account]); end != 0 {
		return l.journal.rows[end-l.tables.Stride : end]
	}
	return l.held(account)
}

// Reset undoes the events since the last [Ledger.Load], in time proportional to
// the number of jobs that changed. Tasks stay valid.
func (l *Ledger) Reset() {
	j := &l.journal
	for _, account := range j.accounts {
		copy(l.held(account), l.opening(account))
		l.updateShare(account)
		j.end[account] = 0
	}
	j.accounts, j.rows = j.accounts[:0], j.rows[:0]
}
