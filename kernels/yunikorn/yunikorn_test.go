package yunikorn_test

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/yunikorn"
	"github.com/schedkern/schedkern/kernels/yunikorn/yunikornref"
)

// vector lists the amounts that are not 0, and is only as long as they need.
func vector(amounts ...int64) (v yunikorn.Vector) {
	for r, amount := range amounts {
		if amount != 0 {
			_ = v.Set(r, amount)
		}
	}
	return v
}

func newSorter(t *testing.T) *yunikorn.Sorter {
	t.Helper()
	sorter, err := yunikorn.NewSorter(isa.Best)
	if err != nil {
		t.Fatal(err)
	}
	return sorter
}

func TestSetAndDelete(t *testing.T) {
	const last = kernels.MaxResources - 1
	total, v, original := yunikorn.NewTotal(vector()), vector(-1), vector(-1)
	for _, r := range []int{-1, last + 1} {
		if err := v.Set(r, 1); !errors.Is(err, kernels.ErrOutOfRange) {
			t.Errorf("Set(%d): error %v", r, err)
		}
		v.Delete(r)
	}
	for _, amount := range []int64{0, 5} { // a listed 0 goes before the negative share
		if err := v.Set(last, amount); err != nil || total.Compare(&v, &original) != 1 {
			t.Errorf("with %d listed: error %v, order %d", amount, err, total.Compare(&v, &original))
		}
		v.Delete(last)
		if order := total.Compare(&v, &original); order != 0 {
			t.Errorf("with %d deleted: order %d", amount, order)
		}
	}
}

// Shares that differ only in their low bits, or far down their lists, defeat the
// keys. The sort must still agree with the comparison.
func TestCloseSharesAreSortedExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	total := yunikorn.NewTotal(vector(3, 3, 3, 3, 3))
	for _, spread := range []int64{2, 30, 1 << 21} {
		apps, want := make([]yunikorn.App, 1000), make([]int, 1000)
		for i := range apps {
			amounts := make([]int64, 3+random.IntN(3))
			for r := range amounts {
				amounts[r] = 1<<(40-r) + random.Int64N(8)<<30 + random.Int64N(spread)
			}
			apps[i], want[i] = yunikorn.App{Allocated: vector(amounts...), Priority: random.Int32N(2)}, i
		}
		slices.SortStableFunc(want, func(i, j int) int {
			return cmp.Or(total.Compare(&apps[i].Allocated, &apps[j].Allocated), cmp.Compare(apps[j].Priority, apps[i].Priority))
		})
		got, err := newSorter(t).AppendAppOrder([]int{7}, yunikorn.Policy{}, apps, total)
		if err != nil || got[0] != 7 || !slices.Equal(got[1:], want) {
			t.Errorf("spread %d: wrong order, or error %v", spread, err)
		}
	}
}

// Runs of identical allocations, of every length, lie among near ties that break them up.
func TestRepeatedAllocationsAreSortedByPriority(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	total, sorter := yunikorn.NewTotal(vector(3, 3, 3, 3)), newSorter(t)
	for round := range 60 {
		apps, want := make([]yunikorn.App, 300), make([]int, 300)
		for i := range apps {
			amounts := []int64{(1 + random.Int64N(int64(1+round*2))) << 40, 1 << 30, 9, 1}
			if random.IntN(40) == 0 {
				amounts[random.IntN(4)] += 2*random.Int64N(2) - 1
			}
			apps[i], want[i] = yunikorn.App{Allocated: vector(amounts...), Priority: random.Int32N(3) << (round % 9)}, i
		}
		slices.SortStableFunc(want, func(i, j int) int {
			return cmp.Or(total.Compare(&apps[i].Allocated, &apps[j].Allocated), cmp.Compare(apps[j].Priority, apps[i].Priority))
		})
		if got, err := sorter.AppendAppOrder(nil, yunikorn.Policy{}, apps, total); err != nil || !slices.Equal(got, want) {
			t.Errorf("round %d: wrong order, or error %v", round, err)
		}
	}
}

func TestQueuesOfUnequalLength(t *testing.T) {
	queues := []yunikorn.Queue{
		{Allocated: vector(1, 1), Quota: yunikorn.NewQuota(vector(), vector(2))},
		{Pending: []int64{1}},
		{Pending: []int64{1, 1}},
		{Pending: []int64{2}},
	}
	got, err := newSorter(t).AppendQueueOrder([]int{7}, yunikorn.Policy{}, queues)
	if want := []int{7, 2, 3, 1, 0}; err != nil || !slices.Equal(got, want) {
		t.Errorf("order %v, error %v; want %v", got, err, want)
	}
}

func TestNewSorterRefusesAnUnknownSet(t *testing.T) {
	if _, err := yunikorn.NewSorter(isa.AVX512 + 1); !errors.Is(err, isa.ErrUnavailable) {
		t.Errorf("error %v", err)
	}
}

func TestNewVectorRefusesAnUnknownName(t *testing.T) {
	if _, err := yunikorn.NewVector(resource.Columns{}, map[string]int64{"cpu": 1}); !errors.Is(err, kernels.ErrOutOfRange) {
		t.Errorf("error %v", err)
	}
}

func TestLimitOnTieMoves(t *testing.T) {
	// Each of n rising amounts passes all before it, and one more uses up the limit.
	const n = 5793
	const spare = yunikorn.MaxTieMoves - n*(n-1)/2
	for last, want := range map[int64]error{spare: nil, spare + 1: kernels.ErrTooLarge} {
		var queues []yunikorn.Queue
		var in yunikornref.SortQueuesIn
		for i := range int64(n + 1) {
			if i == n {
				i = last
			}
			queues = append(queues, yunikorn.Queue{Pending: []int64{i}})
			in.Queues = append(in.Queues, yunikornref.Queue{Pending: yunikornref.Resources{"cpu": i}})
		}
		got, err := newSorter(t).AppendQueueOrder(nil, yunikorn.Policy{}, queues)
		out, refErr := yunikornref.SortQueues(in)
		if !errors.Is(err, want) || !errors.Is(refErr, want) || !slices.Equal(got, out.Order) {
			t.Errorf("error %v, and %v from the reference; want %v and the same order", err, refErr, want)
		}
	}
}

func TestLimitOnItems(t *testing.T) {
	apps, queues := make([]yunikorn.App, kernels.MaxItems+1), make([]yunikorn.Queue, kernels.MaxItems+1)
	sorter, total := newSorter(t), yunikorn.NewTotal(vector())
	if got, err := sorter.AppendAppOrder([]int{7}, yunikorn.Policy{}, apps, total); !errors.Is(err, kernels.ErrTooLarge) || len(got) != 1 {
		t.Errorf("applications past the limit: %d indices, error %v", len(got), err)
	}
	if got, err := sorter.AppendQueueOrder([]int{7}, yunikorn.Policy{}, queues); !errors.Is(err, kernels.ErrTooLarge) || len(got) != 1 {
		t.Errorf("queues past the limit: %d indices, error %v", len(got), err)
	}
}

func TestNothingAllocates(t *testing.T) {
	const n = 200
	apps, queues := make([]yunikorn.App, n), make([]yunikorn.Queue, n)
	for i := range apps {
		amounts := slices.Repeat([]int64{int64(i + 1)}, kernels.MaxResources)
		apps[i].Allocated = vector(amounts...)
		queues[i] = yunikorn.Queue{Allocated: apps[i].Allocated, Quota: yunikorn.NewQuota(vector(1), vector()), Pending: amounts}
	}
	sorter, total := newSorter(t), yunikorn.NewTotal(vector())
	order := make([]int, 0, n)
	// The first run, which is not counted, has no ties. The second has nothing else.
	allocations := testing.AllocsPerRun(1, func() {
		total.Compare(&apps[0].Allocated, &apps[1].Allocated)
		_, _ = sorter.AppendAppOrder(order, yunikorn.Policy{}, apps, total)
		_, _ = sorter.AppendQueueOrder(order, yunikorn.Policy{PriorityFirst: true}, queues)
		for i := range apps {
			for r := range kernels.MaxResources {
				_ = apps[i].Allocated.Set(r, 0)
			}
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
