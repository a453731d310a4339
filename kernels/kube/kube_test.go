package kube_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/kube"
	"github.com/schedkern/schedkern/kernels/kube/kuberef"
)

func wantVictims(t *testing.T, what string, p *kube.Preemptor, node *kube.Node, want ...int) {
	t.Helper()
	got, _, err := p.AppendVictims([]int{-1}, node)
	if err != nil || !slices.Equal(got, append([]int{-1}, want...)) {
		t.Errorf("%s: the victims are %v (%v), want %v after -1", what, got, err, want)
	}
}

func TestNodeChecksItsInput(t *testing.T) {
	widest, tooWide := make([]int64, kernels.MaxResources), make([]int64, kernels.MaxResources+1)
	for name, c := range map[string]struct {
		allocatable []int64
		maxPods     int64
		pods        []kube.Pod
		want        error
	}{
		"nothing":              {},
		"widest":               {widest, 0, []kube.Pod{{Request: widest}}, nil},
		"the largest sum":      {nil, 0, []kube.Pod{pod(0, math.MaxInt64-1), pod(0, 1)}, nil},
		"the last budget":      {nil, 0, []kube.Pod{{Budgets: []int{0, kernels.MaxItems - 1}, Disrupted: []int{1, 1}}}, nil},
		"too wide":             {tooWide, 0, nil, kernels.ErrTooLarge},
		"a request too wide":   {nil, 0, []kube.Pod{{Request: tooWide}}, kernels.ErrTooLarge},
		"too many pods":        {nil, 0, make([]kube.Pod, kernels.MaxItems+1), kernels.ErrTooLarge},
		"negative allocatable": {[]int64{-1}, 0, nil, kernels.ErrOutOfRange},
		"negative room":        {nil, -1, nil, kernels.ErrOutOfRange},
		"a negative request":   {nil, 0, []kube.Pod{pod(0, 5), pod(0, -1)}, kernels.ErrOutOfRange},
		"a sum past int64":     {nil, 0, []kube.Pod{pod(0, math.MaxInt64), pod(0, 1)}, kernels.ErrOutOfRange},
		"a negative budget":    {nil, 0, []kube.Pod{pod(0, 0, -1)}, kernels.ErrOutOfRange},
		"a budget too high":    {nil, 0, []kube.Pod{{Disrupted: []int{kernels.MaxItems}}}, kernels.ErrOutOfRange},
		"a budget twice":       {nil, 0, []kube.Pod{pod(0, 0, 1, 0, 1)}, kernels.ErrOutOfRange},
	} {
		node := check.Must(kube.NewNode([]int64{2}, 9, []kube.Pod{pod(2, 1), pod(1, 1)}))
		if check.Is(t, name, node.Reset(c.allocatable, c.maxPods, c.pods), c.want); c.want != nil {
			wantVictims(t, name+", once refused", check.Must(kube.NewPreemptor(9, []int64{1}, nil)), node, 1)
		}
	}
}

func TestPreemptorChecksItsInput(t *testing.T) {
	node, many := check.Must(kube.NewNode([]int64{2}, 9, []kube.Pod{pod(2, 1), pod(1, 1)})), make([]int64, kernels.MaxItems+1)
	for name, c := range map[string]struct {
		request, budgets []int64
		want             error
	}{
		"at the limits":      {many[:kernels.MaxResources], many[1:], nil},
		"too wide":           {many[:kernels.MaxResources+1], nil, kernels.ErrTooLarge},
		"too many budgets":   {nil, many, kernels.ErrTooLarge},
		"a negative request": {[]int64{-1}, nil, kernels.ErrOutOfRange},
		"a negative budget":  {nil, []int64{-1}, kernels.ErrOutOfRange},
	} {
		p := check.Must(kube.NewPreemptor(9, []int64{1}, nil))
		if check.Is(t, name, p.Reset(0, c.request, c.budgets), c.want); c.want != nil {
			wantVictims(t, name+", once refused", p, node, 1)
		}
	}
}

func TestNodesMustNameKnownBudgets(t *testing.T) {
	p := check.Must(kube.NewPreemptor(9, []int64{1}, []int64{0, 0}))
	good := check.Must(kube.NewNode([]int64{1}, 9, []kube.Pod{pod(0, 1, 1)}))
	wantVictims(t, "the last budget", p, good, 0)
	for _, bad := range []*kube.Node{
		nil,
		check.Must(kube.NewNode(nil, 9, []kube.Pod{pod(0, 1, 2)})),
		check.Must(kube.NewNode(nil, 9, []kube.Pod{{Disrupted: []int{2}}})),
	} {
		_, _, err := p.AppendVictims(nil, bad)
		check.Is(t, "AppendVictims", err, kernels.ErrOutOfRange)
		victims, plan, err := p.AppendPlan(nil, []*kube.Node{good, bad})
		if check.Is(t, "AppendPlan", err, kernels.ErrOutOfRange); len(victims) > 0 || plan.Node != -1 {
			t.Errorf("a refused plan is %+v with victims %v", plan, victims)
		}
	}
}

func TestNodeLimit(t *testing.T) {
	nodes := slices.Repeat([]*kube.Node{{}}, kernels.MaxNodes+1)
	_, _, err := new(kube.Preemptor).AppendPlan(nil, nodes)
	check.Is(t, "past the limit", err, kernels.ErrTooLarge)
	_, _, err = new(kube.Preemptor).AppendPlan(nil, nodes[1:])
	check.Is(t, "at the limit", err, nil)
	_, err = kuberef.PickNode(kuberef.PickNodeIn{Candidates: make([]kuberef.Candidate, kernels.MaxNodes+1)})
	check.Is(t, "the reference past the limit", err, kernels.ErrTooLarge)
}

func TestCandidates(t *testing.T) {
	one := []kube.Importance{{Priority: math.MaxInt32}}
	for name, c := range map[string]struct {
		violations int64
		victims    []kube.Importance
		want       error
	}{
		"no victims":          {0, nil, kernels.ErrOutOfRange},
		"negative violations": {-1, one, kernels.ErrOutOfRange},
		"rising priority":     {0, []kube.Importance{{}, {Priority: 1}}, kernels.ErrOutOfRange},
		"too many victims":    {0, make([]kube.Importance, kernels.MaxItems+1), kernels.ErrTooLarge},
	} {
		_, err := kube.NewCandidate(c.violations, c.victims)
		check.Is(t, name, err, c.want)
	}
	if got := kube.PickNode([]kube.Candidate{{}, check.Must(kube.NewCandidate(math.MaxInt64, one)), {}}); got != 1 {
		t.Errorf("of the worst candidate and two empty ones, %d is picked", got)
	}
}

func TestStartCountsOnlyIfStarted(t *testing.T) {
	early, late := pod(1, 1), pod(1, 1)
	early.Start, early.Started, late.Start, late.Started = -5, false, 5, false
	node := check.Must(kube.NewNode([]int64{2}, 9, []kube.Pod{late, early}))
	wantVictims(t, "two that have not started", check.Must(kube.NewPreemptor(9, []int64{1}, nil)), node, 1)
}

func TestUnknownStatus(t *testing.T) {
	if got := (kube.DoesNotFit + 1).String(); got != "kube.Status(3)" {
		t.Errorf("it prints as %q", got)
	}
}

// randomNode sets a node that is about full, and returns the same as a case.
func randomNode(r *rand.Rand, node *kube.Node, in kuberef.VictimsIn) kuberef.VictimsIn {
	pods := make([]kube.Pod, r.IntN(1<<r.IntN(7)))
	var cores int64
	for i := range pods {
		pods[i] = pod(r.Int32N(4)*r.Int32N(4), r.Int64N(4), r.Perm(3)[:r.IntN(3)]...)
		pods[i].Start = r.Int64N(3)
		cores += pods[i].Request[0]
		in.Pods = append(in.Pods, kuberef.Pod{
			Priority: int64(pods[i].Priority), Start: &pods[i].Start, Request: kuberef.Resources{"cpu": pods[i].Request[0]}, Budgets: pods[i].Budgets,
		})
	}
	in.Allocatable, in.MaxPods = kuberef.Resources{"cpu": cores + r.Int64N(3)}, int64(len(pods)+r.IntN(3))
	if err := node.Reset([]int64{in.Allocatable["cpu"]}, in.MaxPods, pods); err != nil {
		panic(err)
	}
	return in
}

// One preemptor and its nodes are reset for each cluster, so stale state would show.
func TestPlanAgreesWithTheReference(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var p kube.Preemptor
	stock := []*kube.Node{{}, {}, {}, {}, {}, {}}
	for range 1000 {
		shared := kuberef.VictimsIn{Budgets: []int64{r.Int64N(2), r.Int64N(4), r.Int64N(30)}}
		shared.Preemptor = kuberef.Preemptor{Priority: r.Int64N(11), Request: kuberef.Resources{"cpu": r.Int64N(1 << r.IntN(6))}}
		check.Is(t, "Reset", p.Reset(int32(shared.Preemptor.Priority), []int64{shared.Preemptor.Request["cpu"]}, shared.Budgets), nil)
		nodes := stock[:r.IntN(len(stock)+1)]
		var cluster []kuberef.VictimsIn
		for _, node := range nodes {
			cluster = append(cluster, randomNode(r, node, shared))
		}
		victims, plan, err := p.AppendPlan([]int{-1}, nodes)
		got := kuberef.Plan{Node: plan.Node, Victims: victims[1:], Violations: plan.Violations}
		if diff := cmp.Diff(check.Must(kuberef.Preempt(slices.Values(cluster))), got, cmpopts.EquateEmpty()); diff != "" || err != nil || victims[0] != -1 {
			t.Fatalf("the plan differs (%v):\n%s", err, diff)
		}
	}
}

func TestResetDoesNotAllocate(t *testing.T) {
	var node kube.Node
	var p kube.Preemptor
	pods, amounts := []kube.Pod{pod(1, 1, 1, 0), pod(2, 1, 1)}, []int64{1, 2}
	if allocs := testing.AllocsPerRun(5, func() { _, _ = node.Reset(amounts, 9, pods), p.Reset(9, amounts, amounts) }); allocs > 0 {
		t.Errorf("%v allocations", allocs)
	}
}

// At the limit, the node is refused only because it has negative room.
func TestMaxCells(t *testing.T) {
	const most = kube.MaxCells / kernels.MaxResources
	in := kuberef.VictimsIn{Allocatable: kuberef.Resources{}, MaxPods: -1}
	for i := range kernels.MaxResources {
		in.Allocatable[strconv.Itoa(i)] = 0
	}
	for pods, want := range map[int]error{most: kernels.ErrOutOfRange, most + 1: kernels.ErrTooLarge} {
		in.Pods = make([]kuberef.Pod, pods)
		check.Is(t, "NewNode", check.Err(kube.NewNode(make([]int64, kernels.MaxResources), -1, make([]kube.Pod, pods))), want)
		check.Is(t, "the reference", check.Err(kuberef.Victims(in)), want)
	}
}

// A few pods hold the GPUs, so that victims lie deep in the order, and starts differ
// in their last bits beside others that are far away, so that keys are close.
func TestLargeNodesAgreeWithTheReference(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	var p kube.Preemptor
	var node kube.Node
	violations := 0
	for range 1000 {
		pods, budgets, far := make([]kube.Pod, 1+r.IntN(140)), []int64{0, r.Int64N(4), r.Int64N(40)}, int64(math.MaxInt64-8)>>r.IntN(40)
		in, held := kuberef.VictimsIn{MaxPods: int64(len(pods) + r.IntN(2)), Budgets: budgets}, []int64{0, 0}
		for i := range pods {
			importance := kube.Importance{Priority: math.MinInt32 + r.Int32N(4), Started: r.IntN(9) > 0, Start: (r.Int64N(3)-1)*far + r.Int64N(8)}
			pods[i] = kube.Pod{Importance: importance, Request: []int64{r.Int64N(9), r.Int64N(20) / 19}, Budgets: r.Perm(3)[:r.IntN(3)]}
			held[0], held[1] = held[0]+pods[i].Request[0], held[1]+pods[i].Request[1]
			in.Pods = append(in.Pods, kuberef.Pod{Priority: int64(importance.Priority), Request: cpuAndGPU(pods[i].Request), Budgets: pods[i].Budgets})
			if importance.Started {
				in.Pods[i].Start = &importance.Start
			}
		}
		request := []int64{r.Int64N(1 + held[0]>>r.IntN(5)), r.Int64N(1 + min(held[1], 2))}
		in.Allocatable, in.Preemptor = cpuAndGPU(held), kuberef.Preemptor{Priority: math.MinInt32 + 3, Request: cpuAndGPU(request)}
		check.Is(t, "Reset", errors.Join(node.Reset(held, in.MaxPods, pods), p.Reset(math.MinInt32+3, request, budgets)), nil)
		victims, outcome, err := p.AppendVictims(nil, &node)
		got := kuberef.VictimsOut{Status: kuberef.Status(outcome.Status.String()), Victims: victims, Violations: outcome.Violations}
		if diff := cmp.Diff(check.Must(kuberef.Victims(in)), got, cmpopts.EquateEmpty()); diff != "" || err != nil {
			t.Fatalf("the victims differ (%v):\n%s", err, diff)
		}
		violations += min(outcome.Violations, 1)
	}
	if violations < 100 {
		t.Errorf("only %d nodes lose a protected pod", violations)
	}
}

func cpuAndGPU(v []int64) kuberef.Resources { return kuberef.Resources{"cpu": v[0], "gpu": v[1]} }
