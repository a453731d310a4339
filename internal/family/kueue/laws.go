package kueue

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/kernels/kueue/kueueref"
	"github.com/schedkern/schedkern/props/draw"
)

type trial = family.Trial[shareIn, shareOut]

var shareLaws = []family.Law[shareIn, shareOut]{
	{Name: "kueue.coherent_score", Says: "A ratio is 0 or more, and above 0 exactly when the node borrows a dominant resource and its rounded share is not 0.", Check: coherentScore},
	{Name: "kueue.within_nominal", Says: "With no request and every queue within its nominal quota, no node borrows.", Check: withinNominal},
	{Name: "kueue.monotone", Says: "Raising a queue's usage, or the request, lowers no ratio.", Check: monotone},
	{Name: "kueue.weight_divides", Says: "Doubling a weight halves that node's finite share exactly, and changes no other score and no ratio.", Check: weightDivides},
	{Name: "kueue.rounded_follows_order", Says: "Rounded shares are 0 or more and never fall along the order, in which borrowers of weight 0 come last.", Check: roundedFollowsOrder},
	{Name: "kueue.own_borrow_limit", Says: "A queue's own borrowing limit affects no answer.", Check: ownBorrowLimit},
	{Name: "kueue.piecewise_usage", Says: "The nodes that borrow are those over quota when usage is added piece by piece, passing up what exceeds the kept quota.", Check: piecewiseUsage},
}

// leastNormal is the float below which a quotient loses bits. Only a weight above
// 10²⁹¹ takes a share there.
const leastNormal = 0x1p-1022

func coherentScore(t *trial) error {
	for i, s := range t.Out.Nodes {
		positive := s.Ratio > 0
		underflows := positive && s.Ratio/t.In.Nodes[i].Weight == 0
		if s.Ratio < 0 || positive && !s.Borrowing || positive != (s.Dominant != "") || positive != (s.Rounded != 0) && !underflows {
			return fmt.Errorf("node %d has the score %+v", i, s)
		}
	}
	return nil
}

func withinNominal(t *trial) error {
	t.Assume(len(t.In.Request) == 0 && len(t.In.Nodes) >= 2)
	for _, n := range t.In.Nodes {
		for slot, used := range n.Usage {
			t.Assume(used <= n.Quota[slot].Nominal && used != kueueref.Unlimited)
		}
	}
	i := slices.IndexFunc(t.Out.Nodes, func(s kueueref.Score) bool { return s.Borrowing })
	t.Assert(i < 0, "node %d borrows", i)
	return nil
}

// askScores asks about a variant of the trial's input, and checks that every
// node has a score.
func askScores(t *trial, in shareIn) []kueueref.Score {
	out := t.MustAsk(in)
	t.Assert(len(out.Nodes) == len(in.Nodes), "%d nodes get %d scores", len(in.Nodes), len(out.Nodes))
	return out.Nodes
}

// variant returns the input with a list of nodes of its own.
func variant(in shareIn) shareIn { return shareIn{Nodes: slices.Clone(in.Nodes), Request: in.Request} }

func monotone(t *trial) error {
	slots := slotsOf(t.In)
	t.Assume(len(slots) > 0 && len(t.In.Nodes) > 0)
	s, in := t.Draw(), variant(t.In)
	node, slot, more := s.Index(len(in.Nodes)), draw.OneOf(s, slots...), s.Int64(1, kueueref.Unlimited)
	amounts, what := &in.Nodes[node].Usage, fmt.Sprintf("the usage of node %d", node)
	if in.Nodes[node].Cohort {
		amounts, what = &in.Request, "the request"
	}
	less := (*amounts)[slot]
	more = raised(less, more)
	*amounts = lists.With(*amounts, slot, more)

	scores := askScores(t, in)
	for i, before := range t.Out.Nodes {
		if err := laws.Monotone(laws.Share[int64]{Using: less, Share: before.Ratio}, laws.Share[int64]{Using: more, Share: scores[i].Ratio}, cmp.Less); err != nil {
			return fmt.Errorf("with %s of %q raised, at node %d: %w", what, slot, i, err)
		}
	}
	return nil
}

func weightDivides(t *trial) error {
	t.Assume(len(t.In.Nodes) > 0)
	// The node with the greatest ratio is the likeliest to have a share to halve.
	in, want := variant(t.In), slices.Clone(t.Out.Nodes)
	node := 0
	for i, s := range want {
		if s.Ratio > want[node].Ratio && in.Nodes[i].Weight > 0 {
			node = i
		}
	}
	in.Nodes[node].Weight *= 2
	want[node].Share /= 2
	t.Assume(!math.IsInf(in.Nodes[node].Weight, 0) && (want[node].Ratio <= 0 || want[node].Share > leastNormal))
	scores := askScores(t, in)
	want[node].Rounded = scores[node].Rounded
	return family.Same(fmt.Sprintf("with the weight of node %d doubled, nodes", node), scores, want)
}

func roundedFollowsOrder(t *trial) error {
	var floor int64
	weightless := -1
	for _, i := range t.Out.Order {
		s := t.Out.Nodes[i]
		t.Assert(s.Rounded >= floor, "node %d has the rounded share %d, where at least %d is due", i, s.Rounded, floor)
		if t.In.Nodes[i].Weight == 0 && s.Ratio > 0 {
			weightless = i
		} else {
			t.Assert(weightless < 0, "node %d borrows with weight 0, yet comes before node %d", weightless, i)
		}
		floor = s.Rounded
	}
	return nil
}

func ownBorrowLimit(t *trial) error {
	in, changed := variant(t.In), false
	for i, n := range in.Nodes {
		if n.Cohort {
			continue
		}
		in.Nodes[i].Quota = maps.Clone(n.Quota)
		for slot, q := range n.Quota {
			limit := new(int64) // none becomes the tightest, and any other none
			if q.Borrow != nil {
				limit = nil
			}
			q.Borrow, changed = limit, true
			in.Nodes[i].Quota[slot] = q
		}
	}
	t.Assume(changed)
	return t.SameOn("with other borrowing limits on the queues", in)
}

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
