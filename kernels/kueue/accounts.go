package kueue

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/kueue/internal/kueueasm"
)

// Usage returns what a queue uses of a slot, or what a cohort's children use
// beyond the quota that they keep. It is 0 for an unknown node or slot.
func (t *Tree) Usage(node, slot int) int64 {
	if !t.knows(node, slot) {
		return 0
	}
	return t.accounts[node*t.Slots()+slot].usage.amount()
}

// SetUsage replaces what a queue uses of a slot. It updates the cohorts above
// the queue as far as the change reaches, and leaves exactly the state of a new
// Tree, even where sums stop at [Unlimited]. A cohort, an unknown queue or slot,
// or a negative amount is refused with [kernels.ErrOutOfRange].
func (t *Tree) SetUsage(queue, slot int, amount int64) error {
	if !t.knows(queue, slot) || t.nodes[queue].row >= 0 || amount < 0 {
		return kernels.ErrOutOfRange
	}
	delta := amount - t.Usage(queue, slot)
	for i := queue; i >= 0 && delta != 0; i = int(t.nodes[i].parent) {
		a := &t.accounts[i*t.Slots()+slot]
		before := a.drawn()
		a.usage.add(delta)
		t.slotUsage(i, slot).Usage[i%lanes] = a.usage.amount()
		delta = a.drawn() - before
	}
	return nil
}

// SetQuota gives a node a quota, in place of any that it had for the slot. It
// updates the path to the root, and then what every cohort can lend. An unknown
// node or slot, or a negative amount, is refused with [kernels.ErrOutOfRange].
func (t *Tree) SetQuota(node int, q Quota) error {
	if !t.knows(node, q.Slot) || !q.valid(t.Slots()) {
		return kernels.ErrOutOfRange
	}
	a := &t.accountsOf(node)[q.Slot]
	before := a.part()
	t.setGrant(a, q.grant())
	t.publish(node, q.Slot, q.Slot+1)
	t.passUp(node, q.Slot, a.part().minus(before))
	t.spreadDown()
	return nil
}

// SetNode replaces a node's parent, weight, quotas and usage. A cohort keeps its
// children. It updates the paths to the root, and then what every cohort can lend.
//
// It refuses with [kernels.ErrOutOfRange] an unknown node, one that breaks the
// rules of [Node], and a queue in place of a cohort or the reverse.
func (t *Tree) SetNode(node int, n Node) error {
	if uint(node) >= uint(len(t.nodes)) {
		return fmt.Errorf("%w: there is no node %d", kernels.ErrOutOfRange, node)
	}
	if n.Cohort != (t.nodes[node].row >= 0) {
		return fmt.Errorf("node %d: %w: only Load can change whether it is a cohort", node, kernels.ErrOutOfRange)
	}
	if err := t.checkNode(node, &n); err != nil {
		return fmt.Errorf("node %d: %w", node, err)
	}
	accounts := t.accountsOf(node)
	for k := range accounts {
		a := &accounts[k]
		t.passUp(node, k, part{}.minus(a.part()))
		if a.grant != 0 {
			t.setGrant(a, noGrant)
		}
		if !n.Cohort {
			a.usage = sum128{}
		}
	}
	t.store(node, &n)
	t.publish(node, 0, len(accounts))
	for k := range accounts {
		t.passUp(node, k, accounts[k].part())
	}
	t.spreadDown()
	return nil
}

// passUp tells the cohorts above a node of a change of its part in one slot.
func (t *Tree) passUp(node, slot int, change part) {
	for i := int(t.nodes[node].parent); i >= 0; i = int(t.nodes[i].parent) {
		a := &t.accountsOf(i)[slot]
		before := a.part()
		a.receive(change)
		t.publish(i, slot, slot+1)
		change = a.part().minus(before)
	}
}

func (t *Tree) accountsOf(node int) []account { return t.accounts[node*t.Slots():][:t.Slots()] }

func (t *Tree) knows(node, slot int) bool {
	return uint(node) < uint(len(t.nodes)) && uint(slot) < uint(t.Slots())
}

// sumUp adds every node's part to its parent's accounts, children before parents.
func (t *Tree) sumUp() {
	for i, n := range slices.Backward(t.nodes) {
		t.publish(i, 0, t.Slots())
		if n.parent >= 0 {
			accounts := t.accountsOf(i)
			above := t.accountsOf(int(n.parent))[:len(accounts)]
			for k := range accounts {
				above[k].receive(accounts[k].part())
			}
		}
	}
}

// spreadDown finds P and L once for each cohort, parents before children.
func (t *Tree) spreadDown() {
	slots, reaches := t.tables.Slots, t.reaches
	for row, i := range t.cohorts {
		above := row // a root is at its ceiling, whatever is added
		if parent := t.nodes[i].parent; parent >= 0 {
			above = int(t.nodes[parent].row)
		}
		spread(t.tables.Lendable[row*t.resources:], reaches[row*len(slots):], reaches[above*len(slots):], slots)
	}
}

func spread(lendable []float64, reaches, above []reach, slots []kueueasm.Slot) {
	reaches, above = reaches[:len(slots)], above[:len(slots)]
	var sum int64
	for k := range slots {
		r := &reaches[k]
		r.potential = int64(min(uint64(r.kept)+uint64(above[k].potential), uint64(r.ceiling)))
		if sum = plus(sum, r.potential); !slots[k].Last {
			continue
		}
		if lendable[slots[k].Resource] = float64(sum); sum == 0 {
			lendable[slots[k].Resource] = math.Inf(1)
		}
		sum = 0
	}
}

// publish brings a node's K and its entries in the tables up to date with its sums,
// in the slots from first up to end.
func (t *Tree) publish(node, first, end int) {
	place, lane := t.nodes[node], uint(node)%lanes
	accounts := t.accountsOf(node)[first:end]
	usages := t.tables.Usages[node/lanes*t.Slots()+first:][:len(accounts)]
	for k := range accounts {
		a := &accounts[k]
		limit := a.quota.amount()
		a.kept = beyond(limit, t.grants[a.grant].lend)
		if a.owners == 0 || place.parent < 0 {
			limit = Unlimited
		}
		usages[k].Usage[lane], usages[k].Limit[lane] = a.usage.amount(), limit
	}
	if place.row < 0 {
		return
	}
	reaches := t.reaches[int(place.row)*t.Slots()+first:][:len(accounts)]
	for k := range accounts {
		a, r := &accounts[k], &reaches[k]
		quota := a.quota.amount()
		if r.kept, r.ceiling = quota, quota; place.parent >= 0 {
			r.kept, r.ceiling = a.kept, plus(quota, t.grants[a.grant].borrow)
		}
	}
}

func (t *Tree) slotUsage(node, slot int) *kueueasm.SlotUsage {
	return &t.tables.Usages[node/lanes*t.Slots()+slot]
}

func (q *Quota) grant() grant { return grant{q.Nominal, q.Lend, q.Borrow, 1} }

// setGrant replaces the node's own quota in an account.
func (t *Tree) setGrant(a *account, g grant) {
	old := &t.grants[a.grant]
	a.quota.add(g.nominal - old.nominal)
	a.owners += g.owners - old.owners
	if a.grant != 0 {
		*old = g
		return
	}
	a.grant, t.grants = int32(len(t.grants)), append(t.grants, g)
}

// A part is what a node adds to its parent's account, or a change of that.
type part struct {
	lent, drawn int64
	owners      int32
}

func (a *account) part() part { return part{a.lent(), a.drawn(), a.owners} }

func (p part) minus(q part) part {
	return part{p.lent - q.lent, p.drawn - q.drawn, p.owners - q.owners}
}

func (a *account) receive(p part) {
	a.quota.add(p.lent)
	a.usage.add(p.drawn)
	a.owners += p.owners
}

// lent is the node's part in its parent's quota.
func (a *account) lent() int64 { return beyond(a.quota.amount(), a.kept) }

// drawn is the node's part in its parent's usage.
func (a *account) drawn() int64 { return beyond(a.usage.amount(), a.kept) }
