package drf

import (
	"cmp"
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

func (r rule) bindShare(in drfref.ShareIn, set isa.Set) (call family.Call[drfref.ShareOut], err error) {
	b := r.newBuilder(set, in.Total, in.Allocated)
	pool, held := b.pool, b.vector(in.Allocated)
	if b.err != nil {
		return call, b.err
	}
	share, dominant := pool.Share(held)
	if math.IsInf(share, 0) {
		return call, errOverflow
	}
	call.Run = func() error {
		share, dominant = pool.Share(held)
		return nil
	}
	call.Out = func() drfref.ShareOut { return drfref.ShareOut{Share: share, Dominant: pool.Name(dominant)} }
	return call, nil
}

func bindJobOrder(in drfref.JobOrderIn, set isa.Set) (call family.Call[drfref.OrderOut], err error) {
	b := rule2020.newBuilder(set, in.Total, in.Left, in.Right)
	pool, left, right := b.pool, b.short(in.Left), b.short(in.Right)
	var out drfref.OrderOut
	call.Run = func() error {
		out.Order = pool.Compare(left, right)
		return nil
	}
	call.Out = func() drfref.OrderOut { return out }
	return call, b.err
}

func bindNamespaceOrder(in drfref.NamespaceOrderIn, set isa.Set) (call family.Call[drfref.OrderOut], err error) {
	b := rule2020.newBuilder(set, in.Total, in.Left.Allocated, in.Right.Allocated)
	pool, left, right := b.pool, b.short(in.Left.Allocated), b.short(in.Right.Allocated)
	leftWeight, rightWeight := b.weight(in.Left.Weight), b.weight(in.Right.Weight)
	var out drfref.OrderOut
	call.Run = func() error {
		out.Order = pool.CompareWeighted(left, leftWeight, right, rightWeight)
		return nil
	}
	call.Out = func() drfref.OrderOut { return out }
	return call, b.err
}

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

func (r rule) bindLedger(in drfref.LedgerIn, set isa.Set) (family.Call[drfref.LedgerOut], error) {
	c, err := r.newCycle(in, set)
	return family.Call[drfref.LedgerOut]{Run: c.run, Out: c.out}, err
}

func (r rule) newCycle(in drfref.LedgerIn, set isa.Set) (*cycle, error) {
	if err := checkLimit(len(in.Nodes), kernels.MaxNodes, "MaxNodes"); err != nil {
		return nil, err
	}
	b := r.newBuilder(set, sum(in.Nodes...), ledgerVectors(in)...)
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

func (r rule) bindVictims(in drfref.VictimsIn, set isa.Set) (call family.Call[drfref.VictimsOut], err error) {
	b := r.newBuilder(set, in.Total, victimsVectors(in)...)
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

// checkBatch computes the share in every lane of the widest vector and in a tail.
func (r rule) checkBatch(t *shareTrial, set isa.Set) error {
	const jobs = 8 + 1
	b := r.newBuilder(set, t.In.Total, t.In.Allocated)
	shares, err := b.pool.AppendShares(nil, b.byColumn(slices.Repeat([]resources{t.In.Allocated}, jobs)))
	for job, got := range shares {
		t.Assert(math.Float64bits(got) == math.Float64bits(t.Out.Share), "as job %d of a batch the share is %v", job, got)
	}
	return cmp.Or(b.err, err)
}

func checkJobsInLedger(t *jobOrderTrial, set isa.Set) error {
	pair := openPair(t.Witness, jobSides.split(t.In), set)
	sorted := drfref.JobsByShare(drfref.Shares(t.In.Total, []resources{t.In.Left, t.In.Right}))
	return cmp.Or(family.Same("CompareJobs", pair.CompareJobs(0, 1), t.Out.Order), family.Same("AppendJobOrder", pair.AppendJobOrder(nil), sorted))
}

func checkNamespacesInLedger(t *family.Trial[drfref.NamespaceOrderIn, drfref.OrderOut], set isa.Set) error {
	return family.Same("the order", openPair(t.Witness, t.In, set).CompareNamespaces(0, 1), t.Out.Order)
}

// openPair opens a ledger of two namespaces with one job each.
func openPair(w *family.Witness, in drfref.NamespaceOrderIn, set isa.Set) *drf.Ledger {
	b := rule2020.newBuilder(set, in.Total, in.Left.Allocated, in.Right.Allocated)
	b.addJob("left", "left", in.Left.Allocated)
	b.addJob("right", "right", in.Right.Allocated)
	w.Require(b.open(true, map[string]int64{"left": b.weight(in.Left.Weight), "right": b.weight(in.Right.Weight)}))
	return b.ledger
}

// checkFiller holds a Filler to the laws of progressive filling, on larger pools
// than those that a job order is asked to fill.
func checkFiller(t *jobOrderTrial, _ isa.Set) error {
	t.Assume(t.Draw().Index(fillEvery) == 0)
	return checkFilling(&filling{source: t.Draw(), tasks: 1000, fill: fillFast}, func(f *filling) error {
		return cmp.Or(f.paretoEfficient(), f.envyFree(), f.rewardsSharing(), f.strategyProof())
	})
}

func fillFast(in drfref.FillIn) (out drfref.FillOut, err error) {
	b := rule2020.newBuilder(isa.Best, in.Total, in.Demands...)
	filler, err := drf.NewFiller(b.pool, lists.Map(in.Demands, b.vector))
	if err == nil {
		out.AtFirstRetirement, err = filler.AppendCounts(nil, drf.WhenOneRetires)
	}
	if err == nil {
		out.AtEnd, err = filler.AppendCounts(nil, drf.WhenAllRetire)
	}
	return out, cmp.Or(b.err, err)
}
