package kube

import (
	"math/rand/v2"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kube"
	"github.com/schedkern/schedkern/kernels/kube/kuberef"
)

var workloads = []family.Workload{
	{
		Name: "kube-victims-110", Summary: "the victims among the 110 pods of one node",
		Elements: 110, Reloads: true, Setup: victimsOp.On(victims.Recorded("kube-victims-110")),
	},
	{
		Name: "kube-victims-110-budgets", Summary: "the victims among 110 pods, half of them under 5 disruption budgets",
		Elements: 110, Reloads: true, Setup: victimsOp.On(victims.Recorded("kube-victims-110-budgets")),
	},
	{
		Name: "kube-pick-100", Summary: "the best of 100 nodes, with their keys computed from lists of 4 victims",
		Elements: 100, Reloads: true, Setup: pickOp.On(pickNode.Recorded("kube-pick-100")),
	},
	{
		Name: "kube-hard-victims", Summary: "the victims on rotating nodes of 110 pods, with 2, 3, 5 and 8 resources and tied or skewed priorities",
		Elements: 110, HardVariantOf: "kube-victims-110", Reloads: true, Setup: victimsOp.On(victims.Generated(256, func(i int) kuberef.VictimsIn { return randomNode(i, 110, 0) })),
	},
	{
		Name: "kube-hard-budgets", Summary: "the victims on such rotating nodes, under 5 disruption budgets",
		Elements: 110, HardVariantOf: "kube-victims-110-budgets", Reloads: true, Setup: victimsOp.On(victims.Generated(256, func(i int) kuberef.VictimsIn { return randomNode(i, 110, 5) })),
	},
	{
		Name: "kube-hard-pick", Summary: "the best of 100 rotating nodes, with their keys computed from lists of 1 to 7 victims, often tied",
		Elements: 100, HardVariantOf: "kube-pick-100", Reloads: true, Setup: pickOp.On(pickNode.Generated(256, func(i int) kuberef.PickNodeIn { return randomCandidates(i, 100) })),
	},
	{
		Name: "kube-plan-500", Summary: "victims and the choice of node over 500 distinct nodes of 30 pods",
		Elements: 500, Setup: planOp.On(randomCluster(500, 30)),
	},
}

var curves = []family.Curve{
	{Name: "kube-plan", Unit: "nodes", Growth: "n", At: func(n int) family.Setup { return planOp.On(randomCluster(n, 10)) }},
	{Name: "kube-victims", Unit: "pods", Growth: "n log n", At: func(n int) family.Setup {
		return victims.On(victims.Generated(1, func(int) kuberef.VictimsIn { return randomNode(0, n, 5) }))
	}},
}

// priorityClasses are such as a cluster has: a few far apart, with pods tied in each.
var priorityClasses = []int64{0, 0, 0, 100, 1000, 1000, -10, 1_000_000, 2_000_000_000}

// randomNode returns the i-th of a series of full nodes, with 2, 3, 5 and 8
// resources in turn. The preemptor asks for about a tenth of each.
func randomNode(i, pods, budgets int) kuberef.VictimsIn {
	r := rand.New(rand.NewPCG(uint64(i), 0))
	names := []string{"cpu", "memory", "gpu", "fpga", "nic", "ssd", "hugepages", "licence"}[:[]int{2, 3, 5, 8}[i%4]]
	in := kuberef.VictimsIn{Allocatable: kuberef.Resources{}, MaxPods: int64(pods)}
	in.Preemptor = kuberef.Preemptor{Priority: 1_000_000, Request: kuberef.Resources{}}
	for budget := range budgets {
		in.Budgets = append(in.Budgets, int64(budget))
	}
	for range pods {
		pod := kuberef.Pod{
			Priority: priorityClasses[r.IntN(len(priorityClasses))],
			Start:    ptr.To(1.8e18 + r.Int64N(1<<(30+r.IntN(24)))),
			Request:  kuberef.Resources{},
		}
		for _, name := range names {
			pod.Request[name] = r.Int64N(1000)
			in.Allocatable[name] += pod.Request[name]
			in.Preemptor.Request[name] += 50
		}
		if budgets > 0 && r.IntN(2) == 0 {
			pod.Budgets = []int{r.IntN(budgets)}
		}
		in.Pods = append(in.Pods, pod)
	}
	return in
}

func randomCandidates(i, n int) kuberef.PickNodeIn {
	r := rand.New(rand.NewPCG(uint64(i), 1))
	in := kuberef.PickNodeIn{Candidates: make([]kuberef.Candidate, n)}
	for c := range in.Candidates {
		priority := 100 * r.Int64N(2)
		for range 1 + r.IntN(7) {
			victim := kuberef.Victim{Priority: priority, Start: ptr.To(r.Int64())}
			in.Candidates[c].Victims = append(in.Candidates[c].Victims, victim)
			priority -= 100 * r.Int64N(2)
		}
		in.Candidates[c].Violations = r.Int64N(4) / 3
	}
	return in
}

// A cluster makes its nodes one at a time, since a large cluster of maps would
// fill memory. All have one preemptor and one list of budgets, and the first
// names every resource.
type cluster struct {
	nodes int
	node  func(i int) kuberef.VictimsIn
}

// randomCluster has distinct nodes of 3 resources, with 5 budgets.
func randomCluster(nodes, pods int) family.Inputs[cluster] {
	return family.Given(cluster{nodes, func(i int) kuberef.VictimsIn { return randomNode(4*i+1, pods, 5) }})
}

// planOp is preemption over a whole cluster.
var planOp = family.Operation[cluster]{Reference: referencePlan, Fast: fastPlan}

func referencePlan(c cluster) (family.Op, error) {
	nodes, err := family.Generated(c.nodes, c.node)()
	run := func() error {
		_, err := kuberef.Preempt(slices.Values(nodes))
		return err
	}
	return family.Op{Run: run, Check: run}, err
}

func fastPlan(c cluster, _ isa.Set) (family.Op, error) {
	b, nodes := newBuilder(c.node(0)), make([]*kube.Node, 0, c.nodes)
	preemptor := b.preemptor(c.node(0))
	want, err := kuberef.Preempt(func(yield func(kuberef.VictimsIn) bool) {
		for i := range c.nodes {
			in := c.node(i)
			if nodes = append(nodes, b.node(in)); !yield(in) {
				return
			}
		}
	})
	b.fail(err)
	var victims []int
	var plan kube.Plan
	run := func() (err error) {
		victims, plan, err = preemptor.AppendPlan(victims[:0], nodes)
		return err
	}
	return family.Checked(run, func() error { return samePlan(victims, plan, want) }), b.err
}
