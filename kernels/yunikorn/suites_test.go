package yunikorn_test

import (
	"testing"

	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/yunikorn"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/ranking"
)

func vectorOf(amounts props.Resources) yunikorn.Vector {
	return check.Must(yunikorn.NewVector(check.Must(resource.NewColumns(check.Resources...)), amounts))
}

func TestShareSuite(t *testing.T) {
	one := 1.0
	props.Test(t, props.Share[props.Usage]{
		Share: func(u props.Usage) (float64, error) {
			// The maximum lists every resource, so that none is passed over.
			quota, used := yunikorn.NewQuota(vectorOf(u.Total), vectorOf(props.Resources{"cpu": 0, "memory": 0, "gpu": 0})), vectorOf(u.Used)
			return quota.Share(&used), nil
		},
		ZeroTotal: &one,
	}, props.Claim(props.ShareExact))
}

// An app holds amounts of a total of 10 cpu and 30 memory.
type app struct {
	CPU, Memory int64
	Priority    int32
}

var (
	appTotal = yunikorn.NewTotal(vectorOf(props.Resources{"cpu": 10, "memory": 30}))
	drawApp  = draw.Fill[app](draw.Within(0, 12))
	appKeys  = []props.Key[app]{
		props.By(func(a app) int64 { return max(3*a.CPU, a.Memory) }),
		props.By(func(a app) int64 { return min(3*a.CPU, a.Memory) }),
		props.By(func(a app) int32 { return a.Priority }).Descending(),
	}
)

func appsOf(list ...app) (apps []yunikorn.App) {
	for _, a := range list {
		apps = append(apps, yunikorn.App{Allocated: vectorOf(props.Resources{"cpu": a.CPU, "memory": a.Memory}), Priority: a.Priority})
	}
	return apps
}

func TestComparatorSuite(t *testing.T) {
	compare := func(a, b app) int {
		apps := appsOf(a, b)
		return appTotal.Compare(&apps[0].Allocated, &apps[1].Allocated)
	}
	t.Run("applications", func(t *testing.T) {
		props.Test(t, props.Comparator[app]{Compare: compare, Gen: drawApp, Keys: appKeys[:2]}, props.Cases(500))
	})
	t.Run("any amounts", func(t *testing.T) { props.Test(t, props.Comparator[app]{Compare: compare}, props.Cases(500)) })

	type queue struct {
		Used    int64
		Pending [2]int64
	}
	sorter, quota := check.Must(yunikorn.NewSorter(isa.Best)), yunikorn.NewQuota(cpu(10), cpu(10))
	t.Run("queues", func(t *testing.T) {
		props.Test(t, props.Comparator[queue]{
			Less: func(a, b queue) bool { // a overtakes b
				queues := []yunikorn.Queue{{Allocated: cpu(b.Used), Quota: quota, Pending: b.Pending[:]}, {Allocated: cpu(a.Used), Quota: quota, Pending: a.Pending[:]}}
				return check.Must(sorter.AppendQueueOrder(nil, yunikorn.Policy{}, queues))[0] == 1
			},
			Gen:  draw.Fill[queue](draw.Within(0, 3)),
			Keys: []props.Key[queue]{props.By(func(q queue) int64 { return q.Used })},
		}, props.Cases(500), props.Waive(props.ComparatorTiesTransitive, "as in YuniKorn, ties go by pending amounts, which are only partly ordered"))
	})
}

func TestChoiceSuite(t *testing.T) {
	sorter := check.Must(yunikorn.NewSorter(isa.Best))
	props.Test(t, props.Choice[app]{
		Choose: func(list []app) (int, error) {
			return check.Must(sorter.AppendAppOrder(nil, yunikorn.Policy{}, appsOf(list...), appTotal))[0], nil
		},
		Gen:  drawApp,
		Keys: appKeys,
	}, props.Cases(500))
}

func TestNoAllocSuite(t *testing.T) {
	sorter, dst := check.Must(yunikorn.NewSorter(isa.Best)), make([]int, 0, 40)
	props.Test(t, props.NoAlloc[[]yunikorn.App]{
		Gen: func(s *draw.Source) []yunikorn.App {
			return appsOf(draw.List(s, 0, 40, func(int) app { return drawApp(s) })...)
		},
		Call: func(apps []yunikorn.App) { _, _ = sorter.AppendAppOrder(dst, yunikorn.Policy{}, apps, appTotal) },
	}, props.Cases(100))
}

func TestSortSuite(t *testing.T) {
	sorter := check.Must(yunikorn.NewSorter(isa.Best))
	props.Test(t, ranking.Sort[app]{
		Order: func(list []app) ([]int, error) {
			return sorter.AppendAppOrder(nil, yunikorn.Policy{}, appsOf(list...), appTotal)
		},
		Gen:  drawApp,
		Keys: appKeys,
	}, props.Cases(200), props.Claim(ranking.SortStable))
}
