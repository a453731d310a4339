package yunikorn

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/guard"
	"github.com/schedkern/schedkern/kernels/isa"
)

// Every vector ends at an unreadable page, and neighbours differ in length.
func TestPrefixesAreTheSameOnEveryPath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	vector := func(n int) (v Vector) {
		for r := range n {
			_ = v.Set(r, random.Int64N(21)-10)
		}
		v.amounts = guard.Clone(t, v.amounts)
		return v
	}
	total := NewTotal(vector(kernels.MaxResources))
	apps := make([]App, kernels.MaxResources+3)
	for i := range apps[:kernels.MaxResources+1] {
		apps[i].Allocated = vector(i)
	}
	for n := 1; n <= len(apps); n++ {
		var want *Sorter
		longest := min(n-1, kernels.MaxResources)
		for _, set := range isa.Available() {
			s := &Sorter{set: set, prefixes: make([]prefix, n), keys: guard.Clone(t, make([]uint64, n))}
			if length := s.putPrefixes(apps[:n], total); length != longest*(longest+1)/2 {
				t.Errorf("%v, %d applications: length %d", set, n, length)
			}
			if want == nil {
				want = s
			} else if !slices.Equal(s.prefixes, want.prefixes) || !slices.Equal(s.keys, want.keys) {
				t.Errorf("%v, %d applications: prefixes or keys differ from the portable ones", set, n)
			}
		}
	}
}

func TestSortByPrefixGivesUpRatherThanMoveFar(t *testing.T) {
	for distance, finishes := range map[int]bool{longTie: true, longTie + 1: false} {
		sorted, prefixes := make([]int, distance+1), make([]prefix, distance+1)
		for i := range distance {
			sorted[i], prefixes[i+1] = i+1, prefix{0, 0, int64(i + 1)}
		}
		got := sortByPrefix(sorted, prefixes)
		if got != finishes || slices.IsSorted(sorted) != finishes {
			t.Errorf("distance %d: finished is %t, with %v", distance, got, sorted)
		}
	}
}

func TestSpentBudgetDoesNotPassForSuccess(t *testing.T) {
	// In reverse order, the second queue needs one move and the third two more.
	queues := []Queue{{Pending: []int64{1}}, {Pending: []int64{2}}, {Pending: []int64{3}}}
	for budget := range 5 {
		tied := []int{0, 1, 2}
		left := arrangeTied(tied, queues, budget)
		if enough := budget >= 3; (left >= 0) != enough || enough && !slices.Equal(tied, []int{2, 1, 0}) {
			t.Errorf("budget %d: %d left, order %v", budget, left, tied)
		}
	}
}

func TestMaxItemsIsAllowed(t *testing.T) {
	if err := checkCount(kernels.MaxItems); err != nil {
		t.Error(err)
	}
}
