package volcano_test

import (
	"maps"
	"slices"
	"testing"

	"volcano.sh/volcano/pkg/scheduler/api"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/k8s"
)

// decide runs one session, and reads what it did from the states of the tasks.
func decide(actions, plugins string) func(cluster.Cluster) (cluster.Decision, error) {
	return func(c cluster.Cluster) (d cluster.Decision, _ error) {
		ssn := session(k8s.Volcano(c), actions, plugins)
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
		d, err := decide("enqueue, allocate, backfill", plugins)(c)
		return d.Bind, err
	}
}

// noZeroLimits is for Volcano's reading of a capability of 0 cpu or memory, which is no limit.
func noZeroLimits(c *cluster.Cluster) {
	for _, q := range c.Queues {
		maps.DeleteFunc(q.Limit, func(name string, amount int64) bool { return name != "gpu" && amount == 0 })
	}
}

func TestAllocate(t *testing.T) {
	props.Test(t, cluster.Placement[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Gangs | cluster.Gates | cluster.Terminating},
		Place: place("{name: priority}, {name: gang}, {name: drf}, {name: binpack}"),
	}, props.Cases(200))
}

func TestAllocateInQueueTree(t *testing.T) {
	props.Test(t, cluster.Placement[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Nesting | cluster.Limits}, Adjust: noZeroLimits,
		Place: place("{name: gang}, {name: capacity, enableHierarchy: true}"),
	}, props.Cases(200))
}

func TestAllocateInProportion(t *testing.T) {
	props.Test(t, cluster.Placement[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Weights | cluster.Limits}, Adjust: noZeroLimits,
		Place: place("{name: gang}, {name: proportion}"),
	}, props.Cases(200))
}

func TestPreempt(t *testing.T) {
	props.Test(t, cluster.Preemption[cluster.Cluster]{
		Shape:    cluster.Shape{With: cluster.Gangs},
		Preempt:  decide("enqueue, allocate, backfill, preempt", "{name: priority}, {name: gang}"),
		Eligible: func(preemptor, victim cluster.Job) bool { return victim.Priority < preemptor.Priority },
	}, props.Claim(props.VictimsSufficient, props.VictimsNeeded, cluster.GangSurvives, cluster.VictimsUseful), props.Cases(200))
}

func TestReclaim(t *testing.T) {
	props.Test(t, cluster.Preemption[cluster.Cluster]{
		Shape:   cluster.Shape{With: cluster.Guarantees},
		Preempt: decide("enqueue, allocate, backfill, reclaim", "{name: gang, enableReclaimable: false}, {name: capacity}"),
	}, props.Claim(props.VictimsSufficient, props.VictimsNeeded, cluster.VictimsUseful, cluster.ReclaimKeepsGuarantee), props.Cases(200))
}

func TestCycle(t *testing.T) {
	props.Test(t, cluster.Cycle[cluster.Cluster]{
		Shape:    cluster.Shape{With: cluster.Gangs},
		Schedule: decide("enqueue, allocate, backfill, preempt", "{name: priority}, {name: gang}, {name: drf, enablePreemptable: false}, {name: binpack}"),
	}, props.Claim(cluster.GangSurvives, cluster.CycleEvictsForUse), props.Cases(60))
}
