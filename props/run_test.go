package props_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

const small props.Law = "my.small"

func custom(check func(int) error) props.Custom[int] {
	return props.Custom[int]{Laws: map[props.Law]func(int) error{small: check}}
}

// below is a suite whose one law is broken from limit on.
func below(limit int) props.Custom[int] {
	return custom(func(n int) error {
		if n >= limit {
			return fmt.Errorf("%d is too large", n)
		}
		return nil
	})
}

var sound = custom(func(int) error { return nil })

func statusOf(result props.Result, law props.Law) props.Status {
	for _, v := range result.Verdicts {
		if v.Law == law {
			return v.Status
		}
	}
	return "not checked"
}

func TestStatuses(t *testing.T) {
	waiver := props.Waive(small, "known")
	idle := custom(func(int) error { return fmt.Errorf("odd: %w", props.ErrNotExercised) })
	two := below(10)
	two.Laws["my.other"] = sound.Laws[small]
	for _, c := range []struct {
		suite  props.Suite
		option props.Option
		want   props.Status
		ok     bool
	}{
		{sound, props.Claim(), props.Held, true},
		{below(10), props.Claim(), props.Broken, false},
		{below(10), waiver, props.Waived, true},
		{sound, waiver, props.StaleWaiver, false},
		{idle, props.Claim(), props.Unexercised, false},
		{idle, waiver, props.Unexercised, false},
		{two, props.Skip(small), "not checked", true},
		{two, props.Only("my.other"), "not checked", true},
		{two, props.Only(props.CallNoPanic), "not checked", false}, // nothing is called
	} {
		result := props.Run(t.Context(), c.suite, c.option, props.Cases(100))
		if got := statusOf(result, small); got != c.want || result.OK() != c.ok {
			t.Errorf("status %q and OK %v, want %q and %v:\n%v", got, result.OK(), c.want, c.ok, result)
		}
	}
}

func TestNothingPassesInSilence(t *testing.T) {
	refusing := props.Share[props.Usage]{Share: func(props.Usage) (float64, error) { return 0, errors.New("no") }}
	constant := props.Comparator[int]{Compare: cmp.Compare[int], Gen: func(*draw.Source) int { return 1 }}
	timid := props.Victims[props.Preemption]{Select: always(func(props.Preemption) []string { return nil })}
	for want, suite := range map[string]props.Suite{"share.valid": refusing, "comparator.transitive": constant, "victims.distinct": timid} {
		mustSay(t, props.Run(t.Context(), suite, props.Cases(50)), want+" was never exercised")
	}
}

func TestMisuseIsAnError(t *testing.T) {
	order := props.Comparator[int]{Compare: cmp.Compare[int]}
	share := always(func(job) float64 { return 0 })
	describe := func(j job) props.Usage { return props.Usage{Weight: int64(j.used)} }
	for want, result := range map[string]props.Result{
		"the suite is nil":           props.Run(t.Context(), nil),
		"Compare and Less":           props.Run(t.Context(), props.Comparator[int]{}),
		"Select is not set":          props.Run(t.Context(), props.Victims[int]{}),
		"set Build to turn":          props.Run(t.Context(), props.Share[job]{Share: share}),
		"set Describe to turn":       props.Run(t.Context(), props.Share[job]{Share: share, Gen: draw.Fill[job]()}),
		"is negative":                props.Run(t.Context(), props.Share[job]{Share: share, Gen: draw.Fill[job](), Describe: describe}),
		"neither may be negative":    props.Run(t.Context(), props.Share[props.Usage]{Share: shareBy(ratio).Share, Shape: props.Shape{Max: -1}}),
		`resource "cpu" twice`:       props.Run(t.Context(), props.Share[props.Usage]{Share: shareBy(ratio).Share, Shape: props.Shape{Resources: []string{"cpu", "cpu"}}}),
		"into a int, or else Gen":    props.Run(t.Context(), props.Rounds[int]{Round: func(n int) int { return n }}),
		"neither Build nor Adjust":   props.Run(t.Context(), ledgerWith(func(l *ledger) { l.Gen = draw.Fill[*books]() })),
		`no law "victims.minimal"`:   props.Run(t.Context(), order, props.Claim(props.VictimsMinimal)),
		"follows-keys needs Keys":    props.Run(t.Context(), order, props.Only(props.ComparatorFollowsKeys)),
		"both asked for and skipped": props.Run(t.Context(), order, props.Claim(props.ComparatorTotal), props.Skip(props.ComparatorTotal)),
		"gives no reason":            props.Run(t.Context(), order, props.Waive(props.ComparatorTotal, " ")),
		"every law is skipped":       props.Run(t.Context(), sound, props.Skip(small, props.CallEnds, props.CallNoPanic)),
		"want at least 1":            props.Run(t.Context(), order, props.Cases(0)),
		"the tolerance is NaN":       props.Run(t.Context(), order, props.Tolerance(math.NaN())),
		"the timeout is 0s":          props.Run(t.Context(), order, props.Timeout(0)),
		"cannot make up":             props.Run(t.Context(), props.Comparator[error]{Less: errors.Is}),
		"adapter failed: panic: gen": props.Run(t.Context(), props.Comparator[int]{Compare: order.Compare, Gen: func(*draw.Source) int { panic("gen") }}),
		"ended its goroutine":        props.Run(t.Context(), custom(func(int) error { runtime.Goexit(); return nil })),
	} {
		if mustSay(t, result, want); result.Err == nil {
			t.Errorf("%s: no Err", want)
		}
	}
}

func TestPanicIsShrunk(t *testing.T) {
	mustCatch(t, slip{props.CallNoPanic, props.Comparator[uint]{Less: func(a, _ uint) bool { return make([]bool, 5)[a] }},
		"a = 5\npanic: runtime error: index out of range [5] with length 5 (at run_test.go:"})
}

func TestHangEndsTheSuite(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	hanging := custom(func(n int) error {
		if n == 3 {
			<-release
		}
		return nil
	})
	result := props.Run(t.Context(), hanging, props.Timeout(200*time.Millisecond), props.Waive(props.CallEnds, "known"))
	mustSay(t, result, "input = 3\n    it did not return within 200ms")
	if !errors.Is(result.Err, props.ErrHang) || statusOf(result, props.CallEnds) != props.Broken || statusOf(result, small) != props.Unfinished {
		t.Errorf("%+v", result)
	}
}

func TestFlakyFailureIsCalledSo(t *testing.T) {
	calls := 0
	mustSay(t, props.Run(t.Context(), custom(func(int) error {
		if calls++; calls == 5 {
			return errors.New("once")
		}
		return nil
	}), props.Cases(10)), "the function is flaky")
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := props.Run(ctx, custom(func(int) error { cancel(); return nil }))
	if !errors.Is(result.Err, context.Canceled) || result.Cases != 1 || result.OK() {
		t.Errorf("%+v", result)
	}
}

func TestSeedPicksTheCases(t *testing.T) {
	drawn := func(seed uint64) (all string) {
		props.Run(t.Context(), custom(func(n int) error { all += fmt.Sprint(n, " "); return nil }), props.Seed(seed), props.Cases(20))
		return all
	}
	if first, again, other := drawn(7), drawn(7), drawn(8); first != again || first == other {
		t.Errorf("seed 7 gave %s and %s, and seed 8 %s", first, again, other)
	}
}
