package kueue_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/hierarchy"
	"sigs.k8s.io/kueue/pkg/cache/scheduler"
	"sigs.k8s.io/kueue/pkg/resources"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

type clusterQueue = scheduler.ClusterQueueSnapshot

func usageOf(r props.Resources) workload.Usage {
	quota := resources.FlavorResourceQuantities{}
	for name, amount := range r {
		quota[resources.FlavorResource{Flavor: "default", Resource: corev1.ResourceName(name)}] = amount
	}
	return workload.Usage{Quota: quota}
}

// borrower is a queue with no quota of its own, in a cohort that lends the total.
func borrower(u props.Usage) *clusterQueue {
	tree := hierarchy.NewManager(func(name kueue.CohortReference) *scheduler.CohortSnapshot {
		return &scheduler.CohortSnapshot{
			Name: name, ResourceNode: scheduler.NewResourceNode(),
			Cohort: hierarchy.NewCohort[*clusterQueue, *scheduler.CohortSnapshot](),
		}
	})
	cq := &clusterQueue{Name: "queue", FairWeight: float64(u.Weight), ResourceNode: scheduler.NewResourceNode()}
	tree.AddClusterQueue(cq)
	tree.UpdateClusterQueueEdge(cq.Name, "cohort")
	for slot, total := range usageOf(u.Total).Quota {
		cq.ResourceNode.SubtreeQuota[slot], cq.Parent().ResourceNode.SubtreeQuota[slot] = 0, total
	}
	cq.AddUsage(usageOf(u.Used))
	return cq
}

func TestDominantResourceShare(t *testing.T) {
	props.Test(t, props.Share[*clusterQueue]{
		Shape: props.Shape{Weighted: true},
		Build: borrower,
		Share: func(cq *clusterQueue) (float64, error) { return cq.DominantResourceShare().PreciseWeightedShare(), nil },
	})
}

func TestCompareDRS(t *testing.T) {
	props.Test(t, props.Comparator[scheduler.DRS]{
		Gen: func(s *draw.Source) scheduler.DRS {
			return borrower(props.Shape{Weighted: true}.Usage(s)).DominantResourceShare()
		},
		Compare: scheduler.CompareDRS,
		Keys:    []props.Key[scheduler.DRS]{props.By(scheduler.DRS.PreciseWeightedShare)},
	})
}

func fits(cq *clusterQueue, r props.Resources) bool {
	return cq.Fits(usageOf(r)) == scheduler.FitsCheckOk
}

func TestFits(t *testing.T) {
	props.Test(t, props.Quota[props.Admission]{Admit: func(a props.Admission) (bool, error) {
		cq := borrower(props.Usage{Total: props.Resources{"memory": a.Limit}})
		for _, amount := range a.Held {
			cq.AddUsage(usageOf(props.Resources{"memory": amount}))
		}
		return fits(cq, props.Resources{"memory": a.Asked}), nil
	}}, props.Claim(props.QuotaExact), props.WaiveIf(props.QuotaNoWrap, "usage-wraps", func(a props.Admission) bool {
		var sum int64
		return slices.ContainsFunc(a.Held, func(amount int64) bool { sum += amount; return sum < 0 })
	}))
}

func TestAddAndRemoveUsage(t *testing.T) {
	props.Test(t, props.Ledger[*clusterQueue, props.Task]{
		Build:   func(n props.Node) *clusterQueue { return borrower(props.Usage{Used: n.Used, Total: n.Capacity}) },
		Try:     func(cq *clusterQueue, t props.Task) bool { return fits(cq, t.Request) },
		Add:     func(cq *clusterQueue, t props.Task) { cq.AddUsage(usageOf(t.Request)) },
		Release: func(cq *clusterQueue, t props.Task) { cq.RemoveUsage(usageOf(t.Request)) },
	})
}
