package yunikorn_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/yunikorn"
)

var twoColumns = check.Must(resource.NewColumns("cpu", "memory"))

func TestLoadVector(t *testing.T) {
	var total yunikorn.Total
	expect := func(what string, v, want yunikorn.Vector, err, wantErr error) {
		t.Helper()
		if check.Is(t, what, err, wantErr); total.Compare(&v, &want) != 0 {
			t.Errorf("%s: the vector is %v, want %v", what, v, want)
		}
	}
	for _, bad := range []map[string]float64{{"gpu": 1}, {"cpu": 1, "memory": 0.5}, {"cpu": math.NaN()}, {"cpu": 1 << 63}, {"cpu": math.Inf(-1)}} {
		v := vector(1, 2, 3)
		err := yunikorn.LoadVector(&v, twoColumns, bad)
		expect("a bad map", v, vector(), err, kernels.ErrOutOfRange)
	}
	v := vector(1, 2, 3)
	err := yunikorn.LoadVector(&v, twoColumns, map[string]float32{"memory": -7})
	expect("floats", v, vector(0, -7), err, nil)
	err = yunikorn.LoadVector(&v, twoColumns, map[string]uint64{"cpu": math.MaxInt64})
	expect("the greatest integer", v, vector(math.MaxInt64), err, nil)
	err = yunikorn.LoadVector(&v, twoColumns, map[string]uint64{"cpu": math.MaxInt64 + 1})
	expect("one more", v, vector(), err, kernels.ErrOutOfRange)
}

func TestRefusedLoadNamesItsItemAndLeavesNothing(t *testing.T) {
	var apps yunikorn.AppList
	mine := errors.New("mine")
	app := func(i int) (yunikorn.App, error) { return yunikorn.App{}, []error{nil, nil, mine}[i] }
	for n, want := range map[int]error{-1: kernels.ErrOutOfRange, 3: mine, kernels.MaxItems + 1: kernels.ErrTooLarge} {
		check.Is(t, "a good load", apps.Load(vector(), 2, app), nil)
		err := apps.Load(vector(), n, app)
		if check.Is(t, "applications", err, want); n == 3 && !strings.Contains(err.Error(), "application 2") || len(apps.AppendOrder(nil, yunikorn.Policy{})) > 0 {
			t.Errorf("%d applications: the error is %v, or the list is not empty", n, err)
		}
	}

	var queues yunikorn.QueueList
	good := yunikorn.Queue{Allocated: vector(1), Quota: yunikorn.NewQuota(vector(2), vector())}
	for want, pending := range map[error][]int64{kernels.ErrOutOfRange: {-1}, kernels.ErrTooLarge: make([]int64, kernels.MaxResources+1)} {
		queue := func(i int) (yunikorn.Queue, error) { return []yunikorn.Queue{good, {Pending: pending}}[i], nil }
		check.Is(t, "a good load", queues.Load(1, queue), nil)
		if check.Is(t, "Set", queues.Set(0, yunikorn.Queue{Pending: pending}), want); queues.Share(0) != 0.5 {
			t.Errorf("a refused Set leaves the share %v", queues.Share(0))
		}
		err := queues.Load(2, queue)
		if check.Is(t, "queues", err, want); !strings.Contains(err.Error(), "queue 1") || queues.Share(0) != 0 {
			t.Errorf("the error is %v, or the list is not empty", err)
		}
	}
}

func TestLoadingDoesNotAllocate(t *testing.T) {
	var (
		apps   yunikorn.AppList
		queues yunikorn.QueueList
		q      yunikorn.Queue
		order  []int
	)
	amounts, wide := map[string]int32{"memory": 1}, check.Must(resource.NewColumns("cpu", "memory", "a", "b", "c"))
	cycle := func(n int, columns resource.Columns) {
		queue := func(i int) (_ yunikorn.Queue, err error) {
			amounts["memory"] = int32(i * n % 17)
			q.Pending, err = resource.Load(q.Pending, columns, amounts)
			err = errors.Join(err, yunikorn.LoadVector(&q.Allocated, columns, amounts))
			q.Quota.Load(q.Allocated, q.Allocated)
			return q, err
		}
		err := errors.Join(queues.Load(n, queue), queues.Set(0, q), apps.Load(q.Allocated, n, func(i int) (yunikorn.App, error) {
			q, err := queue(i)
			return yunikorn.App{Allocated: q.Allocated}, err
		}), apps.Set(0, yunikorn.App{Allocated: q.Allocated}))
		if err != nil {
			t.Fatal(err)
		}
		order = apps.AppendOrder(check.Must(queues.AppendOrder(order[:0], yunikorn.Policy{})), yunikorn.Policy{})
	}
	cycle(300, twoColumns)
	cycle(300, wide)
	n := 10 // for the first run, which is not counted
	if allocs := testing.AllocsPerRun(1, func() { cycle(n, twoColumns); cycle(n, wide); n = 299 }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestZeroValuesAreEmpty(t *testing.T) {
	var (
		v      yunikorn.Vector
		total  yunikorn.Total
		quota  yunikorn.Quota
		queue  yunikorn.Queue
		sorter yunikorn.Sorter
		apps   yunikorn.AppList
		queues yunikorn.QueueList
		policy yunikorn.Policy
	)
	v.Delete(0)
	two, one := vector(2), vector(1)
	unsorted := []yunikorn.App{{Allocated: two}, {Allocated: one}}
	for what, empty := range map[string]bool{
		"Compare":               total.Compare(&two, &one) == 1 && total.Compare(&v, &v) == 0,
		"Share":                 quota.Share(&one) == 0 && queues.Share(0) == 0 && queues.Share(-1) == 0,
		"Check":                 queue.Check() == nil,
		"AppendAppOrder":        slices.Equal(check.Must(sorter.AppendAppOrder(nil, policy, unsorted, &total)), []int{1, 0}),
		"a nil total":           slices.Equal(check.Must(sorter.AppendAppOrder(nil, policy, unsorted, nil)), []int{1, 0}),
		"AppendQueueOrder":      len(check.Must(sorter.AppendQueueOrder(nil, policy, nil))) == 0,
		"AppList.AppendOrder":   len(apps.AppendOrder(nil, policy)) == 0,
		"QueueList.AppendOrder": len(check.Must(queues.AppendOrder(nil, policy))) == 0,
	} {
		if !empty {
			t.Errorf("%s: the answer is not that of an empty value", what)
		}
	}
	for _, i := range []int{-1, 0} {
		check.Is(t, "AppList.Set", apps.Set(i, yunikorn.App{}), kernels.ErrOutOfRange)
		check.Is(t, "QueueList.Set", queues.Set(i, queue), kernels.ErrOutOfRange)
	}
}
