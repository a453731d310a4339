package sequences

import (
	"errors"
	"slices"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/kube"
	"github.com/schedkern/schedkern/kernels/kube/kuberef"
)

type kubeCall struct {
	Method     string
	Node       int
	Priority   int32
	Start, CPU int64
	Budgeted   bool
}

// A kubePair is a preemptor and some nodes, each loaded again after every change,
// and the same as the reference's cases.
type kubePair struct {
	preemptor kube.Preemptor
	nodes     []*kube.Node
	cases     []kuberef.VictimsIn
}

func newKubePair(nodes int) *kubePair {
	p := new(kubePair)
	for range nodes {
		p.nodes = append(p.nodes, must(kube.NewNode([]int64{12}, 8, nil)))
		p.cases = append(p.cases, kuberef.VictimsIn{Allocatable: kuberef.Resources{"cpu": 12}, MaxPods: 8, Budgets: []int64{0}})
	}
	p.preemptor = *must(kube.NewPreemptor(0, nil, []int64{0}))
	return p
}

func (p *kubePair) do(c kubeCall) error {
	request, pods := kuberef.Resources{"cpu": c.CPU}, p.cases[c.Node].Pods
	var err error
	switch c.Method {
	case "AddPod":
		pod := kuberef.Pod{Priority: int64(c.Priority), Start: &c.Start, Request: request}
		if c.Budgeted {
			pod.Budgets = []int{0}
		}
		err = refusedUnless(c.CPU >= 0, p.reset(c.Node, append(pods, pod)))
	case "RemovePod":
		err = p.reset(c.Node, pods[min(len(pods), 1):])
	case "Load": // the pod takes the place of the newer half, and a refusal leaves no room
		pods = append(pods[:len(pods)/2], kuberef.Pod{Priority: int64(c.Priority), Start: &c.Start, Request: request})
		in := &p.cases[c.Node]
		in.Allocatable, in.MaxPods, in.Pods = kuberef.Resources{"cpu": 6 + c.Start}, 4, pods
		err = refusedUnless(c.CPU >= 0, p.nodes[c.Node].Load([]int64{6 + c.Start}, 4, len(pods), func(i int) (kube.Pod, error) { return kubePod(pods[i]), nil }))
		if c.CPU < 0 {
			in.Allocatable, in.MaxPods, in.Pods = nil, 0, nil
		}
	case "Drain":
		err = p.reset(c.Node, nil)
	case "Wait": // Start stands for what the budget allows
		if err = refusedUnless(c.CPU >= 0, p.preemptor.Reset(c.Priority, []int64{c.CPU}, []int64{c.Start})); c.CPU >= 0 {
			for i := range p.cases {
				p.cases[i].Preemptor, p.cases[i].Budgets = kuberef.Preemptor{Priority: int64(c.Priority), Request: request}, []int64{c.Start}
			}
		}
	}
	victims, plan, planErr := p.preemptor.AppendPlan(nil, p.nodes)
	got := kuberef.Plan{Node: plan.Node, Victims: victims, Violations: plan.Violations}
	return errors.Join(err, planErr, same(got, must(kuberef.Preempt(slices.Values(p.cases)))))
}

func kubePod(pod kuberef.Pod) kube.Pod {
	importance := kube.Importance{Priority: int32(pod.Priority), Started: true, Start: *pod.Start}
	return kube.Pod{Importance: importance, Request: []int64{pod.Request["cpu"]}, Budgets: pod.Budgets}
}

// reset gives a node new pods, and the model too unless the node refuses them.
func (p *kubePair) reset(node int, pods []kuberef.Pod) error {
	err := p.nodes[node].Reset([]int64{12}, 8, lists.Map(pods, kubePod))
	if in := &p.cases[node]; err == nil {
		in.Allocatable, in.MaxPods, in.Pods = kuberef.Resources{"cpu": 12}, 8, pods
	}
	return err
}

func TestKubePreemptor(t *testing.T) {
	const nodes = 3
	follow(t, "Preemptor", fields{
		"Method":   methods("Drain", "AddPod", "AddPod", "AddPod", "AddPod", "RemovePod", "Load", "Wait"),
		"Node":     gen.IntRange(0, nodes-1),
		"Priority": gen.Int32Range(-1, 5),
		"Start":    gen.Int64Range(0, 2),
		"CPU":      gen.Int64Range(-1, 6),
		"Budgeted": gen.Bool(),
	}, func(int) func(kubeCall) error { return newKubePair(nodes).do })
}
