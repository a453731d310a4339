package props_test

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

func sorted(list []int) []int { return slices.Sorted(slices.Values(list)) }

func TestAgreement(t *testing.T) {
	against := func(candidate func([]int) ([]int, error)) props.Agreement[[]int, []int] {
		return props.Agreement[[]int, []int]{Reference: always(sorted), Candidate: candidate}
	}
	unsorted := against(always(slices.Clone[[]int]))
	byLength := against(always(func(list []int) []int { return slices.Compact(sorted(list)) }))
	byLength.Equal = func(a, b []int) bool { return len(a) == len(b) }
	mustCatch(t,
		slip{props.AgreementSame, unsorted, "answer[0] is"},
		slip{props.AgreementSame, byLength, "the reference gives {0, 0}, and the candidate {0}"},
		slip{props.AgreementSame, against(func([]int) ([]int, error) { return nil, errors.New("no") }), `the error "no" in the candidate`},
		slip{props.CallKeepsInput, against(always(func(list []int) []int { slices.Sort(list); return list })), "input[0] was"},
	)
	unsorted.Equal = byLength.Equal
	mustPass(t, unsorted)

	var scratch []int
	mustPass(t, against(always(func(list []int) []int {
		scratch = append(scratch[:0], list...)
		slices.Sort(scratch)
		return scratch
	})))
}

func TestAgreementTolerance(t *testing.T) {
	suite := props.Agreement[float64, float64]{
		Gen:       func(s *draw.Source) float64 { return s.Float(1, 1e6) },
		Reference: always(func(x float64) float64 { return x / 10 }),
		Candidate: always(func(x float64) float64 { return x * 0.1 }),
	}
	mustPass(t, suite)
	mustSay(t, props.Run(t.Context(), suite, props.Tolerance(0), props.Cases(100)), "0.3 in the reference, and 0.30000000000000004")
}

func TestMapOrderIsFoundAndShrunk(t *testing.T) {
	anyKey := always(func(m map[int8]bool) int8 {
		for key := range m {
			return key
		}
		return 0
	})
	result := props.Run(t.Context(), props.Agreement[map[int8]bool, int8]{Reference: anyKey, Candidate: anyKey}, props.Only(props.CallRepeatable), props.Cases(200))
	if failure := result.Failure(props.CallRepeatable); failure == nil || failure.Input != "input = map[int8]bool{0: false, 1: false}" {
		t.Error(result)
	}
}

var sink atomic.Pointer[[]int]

func TestNoAlloc(t *testing.T) {
	mustCatch(t, slip{props.AllocNone, props.NoAlloc[[]int]{Call: func(list []int) {
		if len(list) > 2 {
			sink.Store(new([]int))
		}
	}}, "{0, 0, 0}\nallocations for each call: 1"})

	// Neither scratch space that grows nor another goroutine's garbage counts.
	var stop atomic.Bool
	var neighbour sync.WaitGroup
	neighbour.Go(func() {
		for !stop.Load() {
			sink.Store(new([]int))
		}
	})
	var scratch []int
	mustPass(t, props.NoAlloc[[]int]{Call: func(list []int) { scratch = append(scratch[:0], list...) }}, props.Cases(20))
	stop.Store(true)
	neighbour.Wait()
}

// Under the race detector a pool drops items at random, and refilling it allocates.
func TestNoAllocSparesAPool(t *testing.T) {
	pool := sync.Pool{New: func() any {
		var buffers [16][]int
		for i := range buffers {
			buffers[i] = make([]int, 100)
		}
		return &buffers
	}}
	mustPass(t, props.NoAlloc[int]{Call: func(int) { pool.Put(pool.Get()) }}, props.Cases(200))
}
