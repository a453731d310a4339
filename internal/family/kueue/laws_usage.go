package kueue

import (
	"slices"

	"github.com/schedkern/schedkern/kernels/kueue/kueueref"
)

// piecewiseUsage counts usage as Kueue's cache does, a workload at a time,
// and compares the one thing that an answer shows of U directly: who borrows.
func piecewiseUsage(t *trial) error {
	const mostNodes = 1000 // each piece may climb past them all
	t.Assume(len(t.In.Nodes) <= mostNodes)
	borrowing := make([]bool, len(t.In.Nodes))
	for _, slot := range slotsOf(t.In) {
		t.Assume(!reachesUnlimited(t.In, slot))
		accounts := newAccounts(t.In.Nodes, slot)
		for i, n := range t.In.Nodes {
			half := n.Usage[slot] / 2
			accounts.add(i, half)
			accounts.add(i, n.Usage[slot]-half)
		}
		for i, b := range accounts {
			borrowing[i] = borrowing[i] || b.parent >= 0 && b.has && t.In.Request[slot]+b.usage > b.quota
		}
	}
	for i, s := range t.Out.Nodes {
		t.Assert(s.Borrowing == borrowing[i], "node %d has borrowing %t, want %t", i, s.Borrowing, borrowing[i])
	}
	return nil
}

// reachesUnlimited reports whether a sum in the slot might stop at Unlimited.
func reachesUnlimited(in shareIn, slot string) bool {
	quota, usage := int64(0), in.Request[slot]
	for _, n := range in.Nodes {
		quota, usage = raised(quota, n.Quota[slot].Nominal), raised(usage, n.Usage[slot])
	}
	return max(quota, usage) == kueueref.Unlimited
}

// accounts are those of every node in one slot.
type accounts []struct {
	parent             int
	has                bool
	quota, kept, usage int64
}

// newAccounts sums the quotas, with nothing used yet.
func newAccounts(nodes []kueueref.Node, slot string) accounts {
	b := make(accounts, len(nodes))
	for i, n := range slices.Backward(nodes) {
		own, listed := n.Quota[slot]
		b[i].parent, b[i].has = n.Parent, b[i].has || listed
		b[i].quota += own.Nominal
		lent := b[i].quota
		if own.Lend != nil {
			lent = min(lent, *own.Lend)
		}
		b[i].kept = b[i].quota - lent
		if n.Parent >= 0 {
			b[n.Parent].quota += lent
			b[n.Parent].has = b[n.Parent].has || b[i].has
		}
	}
	return b
}

func (b accounts) add(node int, piece int64) {
	for ; node >= 0 && piece > 0; node = b[node].parent {
		unused := max(0, b[node].kept-b[node].usage)
		b[node].usage += piece
		piece -= unused
	}
}
