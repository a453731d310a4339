package search_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/engine/search"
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
	for want, property := range map[string]search.Property{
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
			result := search.Run(t.Context(), search.Cases{Seed: seed, Count: 5000}, property)
			if result.Failure == nil {
				t.Fatalf("%s: seed %d found nothing", want, seed)
			}
			if got := result.Failure.Err.Error(); got != want {
				t.Errorf("seed %d shrank to %s, want %s", seed, got, want)
			}
			if again := property(search.Replay(result.Failure.Choices)); again == nil || again.Error() != result.Failure.Err.Error() {
				t.Errorf("%s: seed %d replays as %v", want, seed, again)
			}
		}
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
	result := search.Shrink(t.Context(), given, func(s *draw.Source) error {
		lengths := []int{len(numbers(s)), 0, 0}
		draw.List(s, 0, nodes, func(int) int {
			lengths[1]++
			lengths[2] += len(draw.List(s, 0, amounts, func(int) int { return s.Index(10) }))
			return 0
		})
		return failIf(lengths[0] == names && lengths[1] == nodes, lengths)
	})
	if got := result.Failure.Err.Error(); got != "[300 33 0]" {
		t.Errorf("shrank to %s", got)
	}
}

func TestStridesPartitionTheCases(t *testing.T) {
	collect := func(cases search.Cases) (drawn []string) {
		search.Run(t.Context(), cases, func(s *draw.Source) error {
			drawn = append(drawn, fmt.Sprint(numbers(s)))
			return nil
		})
		return drawn
	}
	whole := collect(search.Cases{Count: 40})
	parts := append(collect(search.Cases{Stride: 2, Count: 20}), collect(search.Cases{First: 1, Stride: 2, Count: 20})...)
	slices.Sort(whole)
	slices.Sort(parts)
	if len(whole) != 40 || !slices.Equal(whole, parts) {
		t.Error("two strides do not run the cases of one")
	}
}

func TestPanicIsAFailure(t *testing.T) {
	result := search.Run(t.Context(), search.Cases{Count: 100}, func(s *draw.Source) error {
		return failIf(numbers(s)[0] < 0, "negative")
	})
	if result.Failure == nil || !strings.Contains(result.Failure.Err.Error(), "index out of range [0] with length 0 (at search_test.go:") {
		t.Errorf("failure = %+v", result.Failure)
	}
}

func TestHaltEndsTheSearch(t *testing.T) {
	broken := errors.New("broken pipe")
	calls := 0
	result := search.Run(t.Context(), search.Cases{Count: 100}, func(s *draw.Source) error {
		s.Int(1<<20, 1<<40)
		numbers(s)
		switch calls++; calls {
		case 3:
			return errors.New("fault")
		case 4:
			return search.Halt(broken)
		}
		return nil
	})
	if calls != 4 || !errors.Is(result.Halted, broken) || result.Failure == nil || result.Failure.Case != 2 {
		t.Errorf("after %d calls: %+v", calls, result)
	}
}

func TestCancelledSearchTriesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result := search.Run(ctx, search.Cases{Count: 100}, func(*draw.Source) error { return errors.New("ran") })
	if result.Tried != 0 || result.Failure != nil || !errors.Is(result.Halted, context.Canceled) {
		t.Errorf("result = %+v", result)
	}
}
