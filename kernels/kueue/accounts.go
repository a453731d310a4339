package kueue

import (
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
	slots := t.Slots()
	if !t.knows(node, q.Slot) || !q.valid(slots) {
		return kernels.ErrOutOfRange
	}
	var moreLent, moreDrawn int64
	for i := node; i >= 0; i = int(t.nodes[i].parent) {
		a := &t.accounts[i*slots+q.Slot]
		lent, drawn := a.lent(), a.drawn()
		if i == node {
			t.own(a, q)
		}
		a.receive(moreLent, moreDrawn, true)
		t.publish(i, q.Slot)
		moreLent, moreDrawn = a.lent()-lent, a.drawn()-drawn
	}
	t.spreadDown()
	return nil
}

func (t *Tree) knows(node, slot int) bool {
	return uint(node) < uint(len(t.nodes)) && uint(slot) < uint(t.Slots())
}

// sumUp fills the accounts, children before parents.
func (t *Tree) sumUp(nodes []Node) {
	slots := t.Slots()
	for i, n := range slices.Backward(nodes) {
		accounts := t.accounts[i*slots:][:slots]
		for _, q := range n.Quotas {
			t.own(&accounts[q.Slot], q)
		}
		for k, amount := range n.Usage {
			accounts[k].usage.add(amount)
		}
		for k := range accounts {
			a := &accounts[k]
			t.publish(i, k)
			if n.Parent >= 0 {
				t.accounts[n.Parent*slots+k].receive(a.lent(), a.drawn(), a.has)
			}
		}
	}
}

// spreadDown finds P and L once for each cohort, parents before children.
func (t *Tree) spreadDown() {
	slots := t.tables.Slots
	for row, i := range t.cohorts {
		accounts := t.accounts[int(i)*len(slots):][:len(slots)]
		potential := t.potential[row*len(slots):][:len(slots)]
		var above []int64
		if parent := t.nodes[i].parent; parent >= 0 {
			above = t.potential[int(t.nodes[parent].row)*len(slots):]
		}
		var sum int64
		for k, slot := range slots {
			a := &accounts[k]
			p := a.quota.amount()
			if k < len(above) {
				p = min(plus(a.kept, above[k]), plus(p, t.grants[a.grant].borrow))
			}
			potential[k], sum = p, plus(sum&slot.Carry, p)
			lendable := math.Inf(1)
			if sum > 0 {
				lendable = float64(sum)
			}
			t.tables.Lendable[row*t.resources+int(slot.Resource)] = lendable
		}
	}
}

// publish brings an account's K and its usage in the tables up to date with its sums.
func (t *Tree) publish(node, slot int) {
	a, g := &t.accounts[node*t.Slots()+slot], t.slotUsage(node, slot)
	limit := a.quota.amount()
	a.kept = beyond(limit, t.grants[a.grant].lend)
	if !a.has || t.nodes[node].parent < 0 {
		limit = Unlimited
	}
	g.Usage[node%lanes], g.Limit[node%lanes] = a.usage.amount(), limit
}

func (t *Tree) slotUsage(node, slot int) *kueueasm.SlotUsage {
	return &t.tables.Usages[node/lanes*t.Slots()+slot]
}

// own replaces the node's own quota in an account.
func (t *Tree) own(a *account, q Quota) {
	if a.grant == 0 {
		a.grant, a.has = int32(len(t.grants)), true
		t.grants = append(t.grants, noGrant)
	}
	g := &t.grants[a.grant]
	a.quota.add(q.Nominal - g.nominal)
	*g = grant{q.Nominal, q.Lend, q.Borrow}
}

// receive takes in a change of what a child lends and draws.
func (a *account) receive(lent, drawn int64, has bool) {
	a.quota.add(lent)
	a.usage.add(drawn)
	a.has = a.has || has
}

// lent is the node's part in its parent's quota.
func (a *account) lent() int64 { return beyond(a.quota.amount(), a.kept) }

// drawn is the node's part in its parent's usage.
func (a *account) drawn() int64 { return beyond(a.usage.amount(), a.kept) }
