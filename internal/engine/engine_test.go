package engine_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/props/draw"
)

type property func(*draw.Source) error

func runnerOf(holds property) engine.Runner {
	return engine.Runner{Timeout: time.Minute, Try: func(t *engine.Trial) error {
		t.Judge("law", holds(t.Source()))
		return nil
	}}
}

func firstFailure(t *testing.T, cases iter.Seq[engine.Case], holds property) engine.Failure {
	t.Helper()
	enough, runner := errors.New("enough"), runnerOf(holds)
	runner.Found = func(_, _ engine.Failure) error { return enough }
	result := runner.Run(t.Context(), cases)
	if !errors.Is(result.Err, enough) || len(result.Failures) != 1 {
		t.Fatalf("want one failure, got %+v", result)
	}
	return result.Failures[0]
}

func TestStridesPartitionTheCases(t *testing.T) {
	collect := func(cases engine.Cases) (drawn []string) {
		for c := range cases.All() {
			drawn = append(drawn, fmt.Sprint(c.Number, numbers(c.Source())))
		}
		return drawn
	}
	whole := collect(engine.Cases{Count: 40})
	parts := append(collect(engine.Cases{Stride: 2, Count: 20}), collect(engine.Cases{First: 1, Stride: 2, Count: 20})...)
	slices.Sort(whole)
	slices.Sort(parts)
	if len(whole) != 40 || !slices.Equal(whole, parts) {
		t.Error("two strides do not run the cases of one")
	}
}

func TestCounts(t *testing.T) {
	result := engine.Runner{
		Timeout: time.Minute,
		Wanted:  func(f engine.Failure) bool { return f.Number == 7 },
		Try: func(t *engine.Trial) error {
			t.Judge("law", [...]error{nil, engine.ErrSkip, engine.ErrSkip, errors.New("broken")}[t.Number%4])
			return [...]error{nil, nil, engine.ErrSkip, nil}[t.Number%4]
		},
	}.Run(t.Context(), engine.Cases{Count: 12}.All())
	if result.Tried != 12 || result.Skipped != 3 || result.Failed != 3 || result.Exercised["law"] != 6 || len(result.Failures) != 1 {
		t.Errorf("%+v", result)
	}
}

func TestPanicEndsTheRun(t *testing.T) {
	result := runnerOf(func(s *draw.Source) error { return failIf(numbers(s)[0] < 0, "negative") }).Run(t.Context(), engine.Cases{Count: 100}.All())
	if result.Err == nil || !strings.Contains(result.Err.Error(), "index out of range [0] with length 0 (at engine_test.go:") {
		t.Errorf("%+v", result)
	}
}

func TestErrorWhileShrinkingKeepsTheFailure(t *testing.T) {
	broken, calls := errors.New("broken pipe"), 0
	result := engine.Runner{Timeout: time.Minute, Try: func(t *engine.Trial) error {
		t.Source().Int(1<<20, 1<<40)
		if calls++; calls == 4 {
			return broken
		}
		t.Judge("law", failIf(calls == 3, "fault"))
		return nil
	}}.Run(t.Context(), engine.Cases{Count: 100}.All())
	if calls != 4 || !errors.Is(result.Err, broken) || len(result.Failures) != 1 || result.Failures[0].Number != 2 {
		t.Errorf("after %d calls: %+v", calls, result)
	}
}

func TestCancelledRunTriesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result := runnerOf(func(*draw.Source) error { return errors.New("ran") }).Run(ctx, engine.Cases{Count: 100}.All())
	if result.Tried != 0 || len(result.Failures) > 0 || !errors.Is(result.Err, context.Canceled) {
		t.Errorf("%+v", result)
	}
}
