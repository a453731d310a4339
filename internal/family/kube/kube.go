// Package kube is the catalog's entry for kube-scheduler's preemption: the
// bindings of package kube to its cases, and their generators, laws and workloads.
package kube

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kube"
	"github.com/schedkern/schedkern/kernels/kube/kuberef"
	"github.com/schedkern/schedkern/kernels/resource"
)

// Family is the kube family.
var Family = family.Family{Name: "kube", Workloads: workloads, Curves: curves}

func init() { Family.Add(victims, pickNode) }

var victims = &family.Def[kuberef.VictimsIn, kuberef.VictimsOut]{
	Name:      "kube.victims",
	Summary:   "the pods that must leave one node",
	Reference: kuberef.Victims,
	Bind:      bindVictims,
	Generate:  drawVictims,
	Laws:      victimLaws,
	Checks:    []family.Check[kuberef.VictimsIn, kuberef.VictimsOut]{{Of: "Preemptor.AppendPlan", Run: checkPlan}},
	OnCluster: planCluster,
}

var pickNode = &family.Def[kuberef.PickNodeIn, kuberef.PickNodeOut]{
	Name:      "kube.pick_node",
	Summary:   "the node on which preemption costs least",
	Reference: kuberef.PickNode,
	Bind:      bindPickNode,
	Generate:  drawPickNode,
	Laws:      pickLaws,
	Checks:    []family.Check[kuberef.PickNodeIn, kuberef.PickNodeOut]{{Of: "PickNodeFunc", Run: checkPickFunc}},
	Permits:   permitsNode,
}

// A builder turns cases into the values of package kube. It keeps the first
// error, after which its results mean nothing.
type builder struct {
	columns resource.Columns
	row     []int64
	err     error
}

func (b *builder) fail(err error) { b.err = cmp.Or(b.err, err) }

// resourcesOf lists the resources that a case names.
func resourcesOf(in kuberef.VictimsIn) []string {
	requests := lists.Map(in.Pods, func(pod kuberef.Pod) kuberef.Resources { return pod.Request })
	return lists.Keys(append(requests, in.Allocatable, in.Preemptor.Request)...)
}

func newBuilder(in kuberef.VictimsIn) *builder {
	columns, err := resource.NewColumns(resourcesOf(in)...)
	if cells := columns.Len() * len(in.Pods); cells > kube.MaxCells { // before they are made
		err = fmt.Errorf("%w: %d amounts are past MaxCells (%d)", kernels.ErrTooLarge, cells, kube.MaxCells)
	}
	return &builder{columns: columns, err: err}
}

// vector leaves off trailing zeros, so that cases exercise short vectors too.
func (b *builder) vector(amounts kuberef.Resources) []int64 {
	vector, err := resource.Append(b.row[:0], b.columns, amounts)
	b.fail(err)
	b.row = vector
	return slices.Clone(lists.TrimZeros(vector))
}

func isInt32(priority int64) bool { return priority == int64(int32(priority)) }

func errPriority(priority int64) error {
	return fmt.Errorf("%w: priority %d is not an int32", kernels.ErrOutOfRange, priority)
}

func importance(priority int64, start *int64) kube.Importance {
	importance := kube.Importance{Priority: int32(priority), Started: start != nil}
	if start != nil {
		importance.Start = *start
	}
	return importance
}

func (b *builder) importance(priority int64, start *int64) kube.Importance {
	if !isInt32(priority) {
		b.fail(errPriority(priority))
	}
	return importance(priority, start)
}

func (b *builder) node(in kuberef.VictimsIn) *kube.Node {
	pods := lists.Map(in.Pods, func(pod kuberef.Pod) kube.Pod {
		return kube.Pod{Importance: b.importance(pod.Priority, pod.Start), Request: b.vector(pod.Request), Budgets: pod.Budgets, Disrupted: pod.Disrupted}
	})
	node, err := kube.NewNode(b.vector(in.Allocatable), in.MaxPods, pods)
	b.fail(err)
	return node
}

func (b *builder) preemptor(in kuberef.VictimsIn) *kube.Preemptor {
	preemptor, err := kube.NewPreemptor(b.importance(in.Preemptor.Priority, nil).Priority, b.vector(in.Preemptor.Request), in.Budgets)
	b.fail(err)
	return preemptor
}

func bindVictims(in kuberef.VictimsIn, _ isa.Set) (call family.Call[kuberef.VictimsOut], err error) {
	b := newBuilder(in)
	if b.err != nil {
		return call, b.err
	}
	node, preemptor := b.node(in), b.preemptor(in)
	if b.err != nil {
		return call, b.err
	}
	call = victimsCall(preemptor, node)
	if err := call.Run(); err != nil {
		return call, fmt.Errorf("%w: a pod names a budget that is not listed", err)
	}
	return call, nil
}

func victimsCall(preemptor *kube.Preemptor, node *kube.Node) (call family.Call[kuberef.VictimsOut]) {
	var victims []int
	var outcome kube.Outcome
	call.Run = func() (err error) {
		victims, outcome, err = preemptor.AppendVictims(victims[:0], node)
		return err
	}
	call.Out = func() kuberef.VictimsOut {
		return kuberef.VictimsOut{Status: kuberef.Status(outcome.Status.String()), Victims: slices.Clone(victims), Violations: outcome.Violations}
	}
	return call
}

// bindPickNode checks and copies the lists of victims. The call computes the keys.
func bindPickNode(in kuberef.PickNodeIn, _ isa.Set) (call family.Call[kuberef.PickNodeOut], err error) {
	if len(in.Candidates) > kernels.MaxNodes {
		return call, fmt.Errorf("%w: more than MaxNodes (%d) candidates", kernels.ErrTooLarge, kernels.MaxNodes)
	}
	var b builder
	candidates := make([]kube.Candidate, len(in.Candidates))
	for i, c := range in.Candidates {
		victims := lists.Map(c.Victims, func(v kuberef.Victim) kube.Importance { return b.importance(v.Priority, v.Start) })
		candidates[i], err = kube.NewCandidate(c.Violations, victims)
		if err = cmp.Or(b.err, err); err != nil {
			return call, fmt.Errorf("candidate %d: %w", i, err)
		}
	}
	var node int
	call.Run = func() error {
		node = kube.PickNode(candidates)
		return nil
	}
	call.Out = func() kuberef.PickNodeOut { return kuberef.PickNodeOut{Node: node} }
	return call, nil
}

func checkPickFunc(t *pickTrial, _ isa.Set) error {
	call, err := reloadPick(t.In)
	return cmp.Or(err, call.Run(), family.Same("the answer", call.Out(), t.Out))
}

// permitsNode allows any candidate that ties with the best. Such a one wins once
// it is listed first.
func permitsNode(in kuberef.PickNodeIn, got family.Answer[kuberef.PickNodeOut]) bool {
	node := got.Out.Node
	if got.Refusal != "" || node < 0 || node >= len(in.Candidates) {
		return false
	}
	out, err := kuberef.PickNode(kuberef.PickNodeIn{Candidates: slices.Concat(in.Candidates[node:], in.Candidates[:node])})
	return err == nil && out.Node == 0
}

// checkPlan holds the call for a whole cluster to the reference. Its cluster is
// variants of the case's node, if that is a small one.
func checkPlan(t *victimsTrial, _ isa.Set) error {
	in, n := t.In, len(t.In.Pods)
	t.Assume(n > 0 && n <= 16)
	var cluster []kuberef.VictimsIn
	for _, pods := range [][]kuberef.Pod{in.Pods, in.Pods[1:], in.Pods[:n-1], in.Pods} {
		in.Pods = pods
		cluster = append(cluster, in)
	}
	b := newBuilder(in)
	want, wantErr := kuberef.Preempt(slices.Values(cluster))
	victims, plan, err := b.preemptor(in).AppendPlan(nil, lists.Map(cluster, b.node))
	return cmp.Or(wantErr, b.err, err, samePlan(victims, plan, want))
}

func samePlan(victims []int, plan kube.Plan, want kuberef.Plan) error {
	return family.Same("the plan", kuberef.Plan{Node: plan.Node, Victims: victims, Violations: plan.Violations}, want)
}
