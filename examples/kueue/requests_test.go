package kueue_test

import (
	"maps"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/resources"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/amounts"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/k8s"
)

func asMap(r props.Resources) resources.MapRequests {
	return props.ResourcesAs[resources.MapRequests](r)
}

func asSlice(r props.Resources) *resources.SliceRequests {
	requests := &resources.SliceRequests{}
	requests.Add(asMap(r))
	return requests
}

// vectors is the suite for one of Kueue's two kinds of requests, which add in place.
func vectors(build func(props.Resources) resources.Requests) props.Suite {
	type vector = resources.Requests
	onCopy := func(change func(a, b vector)) func(a, b vector) vector {
		return func(a, b vector) vector {
			a = a.Clone()
			change(a, b)
			return a
		}
	}
	return amounts.Vectors[vector]{
		Build: build, Add: onCopy(vector.Add), Sub: onCopy(vector.Sub), Overdraw: true,
		Amount: func(v vector, name string) float64 { return float64(v.GetValue(corev1.ResourceName(name))) },
	}
}

func TestAddAndSub(t *testing.T) {
	props.Test(t, vectors(func(r props.Resources) resources.Requests { return asMap(r) }), props.Claim(amounts.VectorsAbsentIsZero), props.Cases(500))
	props.Test(t, vectors(func(r props.Resources) resources.Requests { return asSlice(r) }), props.Claim(amounts.VectorsAbsentIsZero), props.Cases(500))
}

func TestResourceValue(t *testing.T) {
	for name, unit := range map[corev1.ResourceName]resource.Quantity{"cpu": resource.MustParse("1m"), "memory": resource.MustParse("1")} {
		t.Run(string(name), func(t *testing.T) {
			props.Test(t, amounts.Conversion[int64]{Unit: unit.String(), Parse: func(text string) (int64, error) {
				quantity, err := resource.ParseQuantity(text)
				return resources.ResourceValue(name, quantity), err
			}}, props.Claim(amounts.ConversionRoundsUp), props.WaiveIf(amounts.ConversionNoWrap, "huge-request-is-nothing", func(text string) bool {
				quantity := resource.MustParse(text)
				return quantity.AsApproximateFloat64()/unit.AsApproximateFloat64() > 9.2e18
			}))
		})
	}
}

func TestWorkloadRequests(t *testing.T) {
	props.Test(t, amounts.Requests[*corev1.Pod]{
		Build: k8s.Pod[*corev1.Pod, amounts.Pod], PodLevel: true, Shape: props.Shape{MaxItems: 3},
		Request: func(pod *corev1.Pod) (props.Resources, error) {
			podSet := kueue.PodSet{Count: 1, Template: corev1.PodTemplateSpec{Spec: pod.Spec}}
			total := workload.NewInfo(&kueue.Workload{Spec: kueue.WorkloadSpec{PodSets: []kueue.PodSet{podSet}}}).TotalRequests[0].Requests
			return props.Resources{"cpu": total["cpu"], "memory": total["memory"], "gpu": total["nvidia.com/gpu"]}, nil
		},
	}, props.Cases(300), props.Print(k8s.Core[amounts.Pod]))
}

type fit[R resources.Requests] struct{ request, free R }

func countIn[R resources.Requests](convert func(props.Resources) R) props.Suite {
	return props.Count[fit[R]]{
		Build: func(o props.Offer) fit[R] { return fit[R]{convert(o.Request), convert(o.Node.Free())} },
		Count: func(f fit[R]) (int64, error) { return int64(f.request.CountIn(f.free)), nil },
	}
}

func TestMapCountIn(t *testing.T) {
	past32Bits := func(o props.Offer) bool {
		for name, amount := range o.Request {
			if count := o.Node.Free()[name] / max(amount, 1); amount > 0 && count != int64(int32(count)) {
				return true
			}
		}
		return false
	}
	props.Test(t, countIn(asMap), props.WaiveIf(props.CountMaximal, "count-wraps", past32Bits), props.WaiveIf(props.CountFits, "count-wraps", past32Bits))
}

func TestSliceCountIn(t *testing.T) { props.Test(t, countIn(asSlice)) }

func TestCountInAgrees(t *testing.T) {
	props.Test(t, props.Agreement[props.Offer, int32]{
		Gen:       props.Shape{Max: 1 << 30}.Offer,
		Reference: func(o props.Offer) (int32, error) { return asMap(o.Request).CountIn(asMap(o.Node.Free())), nil },
		Candidate: func(o props.Offer) (int32, error) { return asSlice(o.Request).CountIn(asSlice(o.Node.Free())), nil },
	}, props.Ignore("Name"), props.WaiveIf(props.AgreementSame, "counts-of-nothing-differ", func(o props.Offer) bool {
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
	}, props.Waive(props.LedgerRestores, "spent-capacity-comes-back"))
}
