package cluster

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// A BudgetIndex finds the disruption budgets of a pod without trying them all.
type BudgetIndex struct {
	cluster   *Cluster
	selectors []labels.Selector
	byLabel   map[label][]int // by one label that the budget requires, or by namespace alone
}

type label struct{ namespace, key, value string }

// IndexBudgets returns the index of c.Budgets.
func (c *Cluster) IndexBudgets() *BudgetIndex {
	x := &BudgetIndex{c, make([]labels.Selector, len(c.Budgets)), map[label][]int{}}
	for i, budget := range c.Budgets {
		// Up to v1.37, kube-scheduler takes an empty selector to cover no pod.
		selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
		if err != nil || budget.Spec.Selector == nil || selector.Empty() {
			continue
		}
		x.selectors[i] = selector
		rarest := label{namespace: budget.Namespace}
		for n, key := range slices.Sorted(maps.Keys(budget.Spec.Selector.MatchLabels)) {
			if l := (label{budget.Namespace, key, budget.Spec.Selector.MatchLabels[key]}); n == 0 || len(x.byLabel[l]) < len(x.byLabel[rarest]) {
				rarest = l
			}
		}
		x.byLabel[rarest] = append(x.byLabel[rarest], i)
	}
	return x
}

// Of returns the budgets that p's eviction would count against, as ascending
// indices of [Cluster.Budgets]. One that has already counted it is left out.
func (x *BudgetIndex) Of(p *Pod) (found []int) {
	if len(p.Labels) == 0 || len(x.byLabel) == 0 {
		return nil
	}
	try := func(l label) {
		for _, i := range x.byLabel[l] {
			if _, counted := x.cluster.Budgets[i].Status.DisruptedPods[p.Name]; !counted && x.selectors[i].Matches(labels.Set(p.Labels)) {
				found = append(found, i)
			}
		}
	}
	try(label{namespace: p.Namespace})
	for key, value := range p.Labels {
		try(label{p.Namespace, key, value})
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// Allowances returns how many more evictions each of [Cluster.Budgets] allows.
func (x *BudgetIndex) Allowances() (allowed []int64) {
	for _, budget := range x.cluster.Budgets {
		allowed = append(allowed, int64(max(budget.Status.DisruptionsAllowed, 0)))
	}
	return allowed
}
