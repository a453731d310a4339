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
// Goroutines may share a Tree while none of them calls Reset, SetUsage or SetQuota.
// A Sorter belongs to one goroutine at a time.
package kueue

import (
	"fmt"
	"math"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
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
type Tree struct {
	set       isa.Set
	resources int
	nodes     []place
	cohorts   []int32 // the nodes that are cohorts, parents first
	nothing   []int64 // a zero for each slot

	accounts  []account // by node, then by slot
	grants    []grant   // those that the accounts point to, after noGrant
	potential []int64   // P, the most that a cohort could ever use: by cohort, then by slot

	tables kueueasm.Tables // the part of all this that scoring reads
}

// A place is a node's position in the forest.
type place struct {
	parent int32 // a node, or -1
	row    int32 // its own index in cohorts, or -1
}

// An account is one node's standing in one slot.
type account struct {
	quota sum128 // Q: nominal, and what the children lend
	usage sum128 // U
	kept  int64  // K
	grant int32  // an index in grants
	has   bool
}

// A grant is a node's own quota. It lies outside the account because in a large
// tree most nodes have none for most slots.
type grant struct{ nominal, lend, borrow int64 }

// noGrant is grant 0, which all accounts without a quota share.
var noGrant = grant{lend: Unlimited, borrow: Unlimited}

// NewTree sums quota and usage over the nodes. Resource r has flavors[r] slots.
// It keeps none of its arguments.
//
// A negative number or a node that breaks the rules of [Node] is refused with
// [kernels.ErrOutOfRange]. More than [kernels.MaxResources], [kernels.MaxNodes] or
// [MaxCells] is refused with [kernels.ErrTooLarge].
func NewTree(flavors []int, nodes []Node, set isa.Set) (*Tree, error) {
	set, err := set.Resolve()
	if err != nil {
		return nil, err
	}
	t := &Tree{set: set}
	if err := t.Reset(flavors, nodes); err != nil {
		return nil, err
	}
	return t, nil
}

// Reset is [NewTree] in the memory of t, and with its instruction set.
func (t *Tree) Reset(flavors []int, nodes []Node) error {
	slots, err := countSlots(flavors, len(nodes))
	if err != nil {
		return err
	}
	for i := range nodes {
		if fault := findFault(nodes, i, slots); fault != "" {
			return fmt.Errorf("%w: node %d: %s", kernels.ErrOutOfRange, i, fault)
		}
	}
	t.layOutSlots(flavors)
	t.layOutNodes(nodes)
	t.sumUp(nodes)
	t.spreadDown()
	return nil
}

// countSlots returns the number of slots, if a tree of this size is within the limits.
func countSlots(flavors []int, nodes int) (int, error) {
	if len(flavors) > kernels.MaxResources {
		return 0, fmt.Errorf("%w: more than MaxResources (%d) resources", kernels.ErrTooLarge, kernels.MaxResources)
	}
	if nodes > kernels.MaxNodes {
		return 0, fmt.Errorf("%w: more than MaxNodes (%d) nodes", kernels.ErrTooLarge, kernels.MaxNodes)
	}
	slots, most := 0, MaxCells/max(nodes, 1)
	for r, n := range flavors {
		if n < 0 {
			return 0, fmt.Errorf("%w: resource %d has %d flavors", kernels.ErrOutOfRange, r, n)
		}
		if n > most-slots {
			return 0, fmt.Errorf("%w: nodes times slots exceed MaxCells (%d)", kernels.ErrTooLarge, MaxCells)
		}
		slots += n
	}
	return slots, nil
}

// findFault says what is wrong with node i, if anything.
func findFault(nodes []Node, i, slots int) string {
	n := &nodes[i]
	switch {
	case n.Parent < -1 || n.Parent >= i || n.Parent >= 0 && !nodes[n.Parent].Cohort:
		return fmt.Sprintf("parent %d is neither -1 nor an earlier cohort", n.Parent)
	case n.Weight != 0 && !(n.Weight > 1e-9 && n.Weight <= math.MaxFloat64):
		return fmt.Sprintf("weight %v is neither 0 nor above 1e-9 and finite", n.Weight)
	case n.Cohort && len(n.Usage) > 0:
		return "a cohort has usage"
	case !validAmounts(n.Usage, slots):
		return fmt.Sprintf("usage must be %d amounts, none negative", slots)
	}
	for _, q := range n.Quotas {
		if !q.valid(slots) {
			return "a quota has an unknown slot or a negative amount"
		}
	}
	return ""
}

// validAmounts reports whether v is empty, or has an amount for each slot.
func validAmounts(v []int64, slots int) bool {
	var signs int64
	for _, amount := range v {
		signs |= amount
	}
	return signs >= 0 && (len(v) == slots || len(v) == 0)
}

func (q Quota) valid(slots int) bool {
	return uint(q.Slot) < uint(slots) && q.Nominal|q.Lend|q.Borrow >= 0
}

// layOutSlots numbers the slots.
func (t *Tree) layOutSlots(flavors []int) {
	slots := t.tables.Slots[:0]
	for r, n := range flavors {
		for flavor := range n {
			slots = append(slots, kueueasm.Slot{Resource: int64(r), Carry: -int64(min(flavor, 1))})
		}
	}
	t.resources, t.tables.Slots, t.nothing = len(flavors), slots, scratch.Zeroed(t.nothing, len(slots))
}

// layOutNodes records the shape of the tree and sizes its tables.
func (t *Tree) layOutNodes(nodes []Node) {
	t.nodes, t.cohorts = scratch.Zeroed(t.nodes, len(nodes)), t.cohorts[:0]
	t.tables.Groups = scratch.Zeroed(t.tables.Groups, (len(nodes)+lanes-1)/lanes)
	for i := range nodes {
		n, group := &nodes[i], &t.tables.Groups[i/lanes]
		t.nodes[i] = place{parent: int32(n.Parent), row: -1}
		if n.Cohort {
			t.nodes[i].row = int32(len(t.cohorts))
			t.cohorts = append(t.cohorts, int32(i))
		}
		group.Weight[i%lanes] = n.Weight
		if n.Parent >= 0 {
			group.Lendable[i%lanes] = int(t.nodes[n.Parent].row) * t.resources
		}
	}
	t.accounts = scratch.Zeroed(t.accounts, len(nodes)*t.Slots())
	t.grants = append(t.grants[:0], noGrant)
	t.potential = scratch.Zeroed(t.potential, len(t.cohorts)*t.Slots())
	t.tables.Usages = scratch.Zeroed(t.tables.Usages, len(t.tables.Groups)*t.Slots())
	t.tables.Lendable = scratch.Zeroed(t.tables.Lendable, len(t.cohorts)*t.resources)
}

// Slots returns the length of a vector by slot.
func (t *Tree) Slots() int { return len(t.tables.Slots) }
