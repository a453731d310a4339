package kueue_test

// Each example confirms a finding of docs/findings.md with Kueue's own names alone. Its output is the wrong answer.

import (
	"fmt"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/scheduler"
	"sigs.k8s.io/kueue/pkg/resources"
	"sigs.k8s.io/kueue/pkg/scheduler/preemption/common"
	"sigs.k8s.io/kueue/pkg/workload"
)

func Example_candidatesCycle() {
	admitted := func(uid types.UID, queue kueue.ClusterQueueReference, local kueue.LocalQueueName, usage float64, priority int32) *workload.Info {
		w := &kueue.Workload{Spec: kueue.WorkloadSpec{QueueName: local, Priority: &priority}}
		w.UID = uid
		return &workload.Info{Obj: w, ClusterQueue: queue, LocalQueueFSUsage: &usage}
	}
	before := func(a, b *workload.Info) bool {
		return common.CandidatesOrdering(logr.Discard(), true, a, b, "preemptor", now) < 0
	}
	a, b, c := admitted("a", "x", "x1", 1, 2), admitted("b", "x", "x2", 0, 0), admitted("c", "y", "y1", 0, 1)
	fmt.Println(before(a, b), before(b, c), before(c, a))
	// Output: true true true
}

func Example_spentCapacityComesBack() {
	oneGPU := resources.MapRequests{"gpu": 1}
	free := resources.NewLazyRequests(resources.NewRequestsFromMap(oneGPU))
	free.Sub(oneGPU)
	fmt.Println(free.Get().GetValue("gpu"))
	// Output: 1
}

func Example_countWraps() {
	fmt.Println(resources.MapRequests{"memory": 1}.CountIn(resources.MapRequests{"memory": 1 << 31}))
	// Output: 0
}

func Example_countsOfNothingDiffer() {
	nothing, free, asSlice := resources.MapRequests{"cpu": 0}, resources.MapRequests{"cpu": 1}, &resources.SliceRequests{}
	asSlice.Add(nothing)
	fmt.Println(nothing.CountIn(free), asSlice.CountIn(free))
	// Output: 2147483647 0
}

func Example_usageWraps() {
	memory := func(amount int64) workload.Usage {
		return workload.Usage{Quota: resources.FlavorResourceQuantities{{Flavor: "default", Resource: "memory"}: amount}}
	}
	noQuota := &scheduler.ClusterQueueSnapshot{ResourceNode: scheduler.NewResourceNode()}
	for range 3 {
		noQuota.AddUsage(memory(1 << 62))
	}
	fmt.Println(noQuota.Fits(memory(1)) == scheduler.FitsCheckOk)
	// Output: true
}
