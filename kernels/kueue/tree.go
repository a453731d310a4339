// Package kueue computes dominant resource shares in a tree of cohorts, as the
// fair sharing of Kueue does. docs/kernels/kueue.md defines them.
//
// A [Tree] holds the quotas and usage of queues and cohorts. A change of usage
// touches only one path to the root, and a [Score] costs one pass over the
// node's slots, so a preemption loop can take a workload away, ask, and put it back.
//
// A slot is one flavor of one resource. Slots are numbered resource by resource:
// first all flavors of resource 0, then those of resource 1, and so on. Of two
// resources with the same ratio the lower column is dominant, so number them by
// name to break ties as Kueue does.
//
// # Algorithm
//
// Kueue walks to the root for every share, to find what the parent can lend. A
// Tree sums quota and usage up the tree once, passes the lendable amounts down it
// once, and stores both in dense tables. The sums have 128 bits, so that an update
// can subtract from one that has passed [Unlimited].
//
// # Goroutines
//
// Goroutines may share a Tree while none of them loads or sets anything.
// A Sorter belongs to one goroutine at a time.
package kueue

import (
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kueue/internal/kueueasm"
)

// MaxCells limits the number of nodes times the number of slots. Past it, the
// answer is [kernels.ErrTooLarge].
const MaxCells = 1 << 24

const lanes = kueueasm.Lanes

// A Node is a queue or a cohort.
type Node struct {
	Parent int // -1, or an earlier node that is a cohort
	Cohort bool
	Weight float64 // 0, or above 1e-9 and finite
	Quotas []Quota // of two for one slot, the later counts
	Usage  []int64 // by slot; empty for a cohort, and for a queue that uses nothing
}

// A Quota is what a node owns of one slot. Even with a nominal amount of 0, it
// makes usage of that slot count for the node and the cohorts above it.
type Quota struct {
	Slot    int
	Nominal int64

	// The lending and borrowing limits. 0 is a real limit; none is [Unlimited].
	Lend, Borrow int64
}

// A Tree is a forest of cohorts and queues, with quota and usage summed up it.
// The zero Tree has no nodes, and loads with [isa.Best].
type Tree struct {
	set       isa.Set
	resources int
	nodes     []place
	cohorts   []int32 // the nodes that are cohorts, parents first
	nothing   []int64 // a zero for each slot

	accounts []account // by node, then by slot
	grants   []grant   // those that the accounts point to, after noGrant
	reaches  []reach   // by cohort, then by slot

	tables kueueasm.Tables // the part of all this that scoring reads
}

// A place is a node's position in the forest.
type place struct {
	parent int32 // a node, or -1
	row    int32 // its own index in cohorts, or -1
}

// An account is one node's standing in one slot.
type account struct {
	quota  sum128 // Q: nominal, and what the children lend
	usage  sum128 // U
	kept   int64  // K
	grant  int32  // an index in grants
	owners int32  // how many have a quota for the slot: the node, and those below it
}

// A reach is the most that a cohort could ever use of one slot.
type reach struct {
	kept, ceiling int64 // K, and Q plus the borrowing limit; both are Q for a root
	potential     int64 // P
}

// A grant is a node's own quota. It lies outside the account because in a large
// tree most nodes have none for most slots.
type grant struct {
	nominal, lend, borrow int64
	owners                int32 // 1, or 0 for no quota
}

// noGrant is grant 0, which all accounts without a quota share.
var noGrant = grant{lend: Unlimited, borrow: Unlimited}

// Slots returns the length of a vector by slot.
func (t *Tree) Slots() int { return len(t.tables.Slots) }
