package engine_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
)

func failIf[T any](faulty bool, value T) error {
	if faulty {
		return fmt.Errorf("%v", value)
	}
	return nil
}

func numbers(s *draw.Source) []int {
	return draw.List(s, 0, 300, func(int) int { return s.Int(0, 1<<40) })
}

// Each planted fault has one smallest value, and every seed must reach it.
func TestShrinksToTheSmallestValue(t *testing.T) {
	for want, holds := range map[string]property{
		"1000": func(s *draw.Source) error {
			v := s.Int64(math.MinInt64, math.MaxInt64)
			return failIf(v >= 1000, v)
		},
		"-2147483649": func(s *draw.Source) error {
			v := s.Int64(math.MinInt64, 5)
			return failIf(v != int64(int32(v)), v)
		},
		"[1 0]": func(s *draw.Source) error {
			list := numbers(s)
			return failIf(!slices.IsSorted(list), list)
		},
		"65 items, largest 0": func(s *draw.Source) error {
			list := append(numbers(s), 0)
			return failIf(len(list) > 65, fmt.Sprintf("%d items, largest %d", len(list)-1, slices.Max(list)))
		},
		"[100 101]": func(s *draw.Source) error {
			a, b := s.Int(0, 1<<40), s.Int(0, 1<<40)
			return failIf(a >= 100 && b == a+1, []int{a, b})
		},
		"[50 50]": func(s *draw.Source) error {
			a, b := s.Int(0, 1<<40), s.Int(0, 1<<40)
			return failIf(a >= 50 && a == b, []int{a, b})
		},
		"[7]": func(s *draw.Source) error {
			list := draw.List(s, 1, 50, func(int) int { return s.Int(0, 20) })
			return failIf(list[s.Index(len(list))] >= 7, list)
		},
		"map[a:0]": func(s *draw.Source) error {
			vector := draw.Map(s, s.Names(0, 64), func(string) int { return s.Int(0, 9) })
			return failIf(len(vector) > 0, vector)
		},
		"0.1": func(s *draw.Source) error {
			v := s.Float(0, 1e18)
			return failIf(v > 0.05 && v < 0.15 && v*10 == 1, v)
		},
	} {
		for seed := range uint64(20) {
			failure := firstFailure(t, engine.Cases{Seed: seed, Count: 5000}.All(), holds)
			if got := failure.Err.Error(); got != want {
				t.Errorf("seed %d shrank to %s, want %s", seed, got, want)
			}
			if again := holds(failure.Again().Source()); again == nil || again.Error() != want {
				t.Errorf("%s: seed %d replays as %v", want, seed, again)
			}
		}
	}
}

func TestShrinksNumbersThatMustStayClose(t *testing.T) {
	const base = 1_000_000_000_000
	failure := firstFailure(t, engine.One(stream.Replay([]uint64{base, base + 60, base + 120})), func(s *draw.Source) error {
		a, b, c := s.Int(0, 2*base), s.Int(0, 2*base), s.Int(0, 2*base)
		return failIf(b-a < 100 && c-b < 100 && c-a >= 100, []int{a, b, c})
	})
	if got := failure.Err.Error(); got != "[0 1 100]" {
		t.Errorf("shrank to %s", got)
	}
}

// The budget allows a few hundred tries of a stream this long. Each name, tried
// alone, would use it up before any node had lost anything.
func TestShrinksAVeryLargeValue(t *testing.T) {
	const names, nodes, amounts = 300, 33, 1000
	var given []uint64
	for name := range uint64(names) {
		given = append(given, 1, name)
	}
	given = append(given, 0)
	for range nodes {
		given = append(append(append(given, 1), slices.Repeat([]uint64{1, 9}, amounts)...), 0)
	}
	failure := firstFailure(t, engine.One(stream.Replay(given)), func(s *draw.Source) error {
		lengths := []int{len(numbers(s)), 0, 0}
		draw.List(s, 0, nodes, func(int) int {
			lengths[1]++
			lengths[2] += len(draw.List(s, 0, amounts, func(int) int { return s.Index(10) }))
			return 0
		})
		return failIf(lengths[0] == names && lengths[1] == nodes, lengths)
	})
	if got := failure.Err.Error(); got != "[300 33 0]" {
		t.Errorf("shrank to %s", got)
	}
}
