package kueue

import (
	"fmt"
	"math"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kueue/internal/kueueasm"
)

// NewTree returns a Tree of the nodes, as [Tree.Load] takes them. It keeps none of
// its arguments.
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

// Reset is [Tree.Load] from a slice, except that a refusal leaves t as it was.
func (t *Tree) Reset(flavors []int, nodes []Node) error {
	slots, err := countSlots(flavors, len(nodes))
	if err != nil {
		return err
	}
	for i := range nodes {
		n := &nodes[i]
		if err := n.check(slots, uint(n.Parent) < uint(i) && nodes[n.Parent].Cohort); err != nil {
			return fmt.Errorf("node %d: %w", i, err)
		}
	}
	return t.Load(flavors, len(nodes), func(i int) (Node, error) { return nodes[i], nil })
}

// Load replaces the nodes, and sums their quota and usage. Resource r has
// flavors[r] slots.
//
// A negative number or a node that breaks the rules of [Node] is refused with
// [kernels.ErrOutOfRange]. More than [kernels.MaxResources], [kernels.MaxNodes] or
// [MaxCells] is refused with [kernels.ErrTooLarge]. The tree then has no nodes or slots.
func (t *Tree) Load(flavors []int, nodes int, node func(i int) (Node, error)) error {
	t.set, _ = t.set.Resolve() // only NewTree can be given a set that fails
	_, err := countSlots(flavors, nodes)
	if err == nil {
		t.resize(flavors, nodes)
		err = t.loadNodes(node)
	}
	if err != nil {
		t.resize(nil, 0)
		return err
	}
	t.reaches = scratch.Resized(t.reaches, len(t.cohorts)*t.Slots())
	t.tables.Lendable = scratch.Zeroed(t.tables.Lendable, len(t.cohorts)*t.resources)
	t.sumUp()
	t.spreadDown()
	return nil
}

// resize numbers the slots, and makes room for nodes that own and use nothing.
func (t *Tree) resize(flavors []int, nodes int) {
	slots, groups := t.tables.Slots[:0], (nodes+lanes-1)/lanes
	for r, n := range flavors {
		for flavor := range n {
			slots = append(slots, kueueasm.Slot{Resource: int64(r), Last: flavor == n-1})
		}
	}
	t.resources, t.tables.Slots, t.nothing = len(flavors), slots, scratch.Zeroed(t.nothing, len(slots))
	t.nodes, t.cohorts = scratch.Resized(t.nodes, nodes), t.cohorts[:0]
	t.accounts, t.grants = scratch.Zeroed(t.accounts, nodes*len(slots)), append(t.grants[:0], noGrant)
	t.tables.Groups, t.tables.Usages = scratch.Zeroed(t.tables.Groups, groups), scratch.Zeroed(t.tables.Usages, groups*len(slots))
}

func (t *Tree) loadNodes(node func(i int) (Node, error)) error {
	for i := range t.nodes {
		n, err := node(i)
		if err == nil {
			err = t.checkNode(i, &n)
		}
		if err != nil {
			return fmt.Errorf("node %d: %w", i, err)
		}
		t.nodes[i].row = -1
		if n.Cohort {
			t.nodes[i].row = int32(len(t.cohorts))
			t.cohorts = append(t.cohorts, int32(i))
		}
		t.store(i, &n)
	}
	return nil
}

// store enters what is a node's own. Its accounts hold only its children's parts.
func (t *Tree) store(i int, n *Node) {
	group, lane := &t.tables.Groups[i/lanes], uint(i)%lanes
	t.nodes[i].parent, group.Weight[lane], group.Lendable[lane] = int32(n.Parent), n.Weight, 0
	if n.Parent >= 0 {
		group.Lendable[lane] = int(t.nodes[n.Parent].row) * t.resources
	}
	accounts := t.accountsOf(i)
	for k := range n.Quotas {
		t.setGrant(&accounts[n.Quotas[k].Slot], n.Quotas[k].grant())
	}
	for k, amount := range n.Usage {
		accounts[k].usage = sum128{low: uint64(amount)}
	}
}

// countSlots returns the number of slots, if a tree of this size is within the limits.
func countSlots(flavors []int, nodes int) (int, error) {
	if len(flavors) > kernels.MaxResources {
		return 0, fmt.Errorf("%w: more than MaxResources (%d) resources", kernels.ErrTooLarge, kernels.MaxResources)
	}
	if nodes < 0 {
		return 0, fmt.Errorf("%w: %d nodes", kernels.ErrOutOfRange, nodes)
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

func (t *Tree) checkNode(i int, n *Node) error {
	return n.check(t.Slots(), uint(n.Parent) < uint(i) && t.nodes[n.Parent].row >= 0)
}

func (n *Node) check(slots int, underEarlierCohort bool) error {
	switch {
	case n.Parent != -1 && !underEarlierCohort:
		return fmt.Errorf("%w: parent %d is neither -1 nor an earlier cohort", kernels.ErrOutOfRange, n.Parent)
	case n.Weight != 0 && !(n.Weight > 1e-9 && n.Weight <= math.MaxFloat64):
		return fmt.Errorf("%w: weight %v is neither 0 nor above 1e-9 and finite", kernels.ErrOutOfRange, n.Weight)
	case n.Cohort && len(n.Usage) > 0:
		return fmt.Errorf("%w: a cohort has usage", kernels.ErrOutOfRange)
	case !validAmounts(n.Usage, slots):
		return fmt.Errorf("%w: usage must be %d amounts, none negative", kernels.ErrOutOfRange, slots)
	}
	for k := range n.Quotas {
		if !n.Quotas[k].valid(slots) {
			return fmt.Errorf("%w: a quota has an unknown slot or a negative amount", kernels.ErrOutOfRange)
		}
	}
	return nil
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
