package kube

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/kernels/kube/kuberef"
	"github.com/schedkern/schedkern/props/draw"
)

type victimsTrial = family.Trial[kuberef.VictimsIn, kuberef.VictimsOut]

var victimLaws = []family.Law[kuberef.VictimsIn, kuberef.VictimsOut]{
	{Name: "kube.victims_ranked", Says: "Victims are distinct, of lower priority than the preemptor, and in order of importance.", Check: victimsAreRanked},
	{Name: "kube.status", Says: "The status is ok exactly when there is a candidate and the preemptor fits without all of them.", Check: statusIsRight},
	{Name: "kube.fits", Says: "With the status ok, the preemptor fits beside the pods that are not victims.", Check: preemptorFits},
	{Name: "kube.minimal", Says: "Putting any one victim back makes the preemptor not fit.", Check: victimsAreMinimal},
	{Name: "kube.violations_bounded", Says: "There are no more violations than victims that draw on a budget.", Check: violationsAreBounded},
	{Name: "kube.budgets_kept", Says: "No budget is overdrawn by more victims than there are violations.", Check: budgetsAreKept},
	{Name: "kube.ample_budgets", Says: "Budgets that each allow every pod's eviction give the answer of no budgets.", Check: ampleBudgetsAreNone},
	{Name: "kube.budget_order", Says: "Renumbering the budgets changes nothing.", Check: budgetOrderIsFree},
	{Name: "kube.pod_order", Says: "With no ties in importance, reordering the pods gives the same pods.", Check: podOrderIsFree},
}

func compareImportance(a, b kuberef.Pod) int {
	late := func(p kuberef.Pod) []int64 {
		if p.Start == nil {
			return []int64{1}
		}
		return []int64{0, *p.Start}
	}
	return cmp.Or(cmp.Compare(b.Priority, a.Priority), slices.Compare(late(a), late(b)))
}

func victimsAreRanked(t *victimsTrial) error {
	pods, victims := t.In.Pods, t.Out.Victims
	for _, pod := range victims {
		t.Assert(pod >= 0 && pod < len(pods) && pods[pod].Priority < t.In.Preemptor.Priority, "%d is no pod of a lower priority", pod)
	}
	return cmp.Or(laws.Distinct(victims), laws.Sorted(victims, func(a, b int) int { return compareImportance(pods[a], pods[b]) }))
}

// A room is what a node has left for a request.
type room struct {
	request, free kuberef.Resources
	slots         int64
}

// roomWithout returns what is left once some pods have gone.
func roomWithout(in kuberef.VictimsIn, gone []int) room {
	r := room{in.Preemptor.Request, kuberef.Resources{}, in.MaxPods}
	left := make([]bool, len(in.Pods))
	for _, pod := range gone {
		left[pod] = true
	}
	for name := range in.Preemptor.Request {
		r.free[name] = in.Allocatable[name]
	}
	for i, pod := range in.Pods {
		if !left[i] {
			r = r.less(pod)
		}
	}
	return r
}

func (r room) less(pod kuberef.Pod) room {
	free := kuberef.Resources{}
	for name, amount := range r.free {
		free[name] = amount - pod.Request[name]
	}
	return room{r.request, free, r.slots - 1}
}

func (r room) Fits() bool {
	for name, amount := range r.request {
		if amount > max(r.free[name], 0) {
			return false
		}
	}
	return r.slots > 0
}

func (r room) Shortage() error {
	if r.Fits() {
		return nil
	}
	return fmt.Errorf("only %v is free", r)
}

func (r room) String() string { return fmt.Sprintf("%v and room for %d pods", r.free, r.slots) }

func statusIsRight(t *victimsTrial) error {
	candidates := slices.DeleteFunc(lists.Indices(len(t.In.Pods)), func(i int) bool { return t.In.Pods[i].Priority >= t.In.Preemptor.Priority })
	want := kuberef.VictimsOut{Status: kuberef.DoesNotFit}
	switch {
	case len(candidates) == 0:
		want.Status = kuberef.NoLowerPriority
	case roomWithout(t.In, candidates).Fits():
		want = kuberef.VictimsOut{Status: kuberef.OK, Victims: t.Out.Victims, Violations: t.Out.Violations}
	}
	return family.Same("out", t.Out, want)
}

func preemptorFits(t *victimsTrial) error {
	t.Assume(t.Out.Status == kuberef.OK)
	return laws.Sufficient(roomWithout(t.In, t.Out.Victims))
}

func victimsAreMinimal(t *victimsTrial) error {
	t.Assume(len(t.Out.Victims) > 0)
	r := roomWithout(t.In, t.Out.Victims)
	return laws.Minimal(t.Out.Victims, func(pod int) laws.Room { return r.less(t.In.Pods[pod]) })
}

func drawsOf(pod kuberef.Pod) []int {
	disrupted := slices.Sorted(slices.Values(pod.Disrupted))
	return slices.DeleteFunc(slices.Clone(pod.Budgets), func(budget int) bool {
		_, counted := slices.BinarySearch(disrupted, budget)
		return counted
	})
}

func violationsAreBounded(t *victimsTrial) error {
	drawing := 0
	for _, pod := range t.Out.Victims {
		drawing += min(len(drawsOf(t.In.Pods[pod])), 1)
	}
	t.Assert(t.Out.Violations >= 0 && t.Out.Violations <= drawing, "there are %d violations, and %d such victims", t.Out.Violations, drawing)
	return nil
}

// budgetsAreKept counts the victims that overdraw a budget even if only victims
// are counted against it. Each of them is protected, since protection counts all
// candidates. So without violations, no budget is overdrawn.
func budgetsAreKept(t *victimsTrial) error {
	t.Assume(len(t.Out.Victims) > 0 && len(t.In.Budgets) > 0)
	ranked := slices.SortedFunc(slices.Values(t.Out.Victims), func(a, b int) int {
		return cmp.Or(compareImportance(t.In.Pods[a], t.In.Pods[b]), cmp.Compare(a, b))
	})
	allowed, overdrawing := slices.Clone(t.In.Budgets), 0
	for _, pod := range ranked {
		overdraws := 0
		for _, budget := range drawsOf(t.In.Pods[pod]) {
			if allowed[budget]--; allowed[budget] < 0 {
				overdraws = 1
			}
		}
		overdrawing += overdraws
	}
	t.Assert(overdrawing <= t.Out.Violations, "%d victims overdraw a budget, but there are %d violations", overdrawing, t.Out.Violations)
	return nil
}

func ampleBudgetsAreNone(t *victimsTrial) error {
	t.Assume(len(t.In.Budgets) > 0)
	ample, none := t.In, t.In
	ample.Budgets = slices.Repeat([]int64{int64(len(t.In.Pods))}, len(t.In.Budgets))
	none.Budgets, none.Pods = nil, withBudgets(t.In.Pods, func([]int) []int { return nil })
	got, want := t.MustAsk(ample), t.MustAsk(none)
	t.Assert(got.Status == t.Out.Status, "ample budgets change the status")
	return family.Same("with ample budgets, the answer", got, want)
}

// withBudgets returns a copy of pods with each list of budgets rewritten.
func withBudgets(pods []kuberef.Pod, rewrite func([]int) []int) []kuberef.Pod {
	return lists.Edited(pods, func(pod *kuberef.Pod) { pod.Budgets, pod.Disrupted = rewrite(pod.Budgets), rewrite(pod.Disrupted) })
}

// permutation draws an order of the indices below n.
func permutation(s *draw.Source, n int) []int { return draw.Shuffled(s, lists.Indices(n)) }

func budgetOrderIsFree(t *victimsTrial) error {
	t.Assume(len(t.In.Budgets) >= 2)
	in, number := t.In, permutation(t.Draw(), len(t.In.Budgets))
	in.Budgets = make([]int64, len(number))
	for old, allowed := range t.In.Budgets {
		in.Budgets[number[old]] = allowed
	}
	in.Pods = withBudgets(in.Pods, func(budgets []int) []int { return slices.Sorted(slices.Values(lists.At(number, budgets))) })
	return t.SameOn(fmt.Sprintf("with the budgets renumbered as %v", number), in)
}

func podOrderIsFree(t *victimsTrial) error {
	ranked := slices.SortedFunc(slices.Values(t.In.Pods), compareImportance)
	distinct := slices.CompactFunc(ranked, func(a, b kuberef.Pod) bool { return compareImportance(a, b) == 0 })
	t.Assume(len(t.In.Pods) >= 2 && len(distinct) == len(t.In.Pods))
	in, order := t.In, permutation(t.Draw(), len(t.In.Pods))
	in.Pods = lists.At(in.Pods, order)
	out := t.MustAsk(in)
	unknown := func(pod int) bool { return pod < 0 || pod >= len(order) }
	t.Assert(!slices.ContainsFunc(out.Victims, unknown), "with the pods in the order %v, the victims are %v", order, out.Victims)
	out.Victims = lists.At(order, out.Victims)
	return family.Same(fmt.Sprintf("with the pods in the order %v, the answer in the old numbers", order), out, t.Out)
}

type pickTrial = family.Trial[kuberef.PickNodeIn, kuberef.PickNodeOut]

var pickLaws = []family.Law[kuberef.PickNodeIn, kuberef.PickNodeOut]{
	{Name: "kube.pick_fewest_violations", Says: "The node is a candidate with the fewest violations, or -1 if there is none.", Check: pickHasFewestViolations},
	{Name: "kube.pick_independent", Says: "Removing a candidate that was not picked leaves the best unchanged.", Check: pickIgnoresLosers},
	{Name: "kube.pick_any_order", Says: "Reordering the candidates only renumbers the best.", Check: pickIgnoresOrder},
}

func pickHasFewestViolations(t *pickTrial) error {
	candidates, node := t.In.Candidates, t.Out.Node
	if len(candidates) == 0 {
		return family.Same("node", node, -1)
	}
	t.Assert(node >= 0 && node < len(candidates), "there is no candidate %d", node)
	fewest := slices.MinFunc(candidates, func(a, b kuberef.Candidate) int { return cmp.Compare(a.Violations, b.Violations) })
	return family.Same("the node's violations", candidates[node].Violations, fewest.Violations)
}

func pickIgnoresLosers(t *pickTrial) error {
	t.Assume(len(t.In.Candidates) >= 2)
	n := len(t.In.Candidates)
	loser := (t.Out.Node + 1 + t.Draw().Index(n-1)) % n
	return picksAsWell(t, slices.DeleteFunc(lists.Indices(n), func(i int) bool { return i == loser }))
}

func pickIgnoresOrder(t *pickTrial) error {
	t.Assume(len(t.In.Candidates) >= 2)
	return picksAsWell(t, permutation(t.Draw(), len(t.In.Candidates)))
}

// picksAsWell asks again among some candidates, which include the one picked. The
// answer may be another, but only one that ties with it on every key.
func picksAsWell(t *pickTrial, among []int) error {
	out := t.MustAsk(kuberef.PickNodeIn{Candidates: lists.At(t.In.Candidates, among)})
	t.Assert(out.Node >= 0 && out.Node < len(among), "among candidates %v, the node is %d", among, out.Node)
	other := among[out.Node]
	t.Assert(keysOf(t.In.Candidates[other]) == keysOf(t.In.Candidates[t.Out.Node]), "among candidates %v, it picks %d", among, other)
	return nil
}

// keys is all that may tell two candidates apart.
type keys struct {
	violations, priority, sum, victims int64
	started                            bool
	start                              int64
}

func keysOf(c kuberef.Candidate) keys {
	k := keys{violations: c.Violations, priority: c.Victims[0].Priority}
	for _, v := range c.Victims {
		k.sum, k.victims = k.sum+v.Priority, k.victims+1
		if v.Priority == k.priority && v.Start != nil && (!k.started || *v.Start < k.start) {
			k.started, k.start = true, *v.Start
		}
	}
	return k
}
