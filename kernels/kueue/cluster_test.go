package kueue_test

import (
	"testing"

	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kueue"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
)

// addQueue appends a queue and those below it, as they would be with all their
// demand admitted. It returns the guarantee of the subtree.
func addQueue(nodes *[]kueue.Node, c cluster.Cluster, q cluster.Queue, parent int) []int64 {
	self, children := len(*nodes), c.Children(q.Name)
	*nodes = append(*nodes, kueue.Node{Parent: parent, Cohort: len(children) > 0, Weight: 1})
	if len(children) == 0 {
		(*nodes)[self].Usage = check.Dense[int64](c.Demand(q.Name))
	}
	guarantee := make([]int64, len(check.Resources))
	for _, child := range children {
		for slot, amount := range addQueue(nodes, c, child, self) {
			guarantee[slot] += amount
		}
	}
	for slot, resource := range check.Resources {
		// A cohort's nominal quota comes on top of its children's.
		quota := kueue.Quota{Slot: slot, Nominal: max(q.Guarantee[resource]-guarantee[slot], 0), Lend: kueue.Unlimited, Borrow: kueue.Unlimited}
		if lend, set := q.LendLimit[resource]; set {
			quota.Lend = lend
		}
		(*nodes)[self].Quotas, guarantee[slot] = append((*nodes)[self].Quotas, quota), guarantee[slot]+quota.Nominal
	}
	return guarantee
}

// A job fits if the cohort at the top then borrows nothing. A Tree scores and does
// not admit, so it has no say on the borrowing limits below.
func TestAdmissionSuite(t *testing.T) {
	props.Test(t, cluster.Admission[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Borrowing, Without: cluster.Limits},
		Adjust: func(c *cluster.Cluster) {
			for i, q := range c.Queues {
				if q.Parent != "" {
					c.Queues[i].BorrowLimit = nil
				}
			}
		},
		Admit: func(c cluster.Cluster) (bool, error) {
			path, nodes := c.Path(c.Pending().Queue), []kueue.Node{{Parent: -1, Cohort: true}}
			addQueue(&nodes, c, path[len(path)-1], 0)
			score, err := check.Must(kueue.NewTree([]int{1, 1, 1}, nodes, isa.Best)).Score(1, nil)
			return !score.Borrowing, err
		},
	}, props.Claim(cluster.AdmissionLends, props.CallAnyOrder), props.Cases(500))
}
