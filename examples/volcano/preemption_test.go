package volcano_test

import (
	"slices"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/k8s"
)

func preempt(plugins string) props.Suite {
	return cluster.Preemption[cluster.Cluster]{
		Shape:    cluster.Shape{With: cluster.Gangs},
		Preempt:  decide(plugins, "preempt"),
		Eligible: func(preemptor, victim cluster.Job) bool { return victim.Priority < preemptor.Priority },
	}
}

// Whether anybody is evicted depends on the order of a map. A waiver would be stale whenever two calls happen to agree.
var spareByMapOrder = props.Skip(props.CallRepeatable)

func TestPreempt(t *testing.T) {
	props.Test(t, preempt("{name: priority}, {name: gang}"), props.Cases(300), props.Print(k8s.Volcano), spareByMapOrder,
		props.Claim(props.VictimsSufficient, props.VictimsNeeded, cluster.GangSurvives))
}

// These plugins are the first tier of Volcano's built-in configuration.
func TestPreemptWithThreePlugins(t *testing.T) {
	const reason = "where two plugins agree on no victim, the third one's are taken"
	disagree := func(c cluster.Cluster) bool {
		return slices.ContainsFunc(c.Jobs, func(job cluster.Job) bool { // gang would give up a pod of it, and priority would not
			return job.Name != c.Pending().Name && job.Priority >= c.Pending().Priority && len(job.Pods) > max(job.MinPods, 1)
		})
	}
	props.Test(t, preempt("{name: priority}, {name: gang}, {name: conformance}"), props.Cases(200), props.Print(k8s.Volcano), spareByMapOrder,
		props.WaiveIf(props.VictimsEligible, reason, disagree), props.WaiveIf(cluster.GangSurvives, reason, disagree))
}

func TestReclaim(t *testing.T) {
	overLimit := func(c cluster.Cluster) bool {
		job := c.Pending()
		for name, limit := range c.Path(job.Queue)[0].Limit {
			if c.Usage(job.Queue)[name]+job.Request()[name] > limit {
				return true
			}
		}
		return false
	}
	props.Test(t, cluster.Preemption[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Guarantees | cluster.Limits | cluster.Terminating}, Adjust: noZeroLimits,
		Preempt: decide("{name: gang, enableReclaimable: false}, {name: capacity}", "reclaim"),
	}, props.Claim(props.VictimsNeeded, cluster.VictimsNotAgain, cluster.ReclaimKeepsGuarantee), props.Cases(300), props.Print(k8s.Volcano),
		props.WaiveIf(props.VictimsSufficient, "reclaim does not ask whether the queue has room", overLimit))
}
