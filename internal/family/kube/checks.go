package kube

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kube"
	"github.com/schedkern/schedkern/kernels/kube/kuberef"
)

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
