package yunikorn_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
)

func preempt(c cluster.Cluster) (cluster.Decision, error) { return schedule(c, true) }

func notAbove(preemptor, victim cluster.Job) bool { return victim.Priority <= preemptor.Priority }

// candidates returns what each pod requests that may be evicted.
func candidates(c cluster.Cluster) (requests []props.Resources) {
	for job, pod := range c.Pods() {
		if pod.Node != "" && notAbove(c.Pending(), job) {
			requests = append(requests, pod.Request)
		}
	}
	return requests
}

// someIsFree reports whether the node has some of what the waiting pod needs.
func someIsFree(c cluster.Cluster) bool {
	for name, amount := range c.Pending().Request() {
		if name != "pods" && amount > 0 && c.Free("n0")[name] > 0 {
			return true
		}
	}
	return false
}

func TestTryPreemptionTakesFromBorrowers(t *testing.T) {
	props.Test(t, cluster.Preemption[cluster.Cluster]{Shape: cluster.Shape{With: tree}, Adjust: asYuniKorn, Preempt: preempt, Eligible: notAbove},
		props.Claim(props.VictimsNeeded, cluster.VictimsUseful, cluster.ReclaimFromBranch), props.Errors(), props.Cases(400))
}

// By design, a queue that borrows one resource may lose any, and one without a
// guarantee has its parent's. So these claims are for one resource, and no nesting.
func TestTryPreemptionKeepsGuarantees(t *testing.T) {
	props.Test(t, cluster.Preemption[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Guarantees, Resources: []string{"cpu"}}, Adjust: asYuniKorn, Preempt: preempt, Eligible: notAbove,
	}, props.Claim(cluster.ReclaimKeepsGuarantee, cluster.ReclaimWithinGuarantee), props.Errors(), props.Cases(400),
		props.WaiveIf(cluster.ReclaimKeepsGuarantee, "victim-below-guarantee", func(c cluster.Cluster) bool {
			return slices.ContainsFunc(candidates(c), func(r props.Resources) bool { return r["cpu"] > 1 }) // a pod can straddle a guarantee
		}))
}

func TestTryPreemptionMakesRoom(t *testing.T) {
	props.Test(t, cluster.Preemption[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Queues, MaxNodes: 1, MaxQueues: 1}, Preempt: preempt, Eligible: notAbove,
		Adjust: func(c *cluster.Cluster) { // its queue is guaranteed everything, so that only room is in question
			asYuniKorn(c)
			c.Queues = append(c.Queues, cluster.Queue{Name: "entitled", Weight: 1, Guarantee: c.Total()})
			c.Jobs[len(c.Jobs)-1].Queue = "entitled"
		},
	}, props.Errors(), props.Cases(300),
		props.WaiveIf(props.VictimsSufficient, "evicts-in-vain", func(c cluster.Cluster) bool { return len(candidates(c)) > 1 }),
		props.WaiveIf(props.VictimsComplete, "zero-request-stalls", func(c cluster.Cluster) bool {
			return slices.Contains(slices.Collect(maps.Values(c.Pending().Request())), 0)
		}),
		props.WaiveIf(props.VictimsComplete, "free-space-ignored", func(c cluster.Cluster) bool { return len(candidates(c)) == 1 && someIsFree(c) }))
}

// The pod of a DaemonSet must run on one node, and may preempt there whatever the queues.
func TestRequiredNodePreemption(t *testing.T) {
	alike := func(c cluster.Cluster) bool {
		return len(slices.CompactFunc(candidates(c), func(a, b props.Resources) bool { return a["cpu"] == b["cpu"] })) == 1
	}
	props.Test(t, cluster.Preemption[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Queues, MaxNodes: 1, MaxQueues: 1, Resources: []string{"cpu"}}, Adjust: asYuniKorn, Eligible: notAbove,
		Preempt: func(c cluster.Cluster) (cluster.Decision, error) {
			c.Nodes = append(slices.Clip(c.Nodes), cluster.Node{Name: "other", Capacity: c.Demand("")}) // or the root's limit would refuse it
			c.Jobs[len(c.Jobs)-1].NodeSelector = map[string]string{"node": "n0"}
			return preempt(c)
		},
	}, props.Claim(props.VictimsSufficient, props.VictimsNeeded, props.VictimsComplete), props.Errors(), props.Cases(300),
		props.WaiveIf(props.VictimsMinimal, "daemon-over-evicts", func(c cluster.Cluster) bool { return someIsFree(c) && alike(c) }),
		props.WaiveIf(props.VictimsMinimal, "by design, victims go in order and none is put back", func(c cluster.Cluster) bool { return !alike(c) }))
}
