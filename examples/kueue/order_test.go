package kueue_test

import (
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/scheduler/preemption/common"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

var now = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// candidate draws an admitted workload. Those of one local queue share its usage.
func candidate(s *draw.Source) *workload.Info {
	clusterQueue, localQueue := s.Index(2), s.Index(2)
	wl := &kueue.Workload{}
	wl.UID = types.UID(s.Name())
	wl.Spec.QueueName = [][]kueue.LocalQueueName{{"a1", "a2"}, {"b1", "b2"}}[clusterQueue][localQueue]
	wl.Spec.Priority = new(int32(s.Int(-1<<31, 1<<31-1)))
	for _, condition := range []string{kueue.WorkloadQuotaReserved, kueue.WorkloadEvicted} {
		if s.Chance(0.3) {
			wl.Status.Conditions = append(wl.Status.Conditions, metav1.Condition{
				Type: condition, Status: metav1.ConditionTrue,
				LastTransitionTime: metav1.NewTime(now.Add(-time.Duration(s.Int(0, 3600)) * time.Second)),
			})
		}
	}
	return &workload.Info{
		Obj:               wl,
		ClusterQueue:      []kueue.ClusterQueueReference{"a", "b"}[clusterQueue],
		LocalQueueFSUsage: new(float64(localQueue)),
	}
}

func candidatesOrdering(admissionFairSharing bool) props.Suite {
	return props.Comparator[*workload.Info]{
		Gen: candidate,
		ID:  func(w *workload.Info) string { return string(w.Obj.UID) },
		Compare: func(a, b *workload.Info) int {
			return common.CandidatesOrdering(log, admissionFairSharing, a, b, "preemptor", now)
		},
	}
}

func TestCandidatesOrdering(t *testing.T) {
	props.Test(t, candidatesOrdering(false), props.Claim(props.ComparatorTotal))
}

func TestCandidatesOrderingWithAdmissionFairSharing(t *testing.T) {
	props.Test(t, candidatesOrdering(true), props.Claim(props.ComparatorTotal),
		props.WaiveIf(props.ComparatorTransitive, "candidates-cycle", func(all []*workload.Info) bool {
			return slices.ContainsFunc(all, func(w *workload.Info) bool { return w.ClusterQueue != all[0].ClusterQueue })
		}))
}

func FuzzCandidatesOrdering(f *testing.F) { props.Fuzz(f, candidatesOrdering(false)) }
