package volcano_test

import (
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
)

// claimOf states a limit of 0, which to Volcano may be none, as a request of 0.
func claimOf(c cluster.Cluster, q cluster.Queue) volcano.Claim {
	claim := volcano.Claim{Weight: q.Weight, Request: check.Dense[int64](c.Demand(q.Name)), Guarantee: check.Dense[int64](q.Guarantee)}
	for r, name := range check.Resources {
		limit, set := q.Limit[name]
		if !set {
			limit = volcano.Unlimited
		} else if limit == 0 {
			claim.Request[r] = 0
		}
		claim.Capability = append(claim.Capability, limit)
	}
	return claim
}

// A Divider serves one level of queues. It grants no guarantee if every weight is 0.
func TestQueueDivisionSuite(t *testing.T) {
	columns := check.Must(resource.NewColumns(check.Resources...))
	props.Test(t, cluster.Division[cluster.Cluster, float64]{
		Shape: cluster.Shape{Without: cluster.Nesting}, Slack: 0.1,
		Adjust: func(c *cluster.Cluster) { c.Queues[0].Weight = max(c.Queues[0].Weight, 1) },
		Divide: func(c cluster.Cluster, _ func()) (map[string]map[string]float64, error) {
			var claims []volcano.Claim
			parts := map[string]map[string]float64{}
			for _, q := range c.Queues {
				claims, parts[q.Name] = append(claims, claimOf(c, q)), map[string]float64{}
			}
			deserved, err := check.Must(volcano.NewDivider(columns, claims, isa.Best)).AppendDeserved(nil, check.Dense[int64](c.Total()))
			for i, part := range deserved {
				parts[c.Queues[i/len(check.Resources)].Name][check.Resources[i%len(check.Resources)]] = part
			}
			return parts, err
		},
	}, props.Claim(props.DivisionNoWaste, props.DivisionFair, props.DivisionEqual, props.CallAnyOrder), props.Cases(500))
}

// hierarchyOf gives each leaf one job. Queue 0 is the cluster.
func hierarchyOf(c cluster.Cluster) *volcano.Hierarchy {
	queues := []volcano.Queue{{Parent: -1}}
	var jobs []volcano.Job
	for i, q := range c.Queues {
		parent := slices.IndexFunc(c.Queues, func(p cluster.Queue) bool { return p.Name == q.Parent })
		queues = append(queues, volcano.Queue{Parent: parent + 1, Weight: float64(q.Weight)})
		if len(c.Children(q.Name)) == 0 {
			jobs = append(jobs, volcano.Job{Queue: i + 1, Allocated: check.Dense[int64](c.Usage(q.Name)), Request: check.Dense[int64](c.Demand(q.Name))})
		}
	}
	return check.Must(volcano.NewHierarchy(check.Dense[int64](c.Total()), queues, jobs, isa.Best))
}

func TestTreeOrderSuite(t *testing.T) {
	shape := cluster.Shape{Without: cluster.Guarantees | cluster.Limits}
	props.Test(t, props.Given(shape.Tree, func(c cluster.Cluster) props.Suite {
		h := hierarchyOf(c)
		return props.Comparator[int]{
			Gen:     func(s *draw.Source) int { return 1 + s.Index(len(c.Queues)) },
			Compare: func(a, b int) int { return check.Must(h.CompareQueues(a, b)) },
		}
	}), props.Waive(props.ComparatorTiesTransitive, "as in Volcano, a queue ties with every queue below it"), props.Cases(500))
}
