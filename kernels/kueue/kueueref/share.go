package kueueref

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Share scores every node as if it alone took the request, and orders the nodes
// by rising share.
func Share(in ShareIn) (ShareOut, error) {
	slots, err := in.slotsByResource()
	if err != nil {
		return ShareOut{}, err
	}
	if err := in.checkValues(); err != nil {
		return ShareOut{}, err
	}
	scores := make([]Score, len(in.Nodes))
	for _, r := range slices.Sorted(maps.Keys(slots)) { // so that the least name keeps a tie
		borrowed, lendable := in.borrowedAndLendable(slots[r])
		for i := range scores {
			scores[i].consider(r, borrowed[i], lendable[i])
		}
	}
	order := make([]int, len(scores))
	for i := range scores {
		scores[i].weigh(in.Nodes[i].Weight)
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return compare(scores[a], scores[b]) })
	return ShareOut{Nodes: scores, Order: order}, nil
}

// borrowedAndLendable returns each node's B and L over the slots of one
// resource. Both are 0 for a root.
func (in ShareIn) borrowedAndLendable(slots []string) (borrowed, lendable []int64) {
	borrowed, lendable = make([]int64, len(in.Nodes)), make([]int64, len(in.Nodes))
	for _, slot := range slots {
		accounts := in.accounts(slot)
		for i, n := range in.Nodes {
			if n.Parent == -1 {
				continue
			}
			if a := accounts[i]; a.has {
				borrowed[i] = add(borrowed[i], excess(add(in.Request[slot], a.usage), a.quota))
			}
			// Where the root lacks the slot, every P in its tree is 0.
			lendable[i] = add(lendable[i], accounts[n.Parent].potential)
		}
	}
	return borrowed, lendable
}

// An account is one node's standing in one slot.
type account struct {
	has       bool
	quota     int64 // Q
	kept      int64 // K
	usage     int64 // U
	potential int64 // P
}

// accounts returns every node's account in a slot.
func (in ShareIn) accounts(slot string) []account {
	accounts := make([]account, len(in.Nodes))
	for i, n := range slices.Backward(in.Nodes) { // children before parents
		a := &accounts[i]
		own, listed := n.Quota[slot]
		a.has = a.has || listed
		a.quota = add(a.quota, own.Nominal)
		a.usage = add(a.usage, n.Usage[slot])
		if own.Lend != nil {
			a.kept = excess(a.quota, *own.Lend)
		}
		if n.Parent != -1 {
			parent := &accounts[n.Parent]
			parent.has = parent.has || a.has
			parent.quota = add(parent.quota, excess(a.quota, a.kept))
			parent.usage = add(parent.usage, excess(a.usage, a.kept))
		}
	}
	for i, n := range in.Nodes {
		a := &accounts[i]
		if n.Parent == -1 {
			a.potential = a.quota
			continue
		}
		a.potential = add(a.kept, accounts[n.Parent].potential)
		if limit := n.Quota[slot].Borrow; limit != nil {
			a.potential = min(a.potential, add(a.quota, *limit))
		}
	}
	return accounts
}

// consider makes resource r the dominant one if its ratio is the greatest so far.
func (s *Score) consider(r string, borrowed, lendable int64) {
	s.Borrowing = s.Borrowing || borrowed > 0
	if borrowed > 0 && lendable > 0 {
		if ratio := float64(borrowed) * 1000 / float64(lendable); ratio > s.Ratio {
			s.Ratio, s.Dominant = ratio, r
		}
	}
}

// weigh derives the share and its rounded form from the ratio.
func (s *Score) weigh(weight float64) {
	switch {
	case s.Ratio == 0:
		s.Share = 0
	case weight == 0:
		s.Share = WeightedShare(math.Inf(1))
	default:
		s.Share = WeightedShare(s.Ratio / weight)
	}
	s.Rounded = Unlimited
	if s.Share < 1<<63 {
		s.Rounded = int64(math.Ceil(float64(s.Share)))
	}
}

func compare(a, b Score) int {
	if a.Share.infinite() && b.Share.infinite() {
		return cmp.Compare(a.Ratio, b.Ratio)
	}
	return cmp.Compare(a.Share, b.Share)
}

// add returns a + b, stopping at Unlimited.
func add(a, b int64) int64 {
	if a > Unlimited-b {
		return Unlimited
	}
	return a + b
}

// excess returns max(0, a − b), where Unlimited less anything else is Unlimited.
func excess(a, b int64) int64 {
	switch {
	case a <= b:
		return 0
	case a == Unlimited:
		return Unlimited
	}
	return a - b
}
