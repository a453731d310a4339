package resource_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/resource"
)

func ExampleLoad() {
	type ResourceName string
	columns, _ := resource.NewColumns("cpu", "memory", "nvidia.com/gpu")

	var held []float64 // used again for each job
	for _, job := range []map[ResourceName]uint32{{"cpu": 500, "nvidia.com/gpu": 2}, {"memory": 64}} {
		held, _ = resource.Load(held, columns, job)
		fmt.Println(held)
	}
	// Output:
	// [500 0 2]
	// [0 64 0]
}

func wantIntegers[Amount resource.Number](t *testing.T, amount Amount, want ...int64) {
	t.Helper()
	c, _ := resource.NewColumns("a")
	got, err := resource.Load([]int64{7, 7}, c, map[string]Amount{"a": amount})
	if !slices.Equal(got, want) || errors.Is(err, kernels.ErrOutOfRange) != (want == nil) {
		t.Errorf("%T %[1]v: got %v and error %v, want %v", amount, got, err, want)
	}
}

func TestLoadKeepsIntegersExactOrRefuses(t *testing.T) {
	wantIntegers(t, int8(-3), -3)
	wantIntegers(t, int64(math.MinInt64), math.MinInt64)
	wantIntegers(t, uint64(math.MaxInt64), math.MaxInt64)
	wantIntegers(t, float32(1<<40), 1<<40)
	wantIntegers(t, -0x1p63, math.MinInt64)

	wantIntegers(t, uint64(1<<63))
	for _, amount := range []float64{0.5, -0.5, 0x1p63, math.Inf(-1), math.NaN()} {
		wantIntegers(t, amount)
	}
}

func TestLoadRefusesANameWithoutAColumn(t *testing.T) {
	c, _ := resource.NewColumns("a", "b")
	got, err := resource.Load([]float64{7}, c, map[string]int{"a": 1, "z": 0, "y": 0})
	if len(got) != 0 || !errors.Is(err, kernels.ErrOutOfRange) || !strings.Contains(err.Error(), `"y"`) {
		t.Errorf("got %v and error %v", got, err)
	}
}

func TestLoadReusesMemory(t *testing.T) {
	c, _ := resource.NewColumns("a", "b", "c")
	dense, amounts := []float64{7, 8, 9, 10}, map[string]float32{"b": 0.5}
	allocs := testing.AllocsPerRun(10, func() { dense, _ = resource.Load(dense, c, amounts) })
	if allocs != 0 || !slices.Equal(dense, []float64{0, 0.5, 0}) {
		t.Errorf("got %v with %v allocations", dense, allocs)
	}
}
