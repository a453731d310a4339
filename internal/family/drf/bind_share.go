package drf

import (
	"math"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/isa"
)

func bindShare(in drfref.ShareIn, set isa.Set) (call family.Call[drfref.ShareOut], err error) {
	b := newBuilder(set, in.Total, in.Allocated)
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
	b := newBuilder(set, in.Total, in.Left, in.Right)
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
	b := newBuilder(set, in.Total, in.Left.Allocated, in.Right.Allocated)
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
