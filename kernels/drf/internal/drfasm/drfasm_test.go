package drfasm

import (
	"math"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels/internal/guard"
	"github.com/schedkern/schedkern/kernels/isa"
)

// guardedTables returns tables that end at unreadable pages.
func guardedTables(t *testing.T, resources int) *Tables {
	if !slices.Contains(isa.Available(), isa.AVX2) {
		t.Skip("this processor or build has no AVX2")
	}
	b := new(Tables)
	b.Resize(slices.Repeat([]Resource{{Total: 8, Epsilon: 2}}, resources), 1, 1)
	b.NamespaceOf = guard.Clone(t, []int32{1})
	b.Remainders, b.Weights = slices.Clone(b.Held), []float64{1, 2}
	for _, table := range []*[]float64{&b.Held, &b.Remainders, &b.Shares, &b.Weights} {
		*table = guard.Clone(t, *table)
	}
	return b
}

// lastResourceTask asks job 0 of namespace 1 for 2 of the last resource.
func lastResourceTask(t *testing.T, b *Tables, resources int) Task {
	request := make([]float64, b.Stride)
	request[resources-1] = 2
	return b.NewTask(0, guard.Clone(t, request))
}

func TestGiveAndTake(t *testing.T) {
	for _, resources := range []int{1, 4, 5, 64} {
		b := guardedTables(t, resources)
		task := lastResourceTask(t, b, resources)
		b.Held[b.Stride+resources-1] = 4
		if Give(b, task); !slices.Equal(b.Shares, []float64{0.25, 0.75}) {
			t.Errorf("%d resources: adding gives the shares %v", resources, b.Shares)
		}
		if !Take(b, task) || !slices.Equal(b.Shares, []float64{0, 0.5}) {
			t.Errorf("%d resources: taking gives the shares %v", resources, b.Shares)
		}
		before := slices.Clone(b.Held)
		if Take(b, task) || !slices.Equal(b.Held, before) {
			t.Errorf("%d resources: an overdraft is not refused", resources)
		}
	}
}

func TestLower(t *testing.T) {
	for _, resources := range []int{1, 4, 5, 64} {
		b := guardedTables(t, resources)
		task := lastResourceTask(t, b, resources)
		tasks, kept := []Task{task, {}, task}, guard.Clone(t, make([]float64, 3))
		b.Remainders[b.Stride+resources-1] = 6
		if !Lower(b, &tasks[0], kept, Namespace, -1) || kept[0] != 0.25 || !math.IsNaN(kept[1]) || kept[2] != 0.125 {
			t.Errorf("%d resources: the shares kept are %v", resources, kept)
		}
		if !Lower(b, &tasks[0], kept, Job, 0) || !math.IsNaN(kept[0]) || !math.IsNaN(kept[2]) {
			t.Errorf("%d resources: an exempt job keeps %v", resources, kept)
		}
		if Lower(b, &tasks[0], kept, Job, -1) {
			t.Errorf("%d resources: an overdraft is not refused", resources)
		}
	}
}

func TestSharesLeavesOnlyATail(t *testing.T) {
	for _, set := range isa.Available() {
		want := map[isa.Set]int{isa.Portable: 0, isa.AVX2: 16, isa.AVX512: 16}[set]
		shares := make([]float64, 23)
		done := Shares(set, shares, [][]float64{slices.Repeat([]float64{1}, 23)}, []float64{4})
		if done != want || slices.Index(shares, 0) != done {
			t.Errorf("%s did %d elements, want %d: %v", set, done, want, shares)
		}
	}
}
