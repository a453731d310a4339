package resource_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/resource"
)

func Example() {
	columns, _ := resource.NewColumns("cpu", "memory", "nvidia.com/gpu")
	held, _ := resource.Append(nil, columns, map[string]int64{"nvidia.com/gpu": 2, "cpu": 500})
	fmt.Println(held, columns.Name(2))
	// Output: [500 0 2] nvidia.com/gpu
}

func TestLimit(t *testing.T) {
	var names []string
	for i := range kernels.MaxResources {
		names = append(names, strconv.Itoa(i), "0")
	}
	if c, err := resource.NewColumns(names...); err != nil || c.Len() != kernels.MaxResources {
		t.Errorf("at the limit: %d columns, error %v", c.Len(), err)
	}
	if _, err := resource.NewColumns(append(names, "one more")...); !errors.Is(err, kernels.ErrTooLarge) {
		t.Errorf("past the limit: error %v", err)
	}
}

func TestLookups(t *testing.T) {
	c, _ := resource.NewColumns("a", "b", "a")
	if i, ok := c.Index("b"); i != 1 || !ok {
		t.Errorf("Index(b) = %d, %t", i, ok)
	}
	if _, ok := c.Index("c"); ok {
		t.Error("found a column that was never named")
	}
	if got := []string{c.Name(-1), c.Name(0), c.Name(2)}; !slices.Equal(got, []string{"", "a", ""}) {
		t.Errorf("names = %q", got)
	}
}

func TestAppend(t *testing.T) {
	c, _ := resource.NewColumns("a", "b")
	used := []int{7, 8, 9}
	amounts := map[string]int{"b": 1}
	if got, err := resource.Append(used[:1], c, amounts); err != nil || !slices.Equal(got, []int{7, 0, 1}) {
		t.Errorf("into used memory: %v, %v", got, err)
	}
	if got, err := resource.Append(used[:1], c, map[string]int{"c": 1}); !errors.Is(err, kernels.ErrOutOfRange) || len(got) != 1 {
		t.Errorf("unknown name: %v, %v", got, err)
	}
	if n := testing.AllocsPerRun(10, func() { _, _ = resource.Append(used[:0], c, amounts) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
