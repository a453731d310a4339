package drf

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
)

// The inputs of the workloads that have no recorded case.

func jobID(i int) string { return "job" + strconv.Itoa(i) }

func newJobs(total resources, n int, holding func(job int) resources) jobs {
	held := lists.Make(n, holding)
	return jobs{total, held, lists.Map(held, func(h resources) float64 { return shareOf(total, h) })}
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
