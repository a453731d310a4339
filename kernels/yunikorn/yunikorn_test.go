package yunikorn_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/yunikorn"
	"github.com/schedkern/schedkern/kernels/yunikorn/yunikornref"
)

func vector(amounts ...int64) yunikorn.Vector { return yunikorn.Vector{Amounts: amounts} }

func TestVectorsOfUnequalLength(t *testing.T) {
	wide := make([]int64, kernels.MaxResources+1)
	wide[kernels.MaxResources] = -1
	for _, c := range []struct {
		name  string
		a, b  yunikorn.Vector
		total []int64
		want  int
	}{
		{"a missing column is no entry", vector(5), vector(5, 0), []int64{9, 9, 9}, 0},
		{"a short total leaves amounts raw", vector(0, 2), vector(9), []int64{9}, 1},
		{"padding follows a negative", vector(-1), vector(-1, -1), nil, 1},
		{"a listed zero precedes a negative", yunikorn.Vector{Amounts: []int64{0, -1}, ListedZeros: 1}, vector(0, -1), nil, 1},
		{"a bit past the end lists nothing", yunikorn.Vector{Amounts: []int64{-1}, ListedZeros: 2}, vector(-1), nil, 0},
		{"more columns than bits", vector(wide...), vector(), nil, -1},
	} {
		if got, back := yunikorn.Compare(&c.a, &c.b, c.total), yunikorn.Compare(&c.b, &c.a, c.total); got != c.want || back != -c.want {
			t.Errorf("%s: %d, and %d when swapped; want %d", c.name, got, back, c.want)
		}
		want := []int{7, 0, 1}
		if c.want > 0 {
			want = []int{7, 1, 0}
		}
		got, err := new(yunikorn.Sorter).AppendApps([]int{7}, yunikorn.Policy{}, []yunikorn.App{{Allocated: c.a}, {Allocated: c.b}}, c.total)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: order %v, error %v; want %v", c.name, got, err, want)
		}
	}
}

func TestQueuesOfUnequalLength(t *testing.T) {
	queues := []yunikorn.Queue{
		{Allocated: []int64{1, 1}, FairMax: vector(2)},
		{Pending: []int64{1}},
		{Pending: []int64{1, 1}},
		{Pending: []int64{2}},
	}
	got, err := new(yunikorn.Sorter).AppendQueues([]int{7}, yunikorn.Policy{}, queues)
	if want := []int{7, 2, 3, 1, 0}; err != nil || !slices.Equal(got, want) || queues[0].Share() != 0.5 {
		t.Errorf("order %v, error %v, share %v; want %v", got, err, queues[0].Share(), want)
	}
}

func TestNewVectorRefusesAnUnknownName(t *testing.T) {
	if _, err := yunikorn.NewVector(resource.Columns{}, map[string]int64{"cpu": 1}); !errors.Is(err, kernels.ErrOutOfRange) {
		t.Errorf("error %v", err)
	}
}

func TestLimitOnTieMoves(t *testing.T) {
	// Each of n rising amounts passes all before it, and n(n-1)/2 + n/2 is the limit.
	const n = 8192
	for last, want := range map[int64]error{n / 2: nil, n/2 + 1: kernels.ErrTooLarge} {
		var queues []yunikorn.Queue
		var in yunikornref.SortQueuesIn
		for i := range int64(n + 1) {
			if i == n {
				i = last
			}
			queues = append(queues, yunikorn.Queue{Pending: []int64{i}})
			in.Queues = append(in.Queues, yunikornref.Queue{Pending: yunikornref.Vector{"cpu": i}})
		}
		got, err := new(yunikorn.Sorter).AppendQueues(nil, yunikorn.Policy{}, queues)
		out, refErr := yunikornref.SortQueues(in)
		if !errors.Is(err, want) || !errors.Is(refErr, want) || !slices.Equal(got, out.Order) {
			t.Errorf("error %v, and %v from the reference; want %v and the same order", err, refErr, want)
		}
	}
}

func TestLimitOnItems(t *testing.T) {
	var sorter yunikorn.Sorter
	if got, err := sorter.AppendApps([]int{7}, yunikorn.Policy{}, make([]yunikorn.App, kernels.MaxItems+1), nil); !errors.Is(err, kernels.ErrTooLarge) || len(got) != 1 {
		t.Errorf("applications past the limit: %d indices, error %v", len(got), err)
	}
	// The limit is checked first, so one bad queue shows which side we are on.
	queues := make([]yunikorn.Queue, kernels.MaxItems+1)
	queues[1].Pending = []int64{-1}
	for n, want := range map[int]error{kernels.MaxItems: kernels.ErrOutOfRange, kernels.MaxItems + 1: kernels.ErrTooLarge} {
		if got, err := sorter.AppendQueues([]int{7}, yunikorn.Policy{}, queues[:n]); !errors.Is(err, want) || len(got) != 1 {
			t.Errorf("%d queues: %d indices, error %v; want %v", n, len(got), err, want)
		}
	}
}

func TestNothingAllocates(t *testing.T) {
	const n = 200
	apps, queues := make([]yunikorn.App, n), make([]yunikorn.Queue, n)
	for i := range apps {
		amounts := slices.Repeat([]int64{int64(i)}, kernels.MaxResources)
		apps[i].Allocated, queues[i] = vector(amounts...), yunikorn.Queue{Allocated: amounts, FairMax: vector(1), Pending: amounts}
	}
	var sorter yunikorn.Sorter
	order := make([]int, 0, n)
	// The first run, which is not counted, has no ties. The second has nothing else.
	allocations := testing.AllocsPerRun(1, func() {
		yunikorn.Compare(&apps[0].Allocated, &apps[1].Allocated, nil)
		_, _ = sorter.AppendApps(order, yunikorn.Policy{}, apps, nil)
		_, _ = sorter.AppendQueues(order, yunikorn.Policy{PriorityFirst: true}, queues)
		for i := range apps {
			clear(apps[i].Allocated.Amounts)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
