package yunikorn_test

import (
	"slices"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
)

func preempt(c cluster.Cluster) (cluster.Decision, error) { return newPartition(c).schedule(true), nil }

func TestTryPreemptionRespectsGuarantees(t *testing.T) {
	props.Test(t, cluster.Preemption[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Guarantees}, Adjust: asYuniKorn, Preempt: preempt, Eligible: notAbove,
	}, props.Claim(props.VictimsNeeded), props.Cases(1500))
}

func notAbove(preemptor, victim cluster.Job) bool { return victim.Priority <= preemptor.Priority }

// entitled moves the waiting job to a queue that is guaranteed the whole cluster, so that only room is in question.
func entitled(c *cluster.Cluster) {
	asYuniKorn(c)
	c.Queues = append(c.Queues, cluster.Queue{Name: "entitled", Weight: 1, Guarantee: c.Total()})
	c.Jobs[len(c.Jobs)-1].Queue = "entitled"
}

func severalRun(c cluster.Cluster) bool { return c.Usage("")["pods"] > 1 }

func someIsFree(c cluster.Cluster) bool {
	for name, amount := range c.Pending().Request() {
		if name != "pods" && amount > 0 && c.Free("n0")[name] > 0 {
			return true
		}
	}
	return false
}

func TestTryPreemptionMakesRoom(t *testing.T) {
	props.Test(t, cluster.Preemption[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Queues, MaxNodes: 1, MaxQueues: 1}, Adjust: entitled, Preempt: preempt, Eligible: notAbove,
	},
		props.Claim(props.VictimsNeeded), props.Cases(1500),
		props.WaiveIf(props.VictimsSufficient, "it stops taking victims once they cover the request in one resource", severalRun),
		props.WaiveIf(props.VictimsComplete, "the victims must cover the whole request, whatever is free", someIsFree))
}

// The pod of a DaemonSet must run on one node, and may preempt there whatever the queues.
func TestRequiredNodePreemption(t *testing.T) {
	props.Test(t, cluster.Preemption[cluster.Cluster]{
		Shape:  cluster.Shape{With: cluster.Queues, MaxNodes: 1, MaxQueues: 1, Resources: []string{"cpu"}},
		Adjust: asYuniKorn, Eligible: notAbove,
		Preempt: func(c cluster.Cluster) (cluster.Decision, error) {
			c.Nodes = append(slices.Clip(c.Nodes), cluster.Node{Name: "other", Capacity: c.Demand("")}) // or the root's limit would refuse it
			c.Jobs[len(c.Jobs)-1].NodeSelector = map[string]string{"node": "n0"}
			return preempt(c)
		},
	},
		props.Claim(props.VictimsSufficient, props.VictimsNeeded, props.VictimsComplete), props.Cases(1500),
		props.WaiveIf(props.VictimsMinimal, "the victims must cover the whole request, whatever is free", func(c cluster.Cluster) bool {
			return someIsFree(c) && alike(c)
		}),
		props.WaiveIf(props.VictimsMinimal, "by design, victims go in order and none is put back", func(c cluster.Cluster) bool { return !alike(c) }))
}

// alike reports whether the pods that run all request the same.
func alike(c cluster.Cluster) bool {
	sizes := map[int64]bool{}
	for _, pod := range c.Pods() {
		if pod.Node != "" {
			sizes[pod.Request["cpu"]] = true
		}
	}
	return len(sizes) == 1
}
