package drf

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/isa"
)

// Package drf has several ways to each of these answers. A binding times the
// direct one, and first holds the others to it, so that every case checks them all.

func bindShare(in drfref.ShareIn, set isa.Set) (call family.Call[drfref.ShareOut], err error) {
	b, err := newBuilder(set, in.Total, in.Allocated)
	if err != nil {
		return call, err
	}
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
	return call, checkBatch(b, in.Allocated, share)
}

// checkBatch computes a share in every lane of the widest vector and in a tail.
func checkBatch(b *builder, held resources, want float64) error {
	shares, err := b.pool.AppendShares(nil, b.byColumn(slices.Repeat([]resources{held}, 8+1)))
	for job, got := range shares {
		if math.Float64bits(got) != math.Float64bits(want) {
			return fmt.Errorf("as job %d of a batch the share is %v, but alone it is %v", job, got, want)
		}
	}
	return err
}

func bindJobOrder(in drfref.JobOrderIn, set isa.Set) (call family.Call[drfref.OrderOut], err error) {
	b, err := openPair(set, in.Total, drfref.Namespace{Allocated: in.Left}, drfref.Namespace{Allocated: in.Right})
	if err != nil {
		return call, err
	}
	pool, left, right := b.pool, b.jobs[0].Held, b.jobs[1].Held
	order := pool.Compare(left, right)
	if compared := b.ledger.CompareJobs(0, 1); compared != order {
		return call, fmt.Errorf("the order is %d, but a ledger says %d", order, compared)
	}
	sorted := drfref.JobsByShare(drfref.Shares(in.Total, []resources{in.Left, in.Right}))
	if err := family.Same("a ledger's order of the jobs", b.ledger.AppendJobOrder(nil), sorted); err != nil {
		return call, err
	}
	call.Run = func() error {
		order = pool.Compare(left, right)
		return nil
	}
	call.Out = func() drfref.OrderOut { return drfref.OrderOut{Order: order} }
	return call, nil
}

func bindNamespaceOrder(in drfref.NamespaceOrderIn, set isa.Set) (call family.Call[drfref.OrderOut], err error) {
	b, err := openPair(set, in.Total, in.Left, in.Right)
	if err != nil {
		return call, err
	}
	pool, left, right := b.pool, b.jobs[0].Held, b.jobs[1].Held
	leftWeight, rightWeight := b.weight(in.Left.Weight), b.weight(in.Right.Weight)
	order := pool.CompareWeighted(left, leftWeight, right, rightWeight)
	if compared := b.ledger.CompareNamespaces(0, 1); compared != order {
		return call, fmt.Errorf("the order is %d, but a ledger says %d", order, compared)
	}
	call.Run = func() error {
		order = pool.CompareWeighted(left, leftWeight, right, rightWeight)
		return nil
	}
	call.Out = func() drfref.OrderOut { return drfref.OrderOut{Order: order} }
	return call, nil
}

// openPair opens a ledger of two namespaces with one job each.
func openPair(set isa.Set, total resources, left, right drfref.Namespace) (*builder, error) {
	b, err := newBuilder(set, total, left.Allocated, right.Allocated)
	if err != nil {
		return nil, err
	}
	b.addJob("left", "left", left.Allocated)
	b.addJob("right", "right", right.Allocated)
	return b, b.open(true, map[string]int64{"left": b.weight(left.Weight), "right": b.weight(right.Weight)})
}
