package volcano_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/events"
)

// deserved divides the pools. A limit of 0 for cpu or memory, which to Volcano is
// none, is stated as a request of 0.
func deserved(pools props.Pools, _ func()) (map[string][]float64, error) {
	names := slices.Sorted(maps.Keys(pools))
	claims := make([]volcano.Claim, len(pools[names[0]].Queues))
	var total []int64
	for _, name := range names {
		total = append(total, pools[name].Capacity)
		for i, q := range pools[name].Queues {
			if q.Limit == 0 {
				q.Demand = 0
			}
			c := &claims[i]
			c.Weight, c.Request = q.Weight, append(c.Request, q.Demand)
			c.Guarantee, c.Capability = append(c.Guarantee, q.Guarantee), append(c.Capability, q.Limit)
		}
	}
	divider := check.Must(volcano.NewDivider(check.Must(resource.NewColumns(names...)), claims, isa.Best))
	parts := map[string][]float64{}
	for i, part := range check.Must(divider.AppendDeserved(nil, total)) {
		parts[names[i%len(names)]] = append(parts[names[i%len(names)]], part)
	}
	return parts, nil
}

func TestDivisionSuite(t *testing.T) {
	suite := props.MultiDivision[props.Pools, float64]{Divide: deserved, Slack: 0.1}
	claims := props.Claim(props.DivisionNoWaste, props.DivisionFair, props.DivisionEqual, props.CallAnyOrder)
	t.Run("any weights", func(t *testing.T) {
		props.Test(t, suite, props.Cases(500), claims,
			props.Waive(props.DivisionBounds, "as in Volcano, no guarantee is granted if every weight is 0"))
	})
	suite.Adjust = func(pools *props.Pools) {
		for _, pool := range *pools {
			if len(pool.Queues) > 0 {
				pool.Queues[0].Weight = max(pool.Queues[0].Weight, 1)
			}
		}
	}
	t.Run("some weight", func(t *testing.T) { props.Test(t, suite, props.Cases(500), claims) })
}

// oneJob returns a hierarchy whose only job lies in the root.
func oneJob(total, used props.Resources) *volcano.Hierarchy {
	jobs := []volcano.Job{{Allocated: check.Dense[int64](used)}}
	return check.Must(volcano.NewHierarchy(check.Dense[int64](total), []volcano.Queue{{Parent: -1}}, jobs, isa.Best))
}

func TestShareSuite(t *testing.T) {
	noTotal := 0.0
	props.Test(t, props.Share[props.Usage]{
		Share:     func(u props.Usage) (float64, error) { return oneJob(u.Total, u.Used).QueueShare(0), nil },
		Shape:     props.Shape{Max: volcano.MaxHierarchyAmount},
		ZeroTotal: &noTotal,
		Cap:       1, // a job that is not saturated is scaled down to it
	}, props.Claim(props.ShareExact))
}

func TestLedgerSuite(t *testing.T) {
	props.Test(t, props.Ledger[*volcano.Hierarchy, props.Task]{
		Build: func(n props.Node) *volcano.Hierarchy { return oneJob(n.Capacity, n.Used) },
		Add: func(h *volcano.Hierarchy, task props.Task) {
			check.Is(t, "Allocate", h.Allocate(0, check.Dense[int64](task.Request)), nil)
		},
		Release: func(h *volcano.Hierarchy, held props.Task) {
			check.Is(t, "Deallocate", h.Deallocate(0, check.Dense[int64](held.Request)), nil)
		},
	}, props.Cases(200))
}

func TestComparatorSuite(t *testing.T) {
	// Queues 1 and 2 lie under the root, and each has two queues with a job.
	queues := []volcano.Queue{{Parent: -1}, {Weight: 1}, {Weight: 2}, {Parent: 1}, {Parent: 1}, {Parent: 2}, {Parent: 2, Weight: 2}}
	var jobs []volcano.Job
	for i, held := range []int64{1, 2, 2, 4} {
		jobs = append(jobs, volcano.Job{Queue: 3 + i, Allocated: []int64{held}})
	}
	h := check.Must(volcano.NewHierarchy([]int64{16}, queues, jobs, isa.Best))
	from := func(first int) props.Suite {
		return props.Comparator[int]{
			Compare: func(a, b int) int { return check.Must(h.CompareQueues(a, b)) },
			Gen:     func(s *draw.Source) int { return s.Int(first, len(queues)-1) },
		}
	}
	t.Run("one depth", func(t *testing.T) { props.Test(t, from(3), props.Cases(200)) })
	t.Run("mixed depths", func(t *testing.T) {
		props.Test(t, from(0), props.Cases(200),
			props.Waive(props.ComparatorTiesTransitive, "as in Volcano, a queue ties with every queue below it"))
	})
}

func TestNoAllocSuite(t *testing.T) {
	request := []int64{1, 2, 3}
	props.Test(t, props.NoAlloc[*volcano.Hierarchy]{
		Gen: func(s *draw.Source) *volcano.Hierarchy {
			n := props.Shape{}.Node(s)
			return oneJob(n.Capacity, n.Used)
		},
		Call: func(h *volcano.Hierarchy) { _, _ = h.Allocate(0, request), h.Deallocate(0, request) },
	}, props.Cases(100))
}

// Each group is a job. One lies in a queue under the root, and the other a level deeper.
func TestCacheSuite(t *testing.T) {
	jobOf, dense := map[string]int{"g0": 0, "g1": 1}, check.Dense[int64]
	queues := []volcano.Queue{{Parent: -1}, {Weight: 1}, {Weight: 2}, {Parent: 2, Weight: 1}}
	build := func(objects events.Objects) *volcano.Hierarchy {
		jobs := []volcano.Job{{Queue: 1, Allocated: dense(nil)}, {Queue: 3, Allocated: dense(nil)}}
		for _, p := range objects.Pods {
			for r, amount := range dense(p.Request()) {
				jobs[jobOf[p.Group]].Allocated[r] += amount
			}
		}
		return check.Must(volcano.NewHierarchy([]int64{100, 20, 8}, queues, jobs, isa.Best))
	}
	props.Test(t, events.Cache[*volcano.Hierarchy]{
		New: func() *volcano.Hierarchy { return build(events.Objects{}) }, Rebuild: build,
		Pods: events.Handlers[*volcano.Hierarchy, events.Pod]{
			Add: func(h *volcano.Hierarchy, p events.Pod) {
				check.Is(t, "Allocate", h.Allocate(jobOf[p.Group], dense(p.Request())), nil)
			},
			Delete: func(h *volcano.Hierarchy, p events.Pod, _ bool) {
				check.Is(t, "Deallocate", h.Deallocate(jobOf[p.Group], dense(p.Request())), nil)
			},
		},
		View: func(h *volcano.Hierarchy) any {
			return []any{h.QueueShare(0), h.QueueShare(1), h.QueueShare(2), h.QueueShare(3), h.QueueSaturated(1), h.QueueSaturated(2)}
		},
		Shape: props.Shape{Max: 100},
	}, props.Cases(200), props.Tolerance(0))
}
