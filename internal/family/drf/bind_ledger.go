package drf

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/isa"
)

// A cycle is a ledger with its events, and the shares that they last gave.
type cycle struct {
	*builder
	events []event

	jobSteps, namespaceSteps, jobShares, namespaceShares []float64
}

type event struct {
	op   drfref.Op
	task drf.Task
	job  int // -1 if there is none, or it is not known
}

func bindLedger(in drfref.LedgerIn, set isa.Set) (family.Call[drfref.LedgerOut], error) {
	c, err := newCycle(in, set)
	return family.Call[drfref.LedgerOut]{Run: c.run, Out: c.out}, err
}

func newCycle(in drfref.LedgerIn, set isa.Set) (*cycle, error) {
	if err := checkLimit(len(in.Nodes), kernels.MaxNodes, "MaxNodes"); err != nil {
		return nil, err
	}
	b := newBuilder(set, sum(in.Nodes...), ledgerVectors(in)...)
	if err := b.checkRows(len(in.Jobs), len(in.Events)); err != nil {
		return nil, err
	}
	// Summing could hide a negative amount, so each part is checked too.
	for _, node := range in.Nodes {
		b.check(node)
	}
	for _, job := range in.Jobs {
		for _, task := range job.Tasks {
			b.check(task.Request)
		}
		b.addJob(job.ID, job.Namespace, openingHolding(job))
	}
	if err := b.open(in.NamespaceOrder, nil); err != nil {
		return nil, err
	}
	c := &cycle{builder: b, events: make([]event, len(in.Events))}
	for i, e := range in.Events {
		c.events[i] = event{op: e.Op, job: -1}
		switch {
		case e.Op == drfref.Reopen:
			b.check(e.Request)
		case e.Job != nil && (e.Op == drfref.Allocate || e.Op == drfref.Deallocate):
			c.events[i].task, c.events[i].job = b.task(*e.Job, e.Request)
		default:
			b.fail(fmt.Errorf("%w: event %d lacks its op or its job", kernels.ErrOutOfRange, i))
		}
	}
	return c, b.err
}

func (c *cycle) run() error {
	c.ledger.Reset()
	c.jobSteps, c.namespaceSteps = c.jobSteps[:0], c.namespaceSteps[:0]
	for i := range c.events {
		if err := c.apply(&c.events[i]); err != nil {
			return err
		}
	}
	c.readShares()
	for _, shares := range [...][]float64{c.jobSteps, c.namespaceSteps, c.jobShares, c.namespaceShares} {
		if slices.Contains(shares, math.Inf(1)) {
			return errOverflow
		}
	}
	return nil
}

func (c *cycle) apply(e *event) error {
	switch e.op {
	case drfref.Reopen:
		c.ledger.Reset()
	case drfref.Allocate:
		c.ledger.Allocate(e.task)
	case drfref.Deallocate:
		if err := c.ledger.Deallocate(e.task); err != nil {
			return err
		}
	}
	if e.job >= 0 {
		c.jobSteps = append(c.jobSteps, c.ledger.JobShare(e.job))
		if len(c.namespaces) > 0 {
			c.namespaceSteps = append(c.namespaceSteps, c.ledger.NamespaceShare(c.jobs[e.job].Namespace))
		}
	}
	return nil
}

func (c *cycle) readShares() {
	c.jobShares, c.namespaceShares = c.jobShares[:0], c.namespaceShares[:0]
	for job := range c.jobs {
		c.jobShares = append(c.jobShares, c.ledger.JobShare(job))
	}
	for namespace := range c.namespaces {
		c.namespaceShares = append(c.namespaceShares, c.ledger.NamespaceShare(namespace))
	}
}

func (c *cycle) out() drfref.LedgerOut {
	return drfref.LedgerOut{
		JobSteps:       slices.Clone(c.jobSteps),
		NamespaceSteps: slices.Clone(c.namespaceSteps),
		Jobs:           lists.ToMap(lists.Keys(c.jobIndex), func(id string) (string, float64) { return id, c.jobShares[c.jobIndex[id]] }),
		Namespaces:     lists.ToMap(c.namespaces, func(name string) (string, float64) { return name, c.namespaceShares[c.namespaceIndex[name]] }),
	}
}

func bindVictims(in drfref.VictimsIn, set isa.Set) (call family.Call[drfref.VictimsOut], err error) {
	b := newBuilder(set, in.Total, victimsVectors(in)...)
	if err := b.checkRows(len(in.Jobs), len(in.Candidates)); err != nil {
		return call, err
	}
	for _, weight := range in.Weights {
		b.weight(&weight)
	}
	for _, job := range in.Jobs {
		b.addJob(job.ID, job.Namespace, job.Allocated)
	}
	if err := b.open(in.NamespaceOrder, in.Weights); err != nil {
		return call, err
	}
	preemptor, _ := b.task(in.Preemptor.Job, in.Preemptor.Request)
	candidates := make([]drf.Task, len(in.Candidates))
	for i, candidate := range in.Candidates {
		candidates[i], _ = b.task(candidate.Job, candidate.Request)
	}
	ledger, victims := b.ledger, make([]int, 0, len(candidates))
	call.Run = func() (err error) {
		victims, err = ledger.AppendVictims(victims[:0], preemptor, candidates)
		return err
	}
	call.Out = func() drfref.VictimsOut { return drfref.VictimsOut{Victims: slices.Clone(victims)} }
	return call, b.err
}
