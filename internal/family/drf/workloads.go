package drf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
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
		Elements: 1, Setup: share.Recorded("drf-share-4"),
	},
	{
		Name: "drf-hard-share", Summary: "the share of one vector, rotating through 2, 3, 5 and 8 resources",
		Elements: 1, TwinOf: "drf-share-4", Setup: share.Rotating(1024, mixedShare),
	},
	{
		Name: "drf-shares-10000", Summary: "the shares of 10,000 jobs of 4 resources",
		Elements: manyJobs, Vector: true, Setup: rotating(1, formulaJobs, sharesOp),
		Cost: family.Cost{Bytes: manyJobs * (4 + 1) * 8, Divisions: manyJobs * 4, Operations: manyJobs * 4},
	},
	{
		Name: "drf-hard-shares", Summary: "the shares of 10,000 jobs, rotating through 2, 3, 5 and 8 resources",
		Elements: manyJobs, Vector: true, TwinOf: "drf-shares-10000", Setup: rotating(4, skewedJobs(manyJobs), sharesOp),
	},
	{
		Name: "drf-sort-10000", Summary: "10,000 jobs sorted by their known shares",
		Elements: manyJobs, Setup: rotating(1, formulaJobs, sortOp),
	},
	{
		Name: "drf-hard-sort", Summary: "10,000 jobs sorted by rotating shares of every magnitude, with ties and zeros",
		Elements: manyJobs, TwinOf: "drf-sort-10000", Setup: rotating(8, skewedJobs(manyJobs), sortOp),
	},
	{
		Name: "drf-victims-1000", Summary: "the victims among 1,000 candidates of 100 jobs in 10 namespaces",
		Elements: manyCandidates, Vector: true, Setup: rotating(1, recorded(victims, "drf-victims-1000"), victimsOp),
	},
	{
		Name: "drf-hard-victims", Summary: "the victims among 1,000 shuffled candidates, rotating through 2, 3, 5 and 8 resources",
		Elements: manyCandidates, Vector: true, TwinOf: "drf-victims-1000", Setup: rotating(16, mixedVictims(manyCandidates), victimsOp),
	},
	{
		Name: "drf-event-pair", Summary: "an allocation and its deallocation, each updating a job and a namespace",
		Elements: 2, Vector: true, Setup: rotating(1, recorded(ledger, "drf-event-pair"), eventsOp),
	},
	{
		Name: "drf-hard-events", Summary: "an allocation and its deallocation on a random job of 1,000, with 2, 3, 5 and 8 resources",
		Elements: 2, Vector: true, TwinOf: "drf-event-pair", Setup: rotating(4, mixedEvents(1000), eventsOp),
	},
}

var curves = []family.Curve{
	{Name: "drf-shares", Unit: "jobs", Growth: "n", At: func(n int) family.Setup { return rotating(1, skewedJobs(n), sharesOp) }},
	{Name: "drf-sort", Unit: "jobs", Growth: "n", At: func(n int) family.Setup { return rotating(1, skewedJobs(n), sortOp) }},
	{Name: "drf-victims", Unit: "candidates", Growth: "n", At: func(n int) family.Setup { return rotating(1, mixedVictims(n), victimsOp) }},
	{Name: "drf-event", Unit: "jobs", Growth: "1", At: func(n int) family.Setup { return rotating(1, mixedEvents(n), eventsOp) }},
}

// A sample is an input with its right answer.
type sample[In, Out any] struct {
	in   In
	want Out
}

func recorded[In, Out any](kernel *family.Def[In, Out], id string) func(int) (sample[In, Out], error) {
	return func(int) (sample[In, Out], error) {
		in, out, err := kernel.Load(id)
		return sample[In, Out]{in, out}, err
	}
}

// versions prepares an operation on one input, for the reference or a fast path.
type versions[Input any] struct {
	reference func(Input) (family.Op, error)
	fast      func(Input, isa.Set) (family.Op, error)
}

// rotating is the set-up of an operation on each of count inputs in turn.
func rotating[Input any](count int, input func(i int) (Input, error), op versions[Input]) family.Setup {
	prepare := func(one func(Input) (family.Op, error)) (family.Op, error) {
		return family.RotateOver(count, func(i int) (family.Op, error) {
			in, err := input(i)
			if err != nil {
				return family.Op{}, err
			}
			return one(in)
		})
	}
	return family.Setup{
		Reference: func() (family.Op, error) { return prepare(op.reference) },
		Fast: func(set isa.Set) (family.Op, error) {
			return prepare(func(in Input) (family.Op, error) { return op.fast(in, set) })
		},
	}
}

// checked returns the operation whose check is one run and a look at its result.
func checked[Out any](run func() error, result func() Out, want Out) family.Op {
	return family.Op{Run: run, Check: func() error {
		if err := run(); err != nil {
			return err
		}
		return family.Same("the result", result(), want)
	}}
}

// jobs are the holdings of many jobs, with their shares.
type jobs struct {
	total  resources
	held   []resources
	shares []float64
}

var sharesOp = versions[jobs]{
	reference: func(in jobs) (family.Op, error) {
		var shares []float64
		run := func() error {
			shares = drfref.Shares(in.total, in.held)
			return nil
		}
		return checked(run, func() []float64 { return shares }, in.shares), nil
	},
	fast: func(in jobs, set isa.Set) (family.Op, error) {
		b, err := newBuilder(set, in.total)
		if err != nil {
			return family.Op{}, err
		}
		var shares []float64
		pool, held := b.pool, b.byColumn(in.held)
		run := func() (err error) {
			shares, err = pool.AppendShares(shares[:0], held)
			return err
		}
		return checked(run, func() []float64 { return shares }, in.shares), b.err
	},
}

var sortOp = versions[jobs]{
	reference: func(in jobs) (family.Op, error) {
		return sortedOp(in, func([]int) []int { return drfref.JobsByShare(in.shares) }), nil
	},
	fast: func(in jobs, set isa.Set) (family.Op, error) {
		b, err := newBuilder(set, in.total)
		if err != nil {
			return family.Op{}, err
		}
		for i, held := range in.held {
			b.addJob(jobID(i), "", held)
		}
		err = b.open(false, nil)
		return sortedOp(in, b.ledger.AppendJobOrder), err
	},
}

func sortedOp(in jobs, appendOrder func([]int) []int) family.Op {
	var order []int
	run := func() error {
		order = appendOrder(order[:0])
		return nil
	}
	return family.Op{Run: run, Check: func() error {
		order = appendOrder(nil)
		if len(order) != len(in.shares) {
			return fmt.Errorf("%d of %d jobs are in the order", len(order), len(in.shares))
		}
		for i := 1; i < len(order); i++ {
			if a, b := order[i-1], order[i]; cmp.Or(cmp.Compare(in.shares[a], in.shares[b]), cmp.Compare(a, b)) >= 0 {
				return fmt.Errorf("job %d comes before job %d", a, b)
			}
		}
		return nil
	}}
}

type victimsSample = sample[drfref.VictimsIn, drfref.VictimsOut]

var victimsOp = versions[victimsSample]{
	reference: func(s victimsSample) (family.Op, error) {
		var out drfref.VictimsOut
		preemption, err := drfref.NewPreemption(s.in)
		run := func() (err error) {
			out, err = preemption.Victims()
			return err
		}
		return checked(run, func() drfref.VictimsOut { return out }, s.want), err
	},
	fast: func(s victimsSample, set isa.Set) (family.Op, error) {
		call, err := bindVictims(s.in, set)
		return checked(call.Run, call.Out, s.want), err
	},
}

// An eventsSample has pairs of events: an allocation, then the same deallocation.
// One operation is the next pair.
type eventsSample = sample[drfref.LedgerIn, drfref.LedgerOut]

var eventsOp = versions[eventsSample]{
	reference: func(s eventsSample) (family.Op, error) {
		books, err := drfref.Open(s.in)
		var pairs []family.Op
		for pair := range slices.Chunk(s.in.Events, 2) {
			pairs = append(pairs, family.Op{Run: func() error {
				_, err := books.Play(pair)
				return err
			}})
		}
		run := family.Rotate(pairs).Run
		return family.Op{Run: run, Check: func() error {
			out, err := books.Play(s.in.Events)
			err = cmp.Or(err, run())
			out.Jobs, out.Namespaces = books.Shares()
			return cmp.Or(err, family.Same("the result", out, s.want))
		}}, err
	},
	fast: func(s eventsSample, set isa.Set) (family.Op, error) {
		c, err := newCycle(s.in, set)
		if err != nil {
			return family.Op{}, err
		}
		var pairs []family.Op
		for pair := range slices.Chunk(c.events, 2) {
			ledger, given, taken := c.ledger, pair[0].task, pair[1].task
			pairs = append(pairs, family.Op{Run: func() error {
				ledger.Allocate(given)
				return ledger.Deallocate(taken)
			}})
		}
		run := family.Rotate(pairs).Run
		return family.Op{Run: run, Check: func() error {
			err := cmp.Or(c.run(), run())
			c.readShares()
			return cmp.Or(err, family.Same("the result", c.out(), s.want))
		}}, nil
	},
}
