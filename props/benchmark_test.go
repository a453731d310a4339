package props_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/suitetest"
)

func TestBenchmarkCountsOnlyTheFunction(t *testing.T) {
	type state struct {
		Amount int64
		used   bool
	}
	for _, mutates := range []bool{false, true} {
		var amounts [1001]bool
		result, ok := suitetest.Benchmark(t, props.Function[*state, []byte]{
			Gen: func(s *draw.Source) *state { return &state{Amount: s.Int64(-1<<63, 1<<63-1)} },
			Call: func(s *state) ([]byte, error) {
				if s.used {
					return nil, errors.New("the input has been changed")
				}
				s.used, amounts[s.Amount] = mutates, true
				return make([]byte, 64), nil
			},
		})
		if !ok || result.AllocsPerOp() != 1 {
			t.Errorf("mutates is %v: passed is %v, with %s; want 1 allocation", mutates, ok, result.MemString())
		}
		distinct := 0
		for _, seen := range amounts {
			if seen {
				distinct++
			}
		}
		if amounts[0] || distinct < 200 {
			t.Errorf("mutates is %v: the calls saw %d amounts, and of them 0 is %v", mutates, distinct, amounts[0])
		}
	}
}

func TestBenchmarkFailsIfAnInputIsServedOnlyOnce(t *testing.T) {
	calls := 0
	_, ok := suitetest.Benchmark(t, props.Function[int, int]{Call: func(int) (int, error) {
		if calls++; calls > 280 {
			return 0, errors.New("full")
		}
		return 0, nil
	}})
	if ok || calls != 281 {
		t.Errorf("passed is %v after %d calls", ok, calls)
	}
}

func ExampleBenchmark() {
	firstNode := props.Placement[props.Batch]{Place: func(b props.Batch) (map[string]string, error) {
		return map[string]string{b.Pods[0].Name: b.Nodes[0].Name}, nil
	}}
	// In a test file this is func BenchmarkPlace(b *testing.B), for go test -bench.
	benchmarkPlace := func(b *testing.B) { props.Benchmark(b, firstNode, props.Sizes(100, 5000)) }
	fmt.Println(testing.Benchmark(benchmarkPlace))
}
