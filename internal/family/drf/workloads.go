package drf

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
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
		Elements: 1, Reloads: true, Setup: shareOp.On(share.Recorded("drf-share-4")),
	},
	{
		Name: "drf-hard-share", Summary: "the share of one vector, rotating through 2, 3, 5 and 8 resources",
		Elements: 1, HardVariantOf: "drf-share-4", Reloads: true, Setup: shareOp.On(share.Generated(1024, mixedShare)),
	},
	{
		Name: "drf-shares-10000", Summary: "the shares of 10,000 jobs of 4 resources",
		Elements: manyJobs, Vector: true, Setup: sharesOp.On(formulaJobs),
		Cost: family.Cost{Bytes: manyJobs * (4 + 1) * 8, Divisions: manyJobs, Operations: manyJobs * 4 * 7}, // an estimate, and keeping the two largest,
	},
	{
		Name: "drf-hard-shares", Summary: "the shares of 10,000 jobs, rotating through 2, 3, 5 and 8 resources",
		Elements: manyJobs, Vector: true, HardVariantOf: "drf-shares-10000", Setup: sharesOp.On(skewedJobs(4, manyJobs)),
	},
	{
		Name: "drf-sort-10000", Summary: "10,000 jobs sorted by their known shares",
		Elements: manyJobs, Reloads: true, Setup: sortOp.On(formulaJobs),
	},
	{
		Name: "drf-hard-sort", Summary: "10,000 jobs sorted by rotating shares of every magnitude, with ties and zeros",
		Elements: manyJobs, HardVariantOf: "drf-sort-10000", Reloads: true, Setup: sortOp.On(skewedJobs(8, manyJobs)),
	},
	{
		Name: "drf-victims-1000", Summary: "the victims among 1,000 candidates of 100 jobs in 10 namespaces",
		Elements: manyCandidates, Vector: true, Reloads: true, Setup: victimsOp.On(victims.Recorded("drf-victims-1000")),
	},
	{
		Name: "drf-hard-victims", Summary: "the victims among 1,000 shuffled candidates, rotating through 2, 3, 5 and 8 resources",
		Elements: manyCandidates, Vector: true, HardVariantOf: "drf-victims-1000", Reloads: true, Setup: victimsOp.On(mixedVictims(16, manyCandidates)),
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

var shareOp = share.Reloading(reloadShare, readShare)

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
		b := rule2020.newBuilder(set, in.total)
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
		return sortedOp(in, func([]int) ([]int, error) { return drfref.JobsByShare(in.shares), nil }), nil
	},
	Fast: func(in jobs, set isa.Set) (family.Op, error) {
		b := rule2020.newBuilder(set, in.total, in.held...)
		for i, held := range in.held {
			b.addJob(jobID(i), "", held)
		}
		err := b.open(false, nil)
		ledger := b.ledger
		return sortedOp(in, func(order []int) ([]int, error) { return ledger.AppendJobOrder(order), nil }), err
	},
	Reload: reloadSort,
	Read:   readJobs,
}

func sortedOp(in jobs, appendOrder func([]int) ([]int, error)) family.Op {
	var order []int
	run := func() (err error) {
		order, err = appendOrder(order[:0])
		return err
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

var victimsOp = func() family.Operation[victimsCase] {
	op := victims.Reloading(reloadVictims, readVictims)
	op.Reference = referenceVictims
	return op
}()

// referenceVictims checks its input and sums the holdings before the timing, as the fast version does.
func referenceVictims(c victimsCase) (family.Op, error) {
	var out drfref.VictimsOut
	preemption, err := drfref.NewPreemption(c.In)
	run := func() (err error) {
		out, err = preemption.Victims()
		return err
	}
	want, wantErr := c.Want()
	return matches(run, func() drfref.VictimsOut { return out }, want), cmp.Or(err, wantErr)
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
		cycle, err := rule2020.newCycle(c.In, set)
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

// The inputs of the workloads that have no recorded case.

func jobID(i int) string { return "job" + strconv.Itoa(i) }

func newJobs(total resources, n int, holding func(job int) resources) jobs {
	held := lists.Make(n, holding)
	return jobs{total, held, lists.Map(held, func(h resources) float64 { return rule2020.shareOf(total, h) })}
}

// formulaJobs are the jobs on which upstream's sort was timed.
func formulaJobs() ([]jobs, error) {
	one, _, err := share.Load("drf-share-4")
	if err != nil {
		return nil, err
	}
	in := newJobs(one.Total, manyJobs, func(i int) resources {
		return resources{
			cpu:                float64(100 * (1 + 7919*i%997)),
			memory:             float64(1+104729*i%1009) * (1 << 28),
			"nvidia.com/gpu":   float64(1000 * (1 + i%8)),
			"example.com/fpga": float64(1000 * (1 + i%3)),
		}
	})
	distinct := slices.Compact(slices.Sorted(slices.Values(in.shares)))
	if len(distinct) != 1189 || distinct[0] != 0.00025 || distinct[1188] != 0.0015578125 {
		return nil, fmt.Errorf("the jobs have %d distinct shares from %v, not those that upstream sorted", len(distinct), distinct[0])
	}
	return []jobs{in}, nil
}

// A cluster makes random vectors of whole amounts.
type cluster struct {
	*rand.Rand
	names []string
	total resources
}

// newCluster returns the i-th of a series with 5, 2, 3 and 8 resources in turn.
func newCluster(i int) cluster {
	names := []string{cpu, memory, "gpu", "fpga", "nic", "ssd", "hugepages", "licence"}
	c := cluster{rand.New(rand.NewPCG(uint64(i), 0)), names[:[]int{5, 2, 3, 8}[i%4]], resources{}}
	for _, name := range c.names {
		c.total[name] = float64(1e7 + c.IntN(1e7))
	}
	return c
}

func (c cluster) vector(largest int) resources {
	return lists.ToMap(c.names, func(name string) (string, float64) { return name, float64(c.IntN(largest + 1)) })
}

func mixedShare(i int) drfref.ShareIn {
	c := newCluster(i)
	return drfref.ShareIn{Total: c.total, Allocated: c.vector(1e6)}
}

// skewedJobs have holdings of every magnitude. The smallest are often equal or empty.
func skewedJobs(count, n int) family.Inputs[jobs] {
	return family.Generated(count, func(i int) jobs {
		c := newCluster(i)
		return newJobs(c.total, n, func(int) resources { return c.vector(1 << c.IntN(22) >> 1) })
	})
}

func namespaceOf(job int) string { return "ns" + strconv.Itoa(job%10) }

// mixedVictims have n candidates, in random order, of n/10 jobs. The preemptor's
// job and namespace are of the middling kind, so verdicts go both ways.
func mixedVictims(count, n int) family.Inputs[victimsCase] {
	return victims.Generated(count, func(i int) drfref.VictimsIn {
		c := newCluster(i)
		in := drfref.VictimsIn{NamespaceOrder: true, Total: c.total, Weights: map[string]int64{}}
		for job := range max(n/10, 2) {
			in.Jobs = append(in.Jobs, drfref.Job{ID: jobID(job), Namespace: namespaceOf(job), Allocated: c.vector(1000)})
			in.Weights[namespaceOf(job)] = int64(1 + job%10%3)
		}
		in.Preemptor = drfref.Claim{Job: jobID(1), Request: c.vector(1000)}
		for range n {
			job, request := in.Jobs[c.IntN(len(in.Jobs))], c.vector(1000)
			add(job.Allocated, request, 1)
			in.Candidates = append(in.Candidates, drfref.Claim{Job: job.ID, Request: request})
		}
		return in
	})
}

// mixedEvents have 1,024 pairs of events on random ones of n jobs.
func mixedEvents(count, n int) family.Inputs[eventsCase] {
	return ledger.Generated(count, func(i int) drfref.LedgerIn {
		c := newCluster(i)
		in := drfref.LedgerIn{NamespaceOrder: true, Nodes: []resources{c.total}}
		for job := range n {
			tasks := []drfref.Task{{Status: drfref.Running, Request: c.vector(1000)}}
			in.Jobs = append(in.Jobs, drfref.LedgerJob{ID: jobID(job), Namespace: namespaceOf(job), Tasks: tasks})
		}
		for range 1024 {
			job, request := jobID(c.IntN(n)), c.vector(1000)
			in.Events = append(in.Events,
				drfref.Event{Op: drfref.Allocate, Job: &job, Request: request},
				drfref.Event{Op: drfref.Deallocate, Job: &job, Request: request})
		}
		return in
	})
}
