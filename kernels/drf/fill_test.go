package drf_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/internal/check"
)

// These are the pools on which the exact forms of the fairness laws fail.
func TestFillingCounterexamples(t *testing.T) {
	for _, c := range []struct {
		total, a, b float64
		stop        drf.Stop
		want        []int
	}{
		{4, 4, 4, drf.WhenAllRetire, []int{1, 0}},
		{10, 1, 9, drf.WhenAllRetire, []int{1, 1}},
		{6, 1, 4, drf.WhenAllRetire, []int{2, 1}},
		{6, 3, 4, drf.WhenAllRetire, []int{2, 0}},
		{6, 3, 4, drf.WhenOneRetires, []int{1, 0}},
	} {
		filler := check.Must(drf.NewFiller(newPool(amounts{"cpu": c.total}), [][]float64{{c.a}, {c.b}}))
		if got := check.Must(filler.AppendCounts(nil, c.stop)); !slices.Equal(got, c.want) {
			t.Errorf("%+v: the counts are %v", c, got)
		}
	}
}

func TestFillerAgreesWithTheReference(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		in := drfref.FillIn{Total: drfref.Resources{"cpu": float64(r.IntN(60)), "memory": 3, "gpu": float64(r.IntN(20))}}
		pool := newPool(amounts{"cpu": in.Total["cpu"], "memory": 3, "gpu": in.Total["gpu"], "free": math.Inf(1)})
		var demands [][]float64
		for range r.IntN(8) {
			demand := drfref.Resources{"cpu": float64(1 + r.IntN(5)), "memory": float64(r.IntN(3)) / 10, "gpu": float64(r.IntN(2)), "free": 9}
			in.Demands, demands = append(in.Demands, demand), append(demands, check.Must(pool.Vector(demand)))
		}
		want, filler := check.Must(drfref.Fill(in, drfref.JobOrder)), check.Must(drf.NewFiller(pool, demands))
		dst := slices.Repeat([]int{-1}, 9)
		for stop, want := range map[drf.Stop][]int{drf.WhenAllRetire: want.AtEnd, drf.WhenOneRetires: want.AtFirstRetirement} {
			allocs := testing.AllocsPerRun(5, func() { dst = check.Must(filler.AppendCounts(dst[:1], stop)) })
			if !slices.Equal(dst, append([]int{-1}, want...)) || allocs > 0 {
				t.Fatalf("%v, stop %v: %v with %v allocations, want %v", in, stop, dst[1:], allocs, want)
			}
		}
	}
}

func TestFillingRefusesBadDemands(t *testing.T) {
	pool := newPool(amounts{"cpu": 10, "free": math.Inf(1)})
	for _, demand := range []drfref.Resources{{}, {"free": 1}, {"cpu": 1, "free": -1}} {
		_, err := drf.NewFiller(pool, [][]float64{{demand["cpu"], demand["free"]}})
		check.Is(t, fmt.Sprint(demand), err, kernels.ErrOutOfRange)
		_, err = drfref.Fill(drfref.FillIn{Total: drfref.Resources{"cpu": 10}, Demands: []drfref.Resources{demand}}, drfref.JobOrder)
		check.Is(t, fmt.Sprint("the reference on ", demand), err, kernels.ErrOutOfRange)
	}
}

func TestFillingLimits(t *testing.T) {
	demands := make([][]float64, kernels.MaxItems+1)
	_, err := drf.NewFiller(newPool(nil), demands)
	check.Is(t, "jobs past the limit", err, kernels.ErrTooLarge)
	_, err = drf.NewFiller(newPool(nil), demands[1:])
	check.Is(t, "jobs at the limit, with empty demands", err, kernels.ErrOutOfRange)

	fill := func(total float64) ([]int, error) {
		return check.Must(drf.NewFiller(newPool(amounts{"cpu": total}), [][]float64{{1}})).AppendCounts(nil, drf.WhenAllRetire)
	}
	if got := check.Must(fill(kernels.MaxItems)); got[0] != kernels.MaxItems {
		t.Errorf("at the limit, %d tasks are placed", got[0])
	}
	got, err := fill(kernels.MaxItems + 1)
	if check.Is(t, "tasks past the limit", err, kernels.ErrTooLarge); len(got) > 0 {
		t.Errorf("dst became %v", got)
	}
}
