package kueue_test

// Each example confirms a finding of docs/findings.md with Kueue's own names and
// test builders. Its output is the wrong answer.

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/scheduler"
	"sigs.k8s.io/kueue/pkg/resources"
	"sigs.k8s.io/kueue/pkg/scheduler/preemption/common"
	build "sigs.k8s.io/kueue/pkg/util/testing/v1beta2"
	buildnode "sigs.k8s.io/kueue/pkg/util/testingjobs/node"
	"sigs.k8s.io/kueue/pkg/workload"
)

// cacheWithQueue has the ClusterQueue "queue", in no cohort, with a quota of 2 CPUs.
func cacheWithQueue(flavor *build.ResourceFlavorWrapper) *scheduler.Cache {
	cache := scheduler.New(emptyClient{})
	cache.AddOrUpdateResourceFlavor(log, flavor.Obj())
	must(cache.AddClusterQueue(ctx, build.MakeClusterQueue("queue").
		ResourceGroup(*build.MakeFlavorQuotas("default").Resource(corev1.ResourceCPU, "2").Obj()).
		Preemption(kueue.ClusterQueuePreemption{WithinClusterQueue: kueue.PreemptionPolicyLowerPriority}).Obj()))
	return cache
}

func inQueue(w *build.WorkloadWrapper) *workload.Info {
	info := workload.NewInfo(w.Obj())
	info.ClusterQueue = "queue"
	return info
}

func Example_loneQueuePanics() {
	defer func() { fmt.Println(recover()) }()
	cache := cacheWithQueue(build.MakeResourceFlavor("default"))
	for name, priority := range map[string]int32{"low": 0, "high": 1} {
		cache.AddOrUpdateWorkload(log, build.MakeWorkload(name, "default").Priority(priority).Request(corev1.ResourceCPU, "1").SimpleReserveQuota("queue", "default", now).Obj())
	}
	nominate(inQueue(build.MakeWorkload("new", "default").Priority(1).Request(corev1.ResourceCPU, "2")), snapshotOf(cache), fairSharing)
	// Output: runtime error: invalid memory address or nil pointer dereference
}

// Whichever workload runs, exactly one of the others may evict it.
func Example_preemptsInACircle() {
	type job struct {
		name, queue, cpus string
		priority          int32
	}
	jobs := []job{{"a", "x", "3", 0}, {"small", "y", "1", 0}, {"urgent", "y", "3", 1}}
	workloadOf := func(j job) *build.WorkloadWrapper {
		return build.MakeWorkload(j.name, "default").Priority(j.priority).Request(corev1.ResourceCPU, j.cpus)
	}
	quota := func(cpus string) kueue.FlavorQuotas {
		return *build.MakeFlavorQuotas("default").Resource(corev1.ResourceCPU, cpus).Obj()
	}
	policy := kueue.ClusterQueuePreemption{WithinClusterQueue: kueue.PreemptionPolicyLowerPriority, ReclaimWithinCohort: kueue.PreemptionPolicyAny}
	for _, running := range jobs {
		cache := scheduler.New(emptyClient{})
		cache.AddOrUpdateResourceFlavor(log, build.MakeResourceFlavor("default").Obj())
		must(cache.AddOrUpdateCohort(build.MakeCohort("all").ResourceGroup(quota("1")).Obj()))
		must(cache.AddClusterQueue(ctx, build.MakeClusterQueue("x").Cohort("all").ResourceGroup(quota("2")).Preemption(policy).Obj()))
		must(cache.AddClusterQueue(ctx, build.MakeClusterQueue("y").Cohort("all").ResourceGroup(quota("0")).Preemption(policy).FairWeight(resource.MustParse("2")).Obj()))
		cache.AddOrUpdateWorkload(log, workloadOf(running).SimpleReserveQuota(kueue.ClusterQueueReference(running.queue), "default", now).Obj())
		for _, waiting := range jobs {
			w := workload.NewInfo(workloadOf(waiting).Obj())
			w.ClusterQueue = kueue.ClusterQueueReference(waiting.queue)
			if _, victims := nominate(w, snapshotOf(cache), fairSharing); waiting != running && len(victims) > 0 {
				fmt.Println(waiting.name, "evicts", victims[0].WorkloadInfo.Obj.Name)
			}
		}
	}
	// Output:
	// small evicts a
	// urgent evicts small
	// a evicts urgent
}

func Example_snapshotLogPanics() {
	defer func() { fmt.Println(recover()) }()
	cache := cacheWithQueue(build.MakeResourceFlavor("default").TopologyName("nodes"))
	cache.AddOrUpdateTopology(log, build.MakeDefaultOneLevelTopology("nodes"))
	cache.TASCache().SyncNode(buildnode.MakeNode("n0").Label(corev1.LabelHostname, "n0").StatusAllocatable(resources.MapRequests{"cpu": 1000}.ToResourceList()).Ready().Obj())
	snapshotOf(cache).Log(log)
	// Output: runtime error: invalid memory address or nil pointer dereference
}

func Example_hugeRequestIsNothing() {
	for _, cpus := range []string{"3", "1E"} {
		snapshot := snapshotOf(cacheWithQueue(build.MakeResourceFlavor("default")))
		w := inQueue(build.MakeWorkload("new", "default").Request(corev1.ResourceCPU, cpus))
		assignment, _ := nominate(w, snapshot, nil)
		fmt.Println(cpus, w.TotalRequests[0].Requests, assignment.RepresentativeMode())
	}
	// Output:
	// 3 map[cpu:3000] NoFit
	// 1E map[cpu:0] Fit
}

func Example_emptyQueueNeedsTopology() {
	empty := scheduler.New(emptyClient{})
	must(empty.AddClusterQueue(ctx, build.MakeClusterQueue("queue").Obj()))
	for _, cache := range []*scheduler.Cache{cacheWithQueue(build.MakeResourceFlavor("default")), empty} {
		snapshot := snapshotOf(cache)
		assignment, _ := nominate(inQueue(build.MakeWorkload("new", "default")), snapshot, nil)
		fmt.Println(assignment.RepresentativeMode(), snapshot.ClusterQueue("queue").IsTASOnly())
	}
	// Output:
	// Fit false
	// NoFit true
}

func Example_candidatesCycle() {
	admitted := func(uid types.UID, queue kueue.ClusterQueueReference, local kueue.LocalQueueName, usage float64, priority int32) *workload.Info {
		w := &kueue.Workload{Spec: kueue.WorkloadSpec{QueueName: local, Priority: &priority}}
		w.UID = uid
		return &workload.Info{Obj: w, ClusterQueue: queue, LocalQueueFSUsage: &usage}
	}
	before := func(a, b *workload.Info) bool {
		return common.CandidatesOrdering(log, true, a, b, "preemptor", now) < 0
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
	fmt.Println(resources.MapRequests{"memory": 1}.CountIn(resources.MapRequests{"memory": -1<<31 - 1}))
	// Output:
	// 0
	// 2147483647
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
