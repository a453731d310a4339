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
// A protected task has opted out of preemption, and so comes last.
func victimOrder(sort func([]*objects.Allocation), laterKeys ...props.Key[props.Task]) props.Suite {
	optedOut := props.By(func(t props.Task) int { return map[bool]int{true: 1}[t.Protected] })
	return ranking.Sort[props.Task]{
		Gen: props.Shape{}.Task, MaxItems: 16, Keys: append([]props.Key[props.Task]{optedOut}, laterKeys...),
		Order: func(tasks []props.Task) (order []int, _ error) {
			var list []*objects.Allocation
			for _, task := range tasks {
				list = append(list, newAllocation(task, "", ""))
			}
			sorted := slices.Clone(list)
			sort(sorted)
			for _, allocation := range sorted {
				order = append(order, slices.Index(list, allocation))
			}
			return order, nil
		},
	}
}

func TestSortAllocations(t *testing.T) {
	props.Test(t, victimOrder(objects.SortAllocations,
		props.By(func(t props.Task) int32 { return t.Priority }), props.By(func(t props.Task) int64 { return t.Start }).Descending(),
	), props.Cases(500))
}

func TestSortAllocationsBasedOnAsk(t *testing.T) {
	props.Test(t, props.Given(props.Shape{}.Offer, func(o props.Offer) props.Suite {
		return victimOrder(func(list []*objects.Allocation) {
			objects.SortAllocationsBasedOnAsk(list, newResource(o.Node.Capacity), newResource(o.Request))
		})
	}), props.Ignore("Name"), props.Cases(500),
		props.WaiveIf(ranking.SortFollowsKeys, "opted-out-goes-first", func(tasks []props.Task) bool {
			return slices.ContainsFunc(tasks, func(t props.Task) bool { return t.Protected })
		}),
		props.WaiveIf(props.CallNoPanic, "type-matching-panics", func(tasks []props.Task) bool {
			return slices.ContainsFunc(tasks, func(t props.Task) bool { return len(t.Request) == 0 })
		}))
}
