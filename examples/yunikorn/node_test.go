package yunikorn_test

import (
	"testing"

	"github.com/apache/yunikorn-core/pkg/scheduler/objects"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"

	"github.com/schedkern/schedkern/props"
)

func newNode(n props.Node) *objects.Node {
	node := objects.NewNode(&si.NodeInfo{NodeID: n.Name, SchedulableResource: newResource(n.Capacity).ToProto()})
	node.AddAllocation(newAllocation(props.Task{Name: "used", Request: n.Used}, n.Name, ""))
	return node
}

func TestCanAllocate(t *testing.T) {
	props.Test(t, props.Filter[props.Offer]{
		Fits: func(o props.Offer) (bool, error) { return newNode(o.Node).CanAllocate(newResource(o.Request)), nil },
	}, props.Cases(1000))
}

func TestNodeAllocations(t *testing.T) {
	props.Test(t, props.Ledger[*objects.Node, props.Task]{
		Build:    newNode,
		Try:      func(n *objects.Node, t props.Task) bool { return n.CanAllocate(newResource(t.Request)) },
		Allocate: func(n *objects.Node, t props.Task) bool { return n.TryAddAllocation(newAllocation(t, n.NodeID, "")) },
		Release:  func(n *objects.Node, t props.Task) { n.RemoveAllocation(t.Name) },
		View:     func(n *objects.Node) any { return []vector{n.GetAllocatedResource(), n.GetAvailableResource()} },
	}, props.Claim(props.LedgerWithinCapacity), props.Cases(500))
}

// The node with the lowest score is tried first.
func TestScoreNode(t *testing.T) {
	for name, fullerScores := range map[string]props.Law{"fair": props.ScorePacks, "binpacking": props.ScoreSpreads} {
		policy := objects.NewNodeSortingPolicy(name, map[string]float64{"cpu": 1, "memory": 1, "gpu": 1})
		t.Run(name, func(t *testing.T) {
			props.Test(t, props.Score[props.Offer]{
				Shape: props.Shape{NoOverfull: true}, Max: 1,
				Score: func(o props.Offer) (float64, error) { return policy.ScoreNode(newNode(o.Node)), nil },
			}, props.Claim(fullerScores), props.Cases(500))
		})
	}
}
