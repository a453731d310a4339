package kueue

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kueue"
	"github.com/schedkern/schedkern/kernels/kueue/kueueref"
)

var workloads = []family.Workload{
	{
		Name: "kueue-share-100", Summary: "the ratios of 100 queues and their 11 cohorts, with quota and usage already summed",
		Elements: 100, Vector: true, Reloads: true, Setup: scoresOp.On(Share.Recorded("kueue-share-100")),
	},
	{
		Name: "kueue-hard-share", Summary: "the ratios of 100 random queues with limits and their 11 cohorts, in 2, 3, 5 or 8 slots",
		Elements: 100, Vector: true, Reloads: true, HardVariantOf: "kueue-share-100", Setup: scoresOp.On(Share.Generated(64, mixedForest)),
	},
	{
		Name: "kueue-share-update", Summary: "one change of usage among 100 queues, and that queue's share",
		Elements: 1, Setup: updateOp.On(randomUpdates(100)),
	},
}

var curves = []family.Curve{
	{Name: "kueue-share", Unit: "queues", Growth: "n log n", At: func(n int) family.Setup {
		return Share.On(Share.Generated(1, func(int) shareIn { return randomForest(0, n, 4) }))
	}},
	{Name: "kueue-update", Unit: "queues", Growth: "log n", At: func(n int) family.Setup { return updateOp.On(randomUpdates(n)) }},
}

func mixedForest(i int) shareIn { return randomForest(i, 100, []int{2, 3, 5, 8}[i%4]) }

func slotName(k int) string {
	return fmt.Sprintf("f%d:%s", k/3, []string{"cpu", "memory", "gpu"}[k%3])
}

// randomForest makes one tree with a cohort for every ten queues. About half of
// all usage is over quota, and amounts often tie.
func randomForest(seed, queues, slots int) (in shareIn) {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	limit := func() *int64 {
		if rng.IntN(4) > 0 {
			return nil
		}
		return ptr.To(randomAmount(rng))
	}
	cohorts := 1 + queues/10
	for i := range cohorts + queues {
		n := kueueref.Node{Parent: (i+9)/10 - 1, Cohort: i < cohorts, Weight: float64(rng.IntN(8)), Quota: map[string]kueueref.Quota{}}
		if !n.Cohort {
			n.Parent, n.Usage = rng.IntN(cohorts), map[string]int64{}
		}
		for k := range slots {
			if !n.Cohort {
				n.Usage[slotName(k)] = randomAmount(rng)
			}
			if rng.IntN(8) > 0 {
				n.Quota[slotName(k)] = kueueref.Quota{Nominal: randomAmount(rng), Lend: limit(), Borrow: limit()}
			}
		}
		in.Nodes = append(in.Nodes, n)
	}
	return in
}

func randomAmount(rng *rand.Rand) int64 { return 1000 * rng.Int64N(4<<rng.IntN(8)) }

type shareCase = family.Case[shareIn, shareOut]

var scoresOp = family.Operation[shareCase]{Reference: Share.ReferenceOp, Fast: fastScores, Reload: reloadScores, Read: readForest}

// fastScores scores every node of a tree whose Q and U are summed. A Tree also
// keeps P and L, which upstream finds while it is timed, so the operation first
// restates one quota: that makes the Tree find them all again.
func fastScores(c shareCase, set isa.Set) (family.Op, error) {
	f, tree, err := build(c.In, set)
	if err != nil {
		return family.Op{}, err
	}
	node := len(f.nodes) - 1
	for len(f.nodes[node].Quotas) == 0 {
		node--
	}
	quota := f.nodes[node].Quotas[0]
	var scores []kueue.Score
	run := func() (err error) {
		if err = tree.SetQuota(node, quota); err == nil {
			scores, err = tree.AppendScores(scores[:0], f.request)
		}
		return err
	}
	return family.Checked(run, func() error { return f.sameScores(scores, c) }), nil
}

func (f *forest) sameScores(scores []kueue.Score, c shareCase) error {
	want, err := c.Want()
	return cmp.Or(err, family.Same("nodes", f.named(scores), want.Nodes))
}

// An update gives a queue a new usage in one slot.
type update struct {
	queue  int
	slot   string
	amount int64
}

// A history is a tree and the updates for it.
type history struct {
	in      shareIn
	updates []update
}

// randomUpdates go over their cells twice with different amounts, so that none
// finds its amount already there.
func randomUpdates(queues int) family.Inputs[history] {
	return family.Generated(1, func(int) history {
		const slots = 4
		h, rng := history{in: randomForest(0, queues, slots)}, rand.New(rand.NewPCG(0, 1))
		cells := rng.Perm(queues * slots)[:min(queues*slots, 1024)]
		for pass := range int64(2) {
			for _, cell := range cells {
				h.updates = append(h.updates, update{len(h.in.Nodes) - 1 - cell/slots, slotName(cell % slots), randomAmount(rng) + 1 + pass})
			}
		}
		return h
	})
}

// applied returns the reference's score of the queue after the update.
func (u update) applied(in shareIn) (kueueref.Score, error) {
	n := &in.Nodes[u.queue]
	n.Usage = maps.Clone(n.Usage)
	n.Usage[u.slot] = u.amount
	out, err := kueueref.Share(in)
	if err != nil {
		return kueueref.Score{}, err
	}
	return out.Nodes[u.queue], nil
}

var updateOp = family.Operation[history]{Reference: referenceUpdates, Fast: fastUpdates}

func referenceUpdates(h history) (family.Op, error) {
	next := 0
	run := func() error {
		_, err := h.updates[next].applied(h.in)
		next = (next + 1) % len(h.updates)
		return err
	}
	return family.Op{Run: run, Check: run}, nil
}

func fastUpdates(h history, set isa.Set) (family.Op, error) {
	in, updates := h.in, h.updates
	f, tree, err := build(in, set)
	if err != nil {
		return family.Op{}, err
	}
	slots := lists.Map(updates, func(u update) int { return f.slots[u.slot] })
	var score kueue.Score
	next := 0
	run := func() (err error) {
		u := &updates[next]
		if err = tree.SetUsage(u.queue, slots[next], u.amount); err == nil {
			score, err = tree.Score(u.queue, nil)
		}
		if next++; next == len(updates) {
			next = 0
		}
		return err
	}
	check := func() error {
		for _, u := range updates[:4] {
			want, err := u.applied(in)
			if err := cmp.Or(err, run()); err != nil {
				return err
			}
			if err := family.Same("the score", f.named([]kueue.Score{score})[0], want); err != nil {
				return err
			}
		}
		return nil
	}
	return family.Op{Run: run, Check: check}, nil
}
