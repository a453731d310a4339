package volcano_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"volcano.sh/volcano/pkg/scheduler/api"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/amounts"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/k8s"
)

type resource = *api.Resource

func newResource(r props.Resources) resource {
	return api.NewResource(k8s.ResourceList[corev1.ResourceList](r))
}

// amount undoes the thousandths in which Volcano counts a GPU.
func amount(r resource, name string) float64 {
	if name == "gpu" {
		return r.Get("nvidia.com/gpu") / 1000
	}
	return r.Get(corev1.ResourceName(name))
}

func vectors(absent api.DimensionDefaultValue) props.Suite {
	return amounts.Vectors[resource]{
		Build: newResource, Amount: amount, Always: []string{"cpu", "memory"}, Unlimited: absent == api.Infinity,

		Add:       func(a, b resource) resource { return a.Clone().Add(b) },
		Sub:       func(a, b resource) resource { return a.Clone().Sub(b) },
		Min:       func(a, b resource) resource { return a.Clone().MinDimensionResource(b, absent) },
		Max:       func(a, b resource) resource { a = a.Clone(); a.SetMaxResource(b); return a },
		Scale:     func(a resource, factor float64) resource { return a.Clone().Multi(factor) },
		Equal:     func(a, b resource) bool { return a.Equal(b, absent) },
		Less:      func(a, b resource) bool { return a.Less(b, absent) },
		LessEqual: func(a, b resource) bool { return a.LessEqual(b, absent) },
		AnyLess:   func(a, b resource) bool { return a.LessPartly(b, absent) },
		IsZero:    resource.IsEmpty,
	}
}

func onlyBListsGPU(in amounts.Operands[props.Resources]) bool {
	_, inA := in.A["gpu"]
	_, inB := in.B["gpu"]
	return inB && !inA
}

func TestResourceWhereAbsentIsZero(t *testing.T) {
	props.Test(t, vectors(api.Zero), props.Cases(500),
		props.WaiveIf(amounts.VectorsEqual, "Equal ranges over its receiver alone", onlyBListsGPU),
		props.WaiveIf(amounts.VectorsAnyLess, "absent is less than a listed 0", onlyBListsGPU))
}

func TestResourceWhereAbsentIsUnlimited(t *testing.T) {
	eitherAloneListsGPU := func(in amounts.Operands[props.Resources]) bool {
		return onlyBListsGPU(in) || onlyBListsGPU(amounts.Operands[props.Resources]{A: in.B, B: in.A})
	}
	props.Test(t, vectors(api.Infinity), props.Cases(500),
		props.WaiveIf(amounts.VectorsEqual, "Equal ignores its default", eitherAloneListsGPU),
		props.WaiveIf(amounts.VectorsMin, "MinDimensionResource applies its default to the argument alone", onlyBListsGPU))
}

func TestClone(t *testing.T) {
	props.Test(t, props.Copy[resource]{Clone: resource.Clone})
	props.Test(t, props.Copy[*api.TaskInfo]{
		Clone: (*api.TaskInfo).Clone,
		Gen:   func(s *draw.Source) *api.TaskInfo { return api.NewTaskInfo(k8s.DrawPod[*corev1.Pod](s)) },
	}, props.Cases(200), props.Ignore("Pod")) // the informer's, which nobody writes to
}

func TestGetPodResourceRequest(t *testing.T) {
	props.Test(t, amounts.Requests[*corev1.Pod]{
		Build: k8s.Pod[*corev1.Pod, amounts.Pod], PodLevel: true, Shape: props.Shape{MaxItems: 3, Max: 1 << 36},
		Request: func(pod *corev1.Pod) (props.Resources, error) {
			r := api.GetPodResourceRequest(pod)
			return props.Resources{"cpu": int64(r.MilliCPU), "memory": int64(r.Memory), "gpu": int64(amount(r, "gpu"))}, nil
		},
	}, props.Cases(500), props.Print(k8s.Core[amounts.Pod]),
		props.WaiveIf(amounts.RequestsCoverPeak, "a request for the pod as a whole is not read", func(p amounts.Pod) bool { return len(p.Request) > 0 }),
		props.WaiveIf(amounts.RequestsCoverPeak, "the overhead is not added to an init container", func(p amounts.Pod) bool {
			return len(p.Overhead) > 0 && slices.ContainsFunc(p.Init, func(c amounts.Container) bool { return !c.Sidecar })
		}))
}

func TestNodeAddAndRemoveTask(t *testing.T) {
	task := func(t props.Task) *api.TaskInfo { return api.NewTaskInfo(k8s.Pod[*corev1.Pod](t)) }
	props.Test(t, props.Ledger[*api.NodeInfo, props.Task]{
		Shape: props.Shape{Max: 1 << 36},
		Build: func(n props.Node) *api.NodeInfo { return api.NewNodeInfo(k8s.Node[*corev1.Node](n)) },
		Allocate: func(n *api.NodeInfo, t props.Task) bool {
			binding := task(t)
			binding.Status = api.Binding
			return n.AddTask(binding) == nil
		},
		Release: func(n *api.NodeInfo, t props.Task) { must(n.RemoveTask(task(t))) },
		View:    func(n *api.NodeInfo) any { return []resource{n.Idle, n.Used, n.Releasing, n.Pipelined} },
	}, props.Cases(200))
}

func TestBinpackScore(t *testing.T) {
	ssn := session(k8s.Objects{}, "{name: binpack, arguments: {binpack.resources: nvidia.com/gpu}}")
	props.Test(t, props.Score[props.Offer]{
		Shape: props.Shape{Max: 1 << 36}, Max: 100,
		Score: func(o props.Offer) (float64, error) {
			node := api.NewNodeInfo(k8s.Node[*corev1.Node](o.Node))
			node.Used = newResource(o.Node.Used)
			return ssn.NodeOrderFn(&api.TaskInfo{Resreq: newResource(o.Request)}, node)
		},
	}, props.Claim(props.ScorePacks), props.Cases(200))
}
