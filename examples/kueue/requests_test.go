package kueue_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kueue/pkg/resources"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

func asMap(r props.Resources) resources.MapRequests {
	requests := resources.MapRequests{}
	for name, amount := range r {
		requests[corev1.ResourceName(name)] = amount
	}
	return requests
}

func asSlice(r props.Resources) *resources.SliceRequests {
	requests := &resources.SliceRequests{}
	requests.Add(asMap(r))
	return requests
}

type fit[R resources.Requests] struct{ request, free R }

func countIn[R resources.Requests](convert func(props.Resources) R) props.Suite {
	return props.Count[fit[R]]{
		Build: func(o props.Offer) fit[R] { return fit[R]{convert(o.Request), convert(o.Node.Free())} },
		Count: func(f fit[R]) (int64, error) { return int64(f.request.CountIn(f.free)), nil },
	}
}

func TestMapCountIn(t *testing.T) {
	props.Test(t, countIn(asMap), props.WaiveIf(props.CountMaximal, "the count is cut to 32 bits before it is clamped", func(o props.Offer) bool {
		for name, amount := range o.Request {
			if amount > 0 && o.Node.Free()[name]/amount > math.MaxInt32 {
				return true
			}
		}
		return false
	}))
}

func TestSliceCountIn(t *testing.T) { props.Test(t, countIn(asSlice)) }

func TestCountInAgrees(t *testing.T) {
	props.Test(t, props.Agreement[props.Offer, int32]{
		Gen:       props.Shape{Max: 1 << 30}.Offer,
		Reference: func(o props.Offer) (int32, error) { return asMap(o.Request).CountIn(asMap(o.Node.Free())), nil },
		Candidate: func(o props.Offer) (int32, error) { return asSlice(o.Request).CountIn(asSlice(o.Node.Free())), nil },
	}, props.WaiveIf(props.AgreementSame, "a request of only zeros fits 2^31-1 times as a map, and 0 times as a slice", func(o props.Offer) bool {
		return !slices.ContainsFunc(slices.Collect(maps.Values(o.Request)), func(amount int64) bool { return amount > 0 })
	}))
}

func TestSliceCountInDoesNotAllocate(t *testing.T) {
	type input = fit[*resources.SliceRequests]
	props.Test(t, props.NoAlloc[input]{
		Gen: func(s *draw.Source) input {
			o := props.Shape{}.Offer(s)
			return input{asSlice(o.Request), asSlice(o.Node.Free())}
		},
		Call: func(f input) { f.request.CountIn(f.free) },
	})
}

func TestClone(t *testing.T) {
	props.Test(t, props.Copy[resources.Requests]{
		Gen: func(s *draw.Source) resources.Requests {
			amounts := props.Shape{}.Node(s).Capacity
			return draw.OneOf[resources.Requests](s, asMap(amounts), asSlice(amounts))
		},
		Clone: resources.Requests.Clone,
	})
}

func TestSliceAddAndSub(t *testing.T) {
	props.Test(t, props.Ledger[*resources.SliceRequests, props.Task]{
		Build:   func(n props.Node) *resources.SliceRequests { return asSlice(n.Used) },
		Add:     func(used *resources.SliceRequests, t props.Task) { used.Add(asSlice(t.Request)) },
		Release: func(used *resources.SliceRequests, t props.Task) { used.Sub(asSlice(t.Request)) },
	})
}

func TestLazyAddAndSub(t *testing.T) {
	props.Test(t, props.Ledger[*resources.LazyRequests, props.Task]{
		Build:   func(n props.Node) *resources.LazyRequests { return new(resources.NewLazyRequests(asSlice(n.Free()))) },
		Add:     func(free *resources.LazyRequests, t props.Task) { free.Sub(asSlice(t.Request)) },
		Release: func(free *resources.LazyRequests, t props.Task) { free.Add(asSlice(t.Request)) },
		View:    func(free *resources.LazyRequests) any { return resources.ToMapRequests(free.Get()) },
	}, props.Waive(props.LedgerRestores, "a balance of exactly zero is read as never written"))
}
