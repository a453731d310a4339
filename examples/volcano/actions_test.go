package volcano_test

import (
	"maps"
	"slices"
	"testing"

	"volcano.sh/volcano/pkg/scheduler/api"
	"volcano.sh/volcano/pkg/scheduler/framework"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/k8s"
)

// decide runs one session with Volcano's default actions and some more. It reads what they did from the states of the tasks.
func decide(plugins string, more ...string) func(cluster.Cluster) (cluster.Decision, error) {
	return func(c cluster.Cluster) (d cluster.Decision, _ error) {
		ssn := session(k8s.Volcano(c), plugins)
		for _, name := range append([]string{"enqueue", "allocate", "backfill"}, more...) {
			action, _ := framework.GetAction(name)
			action.Execute(ssn)
		}
		for _, id := range slices.Sorted(maps.Keys(ssn.Jobs)) {
			for _, uid := range slices.Sorted(maps.Keys(ssn.Jobs[id].Tasks)) {
				switch task := ssn.Jobs[id].Tasks[uid]; {
				case task.Status == api.Binding:
					d.Bind = append(d.Bind, cluster.Binding{Pod: task.Name, Node: task.NodeName})
				case task.Status == api.Releasing && task.Pod.DeletionTimestamp == nil:
					d.Evict = append(d.Evict, task.Name)
				}
			}
		}
		return d, nil
	}
}

func place(plugins string) func(cluster.Cluster) ([]cluster.Binding, error) {
	return func(c cluster.Cluster) ([]cluster.Binding, error) {
		d, err := decide(plugins)(c)
		return d.Bind, err
	}
}

// anyJob makes a waiver's test of a cluster from a test of one job.
func anyJob(test func(cluster.Job) bool) func(cluster.Cluster) bool {
	return func(c cluster.Cluster) bool { return slices.ContainsFunc(c.Jobs, test) }
}

func TestAllocate(t *testing.T) {
	gatedBestEffort := func(job cluster.Job) bool {
		return job.MinPods > 1 && slices.ContainsFunc(job.Pods, func(p cluster.Pod) bool { return p.Gated && newResource(p.Request).IsEmpty() })
	}
	props.Test(t, cluster.Placement[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Gangs | cluster.Gates | cluster.Terminating},
		Place: place("{name: priority}, {name: gang}, {name: drf}, {name: binpack}"),
	}, props.Cases(200), props.Print(k8s.Volcano),
		props.WaiveIf(cluster.GangMinimum, "a gated pod without requests counts as ready", anyJob(gatedBestEffort)))
}

func TestPredicates(t *testing.T) {
	props.Test(t, cluster.Placement[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Selectors | cluster.Spread | cluster.Cordons},
		Place: place("{name: gang}, {name: predicates}, {name: nodeorder}"),
	}, props.Cases(200), props.Print(k8s.Volcano))
}

func TestFairness(t *testing.T) {
	props.Test(t, cluster.Fairness[cluster.Cluster]{Schedule: decide("{name: gang}, {name: drf}")},
		props.Claim(cluster.FairnessPareto, cluster.FairnessEnvyFree, cluster.FairnessSharingIncentive), props.Cases(40))
}

// As in Volcano's Helm chart, gang and drf have no say in the victims.
// A pod's nominated node is not kept between cycles, so what Volcano would evict once is evicted again.
func TestCycle(t *testing.T) {
	const reason = "allocate does not put a gang of unlike pods where preempt made room"
	unlike := anyJob(func(job cluster.Job) bool {
		return job.MinPods > 1 && slices.ContainsFunc(job.Pods, func(p cluster.Pod) bool { return !maps.Equal(p.Request, job.Pods[0].Request) })
	})
	props.Test(t, cluster.Cycle[cluster.Cluster]{
		Shape:    cluster.Shape{With: cluster.Gangs},
		Schedule: decide("{name: priority}, {name: gang, enablePreemptable: false}, {name: drf, enablePreemptable: false}, {name: binpack}", "preempt"),
	}, props.Claim(props.PlacementComplete), props.Cases(30), props.Print(k8s.Volcano),
		props.WaiveIf(cluster.CycleEvictsForUse, reason, unlike), props.WaiveIf(cluster.CycleRests, reason, unlike))
}
