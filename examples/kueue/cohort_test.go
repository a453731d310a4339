package kueue_test

import (
	"slices"
	"testing"

	"k8s.io/utils/clock"
	config "sigs.k8s.io/kueue/apis/config/v1beta2"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/scheduler"
	"sigs.k8s.io/kueue/pkg/scheduler/flavorassigner"
	"sigs.k8s.io/kueue/pkg/scheduler/preemption"
	"sigs.k8s.io/kueue/pkg/webhooks"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/k8s"
)

// nominate takes the scheduler's steps for one workload: it assigns flavors, and then looks for victims.
func nominate(w *workload.Info, snapshot *scheduler.Snapshot, fair *config.FairSharing) (flavorassigner.Assignment, []*preemption.Target) {
	preemptor := preemption.New(nil, workload.Ordering{}, nil, fair, false, clock.RealClock{}, nil, nil, nil)
	oracle := preemption.NewOracle(preemptor, snapshot)
	assignment := flavorassigner.New(w, snapshot.ClusterQueue(w.ClusterQueue), snapshot.ResourceFlavors, fair != nil, oracle, nil).Assign(log, nil)
	if assignment.RepresentativeMode() != flavorassigner.Preempt {
		return assignment, nil
	}
	return assignment, preemptor.GetTargets(log, *w, assignment, snapshot)
}

// schedule stands in for Kueue's loop, which is not exported. It starts the first
// workload that fits, or that has victims.
func schedule(fair *config.FairSharing) func(cluster.Cluster) (cluster.Decision, error) {
	return func(c cluster.Cluster) (d cluster.Decision, _ error) {
		cache, waiting := load(k8s.Kueue(c))
		snapshot := snapshotOf(cache)
		for _, w := range waiting {
			assignment, victims := nominate(w, snapshot, fair)
			if assignment.RepresentativeMode() != flavorassigner.Fit && len(victims) == 0 {
				continue
			}
			for _, victim := range victims {
				for _, pod := range victim.WorkloadInfo.Obj.Spec.PodSets {
					d.Evict = append(d.Evict, string(pod.Name))
				}
			}
			for _, pod := range w.Obj.Spec.PodSets {
				d.Bind = append(d.Bind, cluster.Binding{Pod: string(pod.Name), Node: "n0"})
			}
			break
		}
		return d, nil
	}
}

// asWorkloads makes each job run whole or not at all.
func asWorkloads(c *cluster.Cluster) {
	for i, job := range c.Jobs {
		if runs := func(p cluster.Pod) bool { return p.Node != "" }; slices.ContainsFunc(job.Pods, runs) {
			c.Jobs[i].Pods = slices.DeleteFunc(job.Pods, func(p cluster.Pod) bool { return !runs(p) })
		}
		c.Jobs[i].MinPods = len(c.Jobs[i].Pods)
	}
}

// quotaOnly also takes the node out of the question.
func quotaOnly(c *cluster.Cluster) {
	asWorkloads(c)
	for name, amount := range c.Demand("") {
		c.Nodes[0].Capacity[name] += amount
	}
}

var (
	cohorts     = cluster.Shape{With: cluster.Borrowing | cluster.Limits | cluster.Weights | cluster.Gangs, MaxNodes: 1}
	fairSharing = &config.FairSharing{PreemptionStrategies: []config.PreemptionStrategy{config.LessThanOrEqualToFinalShare, config.LessThanInitialShare}}

	loneQueuePanics = props.WaiveIf(props.CallNoPanic, "lone-queue-panics", func(c cluster.Cluster) bool {
		return slices.ContainsFunc(c.Jobs, func(j cluster.Job) bool { return len(c.Path(j.Queue)) == 1 })
	})
)

func TestWebhooksAcceptTheObjects(t *testing.T) {
	for seed := range uint64(200) {
		objects := k8s.Kueue(cohorts.Tree(draw.NewSource(seed)))
		for _, queue := range k8s.All[*kueue.ClusterQueue](objects) {
			if errs := webhooks.ValidateClusterQueue(queue); len(errs) > 0 {
				t.Fatalf("%v in\n%v", errs, objects)
			}
		}
		for _, w := range k8s.All[*kueue.Workload](objects) {
			if errs := webhooks.ValidateWorkload(w, nil); len(errs) > 0 {
				t.Fatalf("%v in\n%v", errs, objects)
			}
		}
	}
}

func TestAssignInCohorts(t *testing.T) {
	noResources := func(c cluster.Cluster) bool { return len(c.Total()) == 0 }
	props.Test(t, cluster.Admission[cluster.Cluster]{
		Shape: cohorts, Adjust: quotaOnly,
		Admit: func(c cluster.Cluster) (bool, error) {
			d, err := schedule(nil)(c)
			return len(d.Bind) > 0 && len(d.Evict) == 0, err
		},
	}, props.Skip(cluster.GangMinimum), props.Cases(300), props.Print(k8s.Kueue),
		props.WaiveIf(cluster.AdmissionAdmits, "empty-queue-needs-topology", noResources),
		props.WaiveIf(cluster.AdmissionLends, "empty-queue-needs-topology", noResources))
}

func testGetTargets(t *testing.T, fair *config.FairSharing, options ...props.Option) {
	props.Test(t, cluster.Preemption[cluster.Cluster]{
		Shape: cohorts, Adjust: quotaOnly, Preempt: schedule(fair),
		Eligible: func(preemptor, victim cluster.Job) bool {
			return victim.Queue != preemptor.Queue || victim.Priority < preemptor.Priority
		},
	}, append(options, props.Cases(400), props.Print(k8s.Kueue),
		props.Claim(props.VictimsSufficient, props.VictimsNeeded, props.VictimsMinimal, cluster.VictimsUseful, cluster.GangSurvives, cluster.ReclaimFromBranch))...)
}

func TestGetTargets(t *testing.T) { testGetTargets(t, nil) }

func TestGetTargetsWithFairSharing(t *testing.T) { testGetTargets(t, fairSharing, loneQueuePanics) }

func TestCycle(t *testing.T) {
	props.Test(t, cluster.Cycle[cluster.Cluster]{Shape: cohorts, Adjust: quotaOnly, Schedule: schedule(nil)}, props.Cases(60), props.Print(k8s.Kueue))
}

func TestCycleWithFairSharing(t *testing.T) {
	mixedPriorities := func(c cluster.Cluster) bool {
		return slices.ContainsFunc(c.Jobs, func(high cluster.Job) bool {
			return slices.ContainsFunc(c.Jobs, func(low cluster.Job) bool { return low.Queue == high.Queue && low.Priority < high.Priority })
		})
	}
	props.Test(t, cluster.Cycle[cluster.Cluster]{Shape: cohorts, Adjust: quotaOnly, Schedule: schedule(fairSharing)},
		loneQueuePanics, props.WaiveIf(cluster.CycleRests, "preempts-in-a-circle", mixedPriorities), props.Cases(60), props.Print(k8s.Kueue))
}
