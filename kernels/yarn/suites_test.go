package yarn_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/yarn"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/events"
	"github.com/schedkern/schedkern/props/ranking"
)

func drawApp(s *draw.Source) yarn.App {
	most := draw.OneOf[int64](s, 3, 1<<20, 1<<61)
	return yarn.App{Used: s.Int64(0, most), Pending: s.Int64(0, most), Start: s.Int64(-1, 1), Cluster: s.Int64(0, 1), Seq: s.Int64(0, math.MaxInt32)}
}

func submissionNumber(a yarn.App) string { return fmt.Sprint(a.Cluster, "_", a.Seq) }

func keysOf(policy yarn.Policy) []props.Key[yarn.App] {
	return []props.Key[yarn.App]{
		props.By(func(a yarn.App) float64 { return policy.Share(&a) }),
		props.By(func(a yarn.App) int64 { return a.Start }),
		props.By(func(a yarn.App) int64 { return min(a.Used+a.Pending, 1) }).Descending(),
		props.By(func(a yarn.App) int64 { return a.Cluster }),
		props.By(func(a yarn.App) int64 { return a.Seq }),
	}
}

func eachPolicy(t *testing.T, test func(*testing.T, yarn.Policy)) {
	t.Run("plain", func(t *testing.T) { test(t, yarn.Policy{}) })
	t.Run("size-based", func(t *testing.T) { test(t, yarn.Policy{SizeBasedWeight: true}) })
}

func TestComparatorSuite(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy yarn.Policy) {
		props.Test(t, props.Comparator[yarn.App]{
			Compare: func(a, b yarn.App) int { return policy.Compare(&a, &b) },
			Gen:     drawApp,
			ID:      submissionNumber,
			Keys:    keysOf(policy),
		}, props.Cases(1000), props.Claim(props.ComparatorTotal))
	})
}

func TestChoiceSuite(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy yarn.Policy) {
		props.Test(t, props.Choice[yarn.App]{
			Choose: func(apps []yarn.App) (int, error) {
				q := check.Must(yarn.NewQueue(policy, apps))
				for i := range apps {
					check.Is(t, "Add", q.Add(i), nil)
				}
				return q.Head(), nil
			},
			Gen:  drawApp,
			ID:   submissionNumber,
			Keys: keysOf(policy),
		}, props.Cases(500), props.Claim(props.CallAnyOrder))
	})
}

// The plain share is the memory held, whatever the cluster has.
func TestShareSuite(t *testing.T) {
	props.Test(t, props.Share[props.Usage]{
		Share: func(u props.Usage) (float64, error) {
			return yarn.Policy{}.Share(&yarn.App{Used: u.Used["memory"]}), nil
		},
		Ratio: func(u props.Usage) float64 { return float64(u.Used["memory"]) },
		Shape: props.Shape{Resources: []string{"memory"}},
	}, props.Claim(props.ShareExact))
}

func TestNoAllocSuite(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy yarn.Policy) {
		props.Test(t, props.NoAlloc[*[2]yarn.App]{
			Gen:  func(s *draw.Source) *[2]yarn.App { return &[2]yarn.App{drawApp(s), drawApp(s)} },
			Call: func(apps *[2]yarn.App) { policy.Compare(&apps[0], &apps[1]) },
		}, props.Cases(100))
	})
}

func TestSortSuite(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy yarn.Policy) {
		props.Test(t, ranking.Sort[yarn.App]{
			Order: func(apps []yarn.App) ([]int, error) {
				q := check.Must(yarn.NewQueue(policy, apps))
				for i := range apps {
					check.Is(t, "Add", q.Add(i), nil)
				}
				return q.AppendOrder(nil), nil
			},
			Gen:  drawApp,
			ID:   submissionNumber,
			Keys: keysOf(policy),
		}, props.Cases(200), props.Claim(ranking.SortTotal))
	})
}

// A podQueue has an application for each pod.
type podQueue struct {
	*yarn.Queue
	indices map[string]int
	names   map[int]string
}

func TestCacheSuite(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy yarn.Policy) {
		props.Test(t, events.Cache[podQueue]{
			New: func() podQueue {
				return podQueue{check.Must(yarn.NewQueue(policy, nil)), map[string]int{}, map[int]string{}}
			},
			Pods: events.Handlers[podQueue, events.Pod]{
				Add: func(q podQueue, p events.Pod) {
					i := check.Must(q.Register(yarn.App{Used: p.Request()["memory"], Pending: p.Request()["cpu"], Seq: int64(p.Name[1])}))
					q.indices[p.Name], q.names[i] = i, p.Name
					check.Is(t, "Add", q.Add(i), nil)
				},
				Update: func(q podQueue, _, p events.Pod) {
					check.Is(t, "Update", q.Update(q.indices[p.Name], p.Request()["memory"], p.Request()["cpu"]), nil)
				},
				Delete: func(q podQueue, p events.Pod, _ bool) {
					check.Is(t, "Unregister", q.Unregister(q.indices[p.Name]), nil)
				},
			},
			View: func(q podQueue) any {
				var order []string
				for _, i := range q.AppendOrder(nil) {
					order = append(order, q.names[i])
				}
				return order
			},
		}, props.Cases(200))
	})
}
