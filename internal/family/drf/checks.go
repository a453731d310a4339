package drf

import (
	"cmp"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/isa"
)

// checkBatch computes the share in every lane of the widest vector and in a tail.
func checkBatch(t *shareTrial, set isa.Set) error {
	const jobs = 8 + 1
	b := newBuilder(set, t.In.Total, t.In.Allocated)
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
	b := newBuilder(set, in.Total, in.Left.Allocated, in.Right.Allocated)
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
	b := newBuilder(isa.Best, in.Total, in.Demands...)
	filler, err := drf.NewFiller(b.pool, lists.Map(in.Demands, b.vector))
	if err == nil {
		out.AtFirstRetirement, err = filler.AppendCounts(nil, drf.WhenOneRetires)
	}
	if err == nil {
		out.AtEnd, err = filler.AppendCounts(nil, drf.WhenAllRetire)
	}
	return out, cmp.Or(b.err, err)
}
