package kueue_test

import (
	"context"
	"testing"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/scheduler"
	"sigs.k8s.io/kueue/pkg/scheduler/flavorassigner"
	"sigs.k8s.io/kueue/pkg/scheduler/preemption"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/amounts"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/k8s"
)

// emptyClient lists nothing, so the cache knows only what it is given.
type emptyClient struct{ client.Client }

func (emptyClient) List(context.Context, client.ObjectList, ...client.ListOption) error { return nil }

// nominate takes the scheduler's steps for the workload that waits: it assigns flavors, and then looks for victims.
func nominate(c cluster.Cluster) (fits bool, victims []*preemption.Target) {
	log, objects, cache := logr.Discard(), k8s.Kueue(c), scheduler.New(emptyClient{})
	ctx := logr.NewContext(context.Background(), log)
	cache.AddOrUpdateResourceFlavor(log, k8s.All[*kueue.ResourceFlavor](objects)[0])
	for _, cohort := range k8s.All[*kueue.Cohort](objects) {
		must(cache.AddOrUpdateCohort(cohort))
	}
	for _, queue := range k8s.All[*kueue.ClusterQueue](objects) {
		must(cache.AddClusterQueue(ctx, queue))
	}
	var pending *workload.Info
	for _, w := range k8s.All[*kueue.Workload](objects) {
		if !cache.AddOrUpdateWorkload(log, w) {
			pending = workload.NewInfo(w)
			pending.ClusterQueue = kueue.ClusterQueueReference(w.Spec.QueueName)
		}
	}
	snapshot, err := cache.Snapshot(ctx)
	must(err)
	preemptor := preemption.New(nil, workload.Ordering{}, nil, nil, false, clock.RealClock{}, nil, nil, nil)
	oracle := preemption.NewOracle(preemptor, snapshot)
	assignment := flavorassigner.New(pending, snapshot.ClusterQueue(pending.ClusterQueue), snapshot.ResourceFlavors, false, oracle, nil).Assign(log, nil)
	if assignment.RepresentativeMode() == flavorassigner.Preempt {
		return false, preemptor.GetTargets(log, *pending, assignment, snapshot)
	}
	return assignment.RepresentativeMode() == flavorassigner.Fit, nil
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// asKueue makes each job a gang, as a workload is, and takes nodes out of the question.
func asKueue(c *cluster.Cluster) {
	for i, job := range c.Jobs {
		c.Jobs[i].MinPods = len(job.Pods)
	}
	for name, amount := range c.Demand("") {
		c.Nodes[0].Capacity[name] += amount
	}
}

func TestAdmissionInCohorts(t *testing.T) {
	props.Test(t, cluster.Admission[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Borrowing | cluster.Gangs}, Adjust: asKueue,
		Admit: func(c cluster.Cluster) (bool, error) {
			fits, _ := nominate(c)
			return fits, nil
		},
	}, props.Claim(cluster.AdmissionLends), props.Skip(cluster.GangMinimum), props.Cases(500), props.Print(k8s.Kueue))
}

func TestGetTargets(t *testing.T) {
	props.Test(t, cluster.Preemption[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Borrowing | cluster.Gangs, MaxNodes: 1}, Adjust: asKueue,
		Preempt: func(c cluster.Cluster) (d cluster.Decision, _ error) {
			_, victims := nominate(c)
			for _, victim := range victims {
				for _, pod := range victim.WorkloadInfo.Obj.Spec.PodSets {
					d.Evict = append(d.Evict, string(pod.Name))
				}
			}
			return d, nil
		},
		Eligible: func(preemptor, victim cluster.Job) bool {
			return victim.Queue != preemptor.Queue || victim.Priority < preemptor.Priority
		},
	}, props.Claim(props.VictimsSufficient, props.VictimsNeeded, cluster.VictimsUseful, cluster.ReclaimFromBranch), props.Cases(1500))
}

func TestWorkloadRequests(t *testing.T) {
	props.Test(t, amounts.Requests[*corev1.Pod]{
		Build: k8s.Pod[*corev1.Pod, amounts.Pod], PodLevel: true, Shape: props.Shape{MaxItems: 3},
		Request: func(pod *corev1.Pod) (props.Resources, error) {
			podSet := kueue.PodSet{Count: 1, Template: corev1.PodTemplateSpec{Spec: pod.Spec}}
			total := workload.NewInfo(&kueue.Workload{Spec: kueue.WorkloadSpec{PodSets: []kueue.PodSet{podSet}}}).TotalRequests[0].Requests
			return props.Resources{"cpu": total["cpu"], "memory": total["memory"], "gpu": total["nvidia.com/gpu"]}, nil
		},
	}, props.Cases(500), props.Print(k8s.Core[amounts.Pod]))
}
