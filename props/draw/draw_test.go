package draw_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
)

// sources yields random streams, and replays of arbitrary bytes as a fuzzer gives them.
func sources(yield func(*draw.Source) bool) {
	for i := range 2000 {
		s := stream.Random(1, "", i)
		if i%2 == 1 {
			data := make([]byte, s.Bias().IntN(200))
			for j := range data {
				data[j] = byte(s.Bias().Uint32())
			}
			s = stream.Replay(stream.Decode(data))
		}
		if !yield((*draw.Source)(s)) {
			return
		}
	}
}

func TestDrawsStayInRange(t *testing.T) {
	for s := range sources {
		for _, r := range [][2]int64{{0, 0}, {5, 9}, {-9, -5}, {-3, 1 << 40}, {math.MinInt64, math.MaxInt64}, {math.MinInt64, 0}, {math.MaxInt64 - 1, math.MaxInt64}} {
			if v := s.Int64(r[0], r[1]); v < r[0] || v > r[1] {
				t.Fatalf("Int64%v = %d", r, v)
			}
		}
		for _, r := range [][2]float64{{0, 0}, {0, 1}, {0.25, 0.26}, {-2, -1}, {-1, 0}, {-math.MaxFloat64, math.MaxFloat64}, {1e300, 1e301}} {
			if v := s.Float(r[0], r[1]); !(r[0] <= v && v <= r[1]) || (v == 0 && math.Signbit(v)) {
				t.Fatalf("Float%v = %v", r, v)
			}
		}
		names := s.Names(2, 70, "cpu", "a")
		if distinct := slices.Compact(slices.Sorted(slices.Values(names))); len(distinct) != len(names) || len(names) < 2 || len(names) > 70 {
			t.Fatalf("Names = %q", names)
		}
		if shuffled := draw.Shuffled(s, []int{1, 2, 3}); !slices.Equal(slices.Sorted(slices.Values(shuffled)), []int{1, 2, 3}) {
			t.Fatalf("Shuffled = %v", shuffled)
		}
	}
}

func cluster(s *draw.Source) []map[string]float64 {
	resources := s.Names(0, 64, "cpu", "memory")
	return draw.List(s, 0, 200, func(int) map[string]float64 {
		return draw.Map(s, resources, func(string) float64 { return s.Float(-1e6, 1e18) })
	})
}

func TestRecordedChoicesGiveTheSameValue(t *testing.T) {
	for s := range sources {
		want := fmt.Sprint(cluster(s))
		replay := stream.Replay(stream.Decode(stream.Encode((*stream.Stream)(s).Choices())))
		if got := fmt.Sprint(cluster((*draw.Source)(replay))); got != want {
			t.Fatalf("replayed %s, want %s", got, want)
		}
	}
}

func TestDrawsReachTheEdges(t *testing.T) {
	missing := map[string]bool{"tie": true, "exact fit": true, "length 0": true, "length 17": true, "length 65": true, "length 200": true}
	for _, v := range []int64{0, 1, 1 << 31, 1<<53 + 1, math.MaxInt64} {
		missing[fmt.Sprint(v)] = true
	}
	for seed := range uint64(2000) {
		s := draw.NewSource(seed)
		list := draw.List(s, 0, 200, func(int) int64 { return s.Int64(0, math.MaxInt64) })
		delete(missing, fmt.Sprint("length ", len(list)))
		for _, v := range list {
			delete(missing, fmt.Sprint(v))
		}
		if len(list) >= 3 && min(list[0], list[1]) > 1000 {
			missing["tie"] = missing["tie"] && list[0] != list[1]
			missing["exact fit"] = missing["exact fit"] && list[0]+list[1] != list[2]
		}
	}
	for edge, isMissing := range missing {
		if isMissing {
			t.Errorf("never drawn: %s", edge)
		}
	}
}

// A generator may use what it has drawn. This one never asks for more than a node has.
func Example() {
	type node struct{ capacity, used int }
	nodes := func(s *draw.Source) []node {
		return draw.List(s, 1, 100, func(int) node {
			capacity := s.Int(0, 1<<30)
			return node{capacity, s.Int(0, capacity)}
		})
	}
	overfull := slices.ContainsFunc(nodes(draw.NewSource(1)), func(n node) bool { return n.used > n.capacity })
	fmt.Println(overfull)
	// Output: false
}
