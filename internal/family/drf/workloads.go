package drf

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/isa"
)

const (
	manyJobs       = 10_000
	manyCandidates = 1000
)

var workloads = []family.Workload{
	{
		Name: "drf-share-4", Summary: "the share and dominant resource of one vector of 4 resources",
		Elements: 1, Setup: share.On(share.Recorded("drf-share-4")),
	},
	{
		Name: "drf-hard-share", Summary: "the share of one vector, rotating through 2, 3, 5 and 8 resources",
		Elements: 1, HardVariantOf: "drf-share-4", Setup: share.On(share.Generated(1024, mixedShare)),
	},
	{
		Name: "drf-shares-10000", Summary: "the shares of 10,000 jobs of 4 resources",
		Elements: manyJobs, Vector: true, Setup: sharesOp.On(formulaJobs),
		Cost: family.Cost{Bytes: manyJobs * (4 + 1) * 8, Divisions: manyJobs * 4, Operations: manyJobs * 4},
	},
	{
		Name: "drf-hard-shares", Summary: "the shares of 10,000 jobs, rotating through 2, 3, 5 and 8 resources",
		Elements: manyJobs, Vector: true, HardVariantOf: "drf-shares-10000", Setup: sharesOp.On(skewedJobs(4, manyJobs)),
	},
	{
		Name: "drf-sort-10000", Summary: "10,000 jobs sorted by their known shares",
		Elements: manyJobs, Setup: sortOp.On(formulaJobs),
	},
	{
		Name: "drf-hard-sort", Summary: "10,000 jobs sorted by rotating shares of every magnitude, with ties and zeros",
		Elements: manyJobs, HardVariantOf: "drf-sort-10000", Setup: sortOp.On(skewedJobs(8, manyJobs)),
	},
	{
		Name: "drf-victims-1000", Summary: "the victims among 1,000 candidates of 100 jobs in 10 namespaces",
		Elements: manyCandidates, Vector: true, Setup: victimsOp.On(victims.Recorded("drf-victims-1000")),
	},
	{
		Name: "drf-hard-victims", Summary: "the victims among 1,000 shuffled candidates, rotating through 2, 3, 5 and 8 resources",
		Elements: manyCandidates, Vector: true, HardVariantOf: "drf-victims-1000", Setup: victimsOp.On(mixedVictims(16, manyCandidates)),
	},
	{
		Name: "drf-event-pair", Summary: "an allocation and its deallocation, each updating a job and a namespace",
		Elements: 2, Vector: true, Setup: eventsOp.On(ledger.Recorded("drf-event-pair")),
	},
	{
		Name: "drf-hard-events", Summary: "an allocation and its deallocation on a random job of 1,000, with 2, 3, 5 and 8 resources",
		Elements: 2, Vector: true, HardVariantOf: "drf-event-pair", Setup: eventsOp.On(mixedEvents(4, 1000)),
	},
}

var curves = []family.Curve{
	{Name: "drf-shares", Unit: "jobs", Growth: "n", At: func(n int) family.Setup { return sharesOp.On(skewedJobs(1, n)) }},
	{Name: "drf-sort", Unit: "jobs", Growth: "n", At: func(n int) family.Setup { return sortOp.On(skewedJobs(1, n)) }},
	{Name: "drf-victims", Unit: "candidates", Growth: "n", At: func(n int) family.Setup { return victimsOp.On(mixedVictims(1, n)) }},
	{Name: "drf-event", Unit: "jobs", Growth: "1", At: func(n int) family.Setup { return eventsOp.On(mixedEvents(1, n)) }},
}

// matches returns the Op whose one run must leave the given result.
func matches[Out any](run func() error, result func() Out, want Out) family.Op {
	return family.Checked(run, func() error { return family.Same("the result", result(), want) })
}

// jobs are the holdings of many jobs, with their shares.
type jobs struct {
	total  resources
	held   []resources
	shares []float64
}

var sharesOp = family.Operation[jobs]{
	Reference: func(in jobs) (family.Op, error) {
		var shares []float64
		run := func() error {
			shares = drfref.Shares(in.total, in.held)
			return nil
		}
		return matches(run, func() []float64 { return shares }, in.shares), nil
	},
	Fast: func(in jobs, set isa.Set) (family.Op, error) {
		b := newBuilder(set, in.total)
		var shares []float64
		pool, held := b.pool, b.byColumn(in.held)
		run := func() (err error) {
			shares, err = pool.AppendShares(shares[:0], held)
			return err
		}
		return matches(run, func() []float64 { return shares }, in.shares), b.err
	},
}

var sortOp = family.Operation[jobs]{
	Reference: func(in jobs) (family.Op, error) {
		return sortedOp(in, func([]int) []int { return drfref.JobsByShare(in.shares) }), nil
	},
	Fast: func(in jobs, set isa.Set) (family.Op, error) {
		b := newBuilder(set, in.total)
		for i, held := range in.held {
			b.addJob(jobID(i), "", held)
		}
		err := b.open(false, nil)
		return sortedOp(in, b.ledger.AppendJobOrder), err
	},
}

func sortedOp(in jobs, appendOrder func([]int) []int) family.Op {
	var order []int
	run := func() error {
		order = appendOrder(order[:0])
		return nil
	}
	return family.Checked(run, func() error {
		n := len(in.shares)
		if err := laws.Permutation(order, n, func(job int) bool { return job >= 0 && job < n }); err != nil {
			return err
		}
		return laws.Sorted(order, func(a, b int) int { return cmp.Or(cmp.Compare(in.shares[a], in.shares[b]), cmp.Compare(a, b)) })
	})
}

type victimsCase = family.Case[drfref.VictimsIn, drfref.VictimsOut]

var victimsOp = family.Operation[victimsCase]{
	Reference: func(c victimsCase) (family.Op, error) {
		var out drfref.VictimsOut
		preemption, err := drfref.NewPreemption(c.In)
		run := func() (err error) {
			out, err = preemption.Victims()
			return err
		}
		want, wantErr := c.Want()
		return matches(run, func() drfref.VictimsOut { return out }, want), cmp.Or(err, wantErr)
	},
	Fast: victims.FastOp,
}

// An eventsCase has pairs of events: an allocation, then the same deallocation.
// One operation is the next pair.
type eventsCase = family.Case[drfref.LedgerIn, drfref.LedgerOut]

var eventsOp = family.Operation[eventsCase]{
	Reference: func(c eventsCase) (family.Op, error) {
		books, err := drfref.Open(c.In)
		var pairs []family.Op
		for pair := range slices.Chunk(c.In.Events, 2) {
			pairs = append(pairs, family.Op{Run: func() error {
				_, err := books.Play(pair)
				return err
			}})
		}
		run := family.Rotate(pairs).Run
		return family.Op{Run: run, Check: func() error {
			out, err := books.Play(c.In.Events)
			err = cmp.Or(err, run())
			out.Jobs, out.Namespaces = books.Shares()
			want, wantErr := c.Want()
			return cmp.Or(err, wantErr, family.Same("the result", out, want))
		}}, err
	},
	Fast: func(c eventsCase, set isa.Set) (family.Op, error) {
		cycle, err := newCycle(c.In, set)
		if err != nil {
			return family.Op{}, err
		}
		var pairs []family.Op
		for pair := range slices.Chunk(cycle.events, 2) {
			ledger, given, taken := cycle.ledger, pair[0].task, pair[1].task
			pairs = append(pairs, family.Op{Run: func() error {
				ledger.Allocate(given)
				return ledger.Deallocate(taken)
			}})
		}
		run := family.Rotate(pairs).Run
		return family.Op{Run: run, Check: func() error {
			err := cmp.Or(cycle.run(), run())
			cycle.readShares()
			want, wantErr := c.Want()
			return cmp.Or(err, wantErr, family.Same("the result", cycle.out(), want))
		}}, nil
	},
}
