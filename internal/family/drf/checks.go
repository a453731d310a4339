package drf

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/isa"
)

var shareChecks = []family.Check[drfref.ShareIn, drfref.ShareOut]{{Of: "Pool.AppendShares", Run: checkBatch}}

var jobOrderChecks = []family.Check[drfref.JobOrderIn, drfref.OrderOut]{
	{Of: "a Ledger's order of jobs", Run: checkJobsInLedger},
	{Of: "Filler", Run: checkFiller},
}

var namespaceOrderChecks = []family.Check[drfref.NamespaceOrderIn, drfref.OrderOut]{
	{Of: "Ledger.CompareNamespaces", Run: checkNamespacesInLedger},
}

// checkBatch computes the share in every lane of the widest vector and in a tail.
func checkBatch(t *shareTrial, set isa.Set) error {
	const jobs = 8 + 1
	b, err := newBuilder(set, t.In.Total, t.In.Allocated)
	if err != nil {
		return err
	}
	shares, err := b.pool.AppendShares(nil, b.byColumn(slices.Repeat([]resources{t.In.Allocated}, jobs)))
	for job, got := range shares {
		if math.Float64bits(got) != math.Float64bits(t.Out.Share) {
			return fmt.Errorf("as job %d of a batch the share is %v", job, got)
		}
	}
	return err
}

func checkJobsInLedger(t *family.Trial[drfref.JobOrderIn, drfref.OrderOut], set isa.Set) error {
	pair, err := openPair(jobSides.split(t.In), set)
	if err != nil {
		return err
	}
	sorted := drfref.JobsByShare(drfref.Shares(t.In.Total, []resources{t.In.Left, t.In.Right}))
	return cmp.Or(family.Same("CompareJobs", pair.CompareJobs(0, 1), t.Out.Order), family.Same("AppendJobOrder", pair.AppendJobOrder(nil), sorted))
}

func checkNamespacesInLedger(t *family.Trial[drfref.NamespaceOrderIn, drfref.OrderOut], set isa.Set) error {
	pair, err := openPair(t.In, set)
	if err != nil {
		return err
	}
	return family.Same("the order", pair.CompareNamespaces(0, 1), t.Out.Order)
}

// openPair opens a ledger of two namespaces with one job each.
func openPair(in drfref.NamespaceOrderIn, set isa.Set) (*drf.Ledger, error) {
	b, err := newBuilder(set, in.Total, in.Left.Allocated, in.Right.Allocated)
	if err != nil {
		return nil, err
	}
	b.addJob("left", "left", in.Left.Allocated)
	b.addJob("right", "right", in.Right.Allocated)
	err = b.open(true, map[string]int64{"left": b.weight(in.Left.Weight), "right": b.weight(in.Right.Weight)})
	return b.ledger, err
}

// checkFiller holds a Filler to the laws of progressive filling, on larger pools
// than those that a job order is asked to fill.
func checkFiller(t *family.Trial[drfref.JobOrderIn, drfref.OrderOut], _ isa.Set) error {
	if t.Draw().Index(fillEvery) > 0 {
		return family.ErrSkip
	}
	return checkFilling(&filling{source: t.Draw(), tasks: 1000, fill: fillFast}, func(f *filling) error {
		return cmp.Or(f.paretoEfficient(), f.envyFree(), f.rewardsSharing(), f.strategyProof())
	})
}

func fillFast(in drfref.FillIn) (out drfref.FillOut, err error) {
	b, err := newBuilder(isa.Best, in.Total, in.Demands...)
	if err != nil {
		return out, err
	}
	var demands [][]float64
	for _, demand := range in.Demands {
		demands = append(demands, b.vector(demand))
	}
	filler, err := drf.NewFiller(b.pool, demands)
	if err == nil {
		out.AtFirstRetirement, err = filler.AppendCounts(nil, drf.WhenOneRetires)
	}
	if err == nil {
		out.AtEnd, err = filler.AppendCounts(nil, drf.WhenAllRetire)
	}
	return out, err
}
