package yunikorn_test

import (
	"slices"
	"testing"

	"github.com/apache/yunikorn-core/pkg/common/resources"
	"github.com/apache/yunikorn-core/pkg/scheduler/objects"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/ranking"
)

func TestCompUsageRatio(t *testing.T) {
	props.Test(t, props.Given(props.Shape{}.Node, func(total props.Node) props.Suite {
		return props.Comparator[props.Task]{Gen: props.Shape{}.Task, Compare: func(a, b props.Task) int {
			return resources.CompUsageRatio(newResource(a.Request), newResource(b.Request), newResource(total.Capacity))
		}}
	}), props.Cases(1000))
}

func TestCompUsageRatioSeparately(t *testing.T) {
	props.Test(t, props.Comparator[props.Usage]{Gen: props.Shape{}.Usage, Compare: func(a, b props.Usage) int {
		return resources.CompUsageRatioSeparately(newResource(a.Used), newResource(a.Total), nil, newResource(b.Used), newResource(b.Total), nil)
	}}, props.Ignore("Weight"), props.Cases(1000))
}

// victimOrder is the suite for a sort of the allocations that may be preempted.
func victimOrder(sort func([]*objects.Allocation)) props.Suite {
	return ranking.Sort[props.Task]{Gen: props.Shape{}.Task, MaxItems: 16, Order: func(tasks []props.Task) (order []int, _ error) {
		list, position := make([]*objects.Allocation, len(tasks)), map[*objects.Allocation]int{}
		for i, task := range tasks {
			list[i] = objects.NewAllocationFromSI(ask(task))
			position[list[i]] = i
		}
		sort(list)
		for _, allocation := range list {
			order = append(order, position[allocation])
		}
		return order, nil
	}}
}

func TestSortAllocations(t *testing.T) {
	props.Test(t, victimOrder(objects.SortAllocations), props.Cases(500))
}

func TestSortAllocationsBasedOnAsk(t *testing.T) {
	props.Test(t, props.Given(props.Shape{}.Offer, func(o props.Offer) props.Suite {
		return victimOrder(func(list []*objects.Allocation) {
			objects.SortAllocationsBasedOnAsk(list, newResource(o.Node.Capacity), newResource(o.Request))
		})
	}), props.WaiveIf(props.CallNoPanic, "TypeMatching divides by the number of resources", func(tasks []props.Task) bool {
		return slices.ContainsFunc(tasks, func(t props.Task) bool { return len(t.Request) == 0 })
	}), props.Ignore("Name"), props.Cases(500))
}

func TestScoreNode(t *testing.T) {
	for _, name := range []string{"fair", "binpacking"} {
		policy := objects.NewNodeSortingPolicy(name, map[string]float64{"cpu": 1, "memory": 1, "gpu": 1})
		props.Test(t, props.Score[props.Offer]{
			Shape: props.Shape{NoOverfull: true}, Max: 1,
			Score: func(o props.Offer) (float64, error) { return policy.ScoreNode(newNode(o.Node)), nil },
		})
	}
}
