package props_test

import (
	"strings"
	"testing"

	"github.com/schedkern/schedkern/props"
)

// A slip is a suite over a function that breaks one law.
type slip struct {
	law   props.Law
	suite props.Suite
	says  string // part of the failure's input or detail
}

func mustCatch(t *testing.T, slips ...slip) {
	t.Helper()
	mustCatchWith(t, props.Claim(), slips...)
}

func mustCatchWith(t *testing.T, option props.Option, slips ...slip) {
	t.Helper()
	for _, s := range slips {
		// A longer run begins with the cases of a shorter one, and few slips need it.
		result := props.Run(t.Context(), s.suite, option, props.Only(s.law), props.Cases(100))
		if result.Failure(s.law) == nil {
			result = props.Run(t.Context(), s.suite, option, props.Only(s.law))
		}
		if failure := result.Failure(s.law); failure == nil || result.OK() || !strings.Contains(failure.Input+"\n"+failure.Detail, s.says) {
			t.Errorf("want a failure of %s that says %q, got:\n%v", s.law, s.says, result)
		}
	}
}

func mustPass(t *testing.T, suite props.Suite, options ...props.Option) {
	t.Helper()
	if result := props.Run(t.Context(), suite, append([]props.Option{props.Cases(1000)}, options...)...); !result.OK() {
		t.Errorf("false alarm:\n%v", result)
	}
}

func mustSay(t *testing.T, result props.Result, want string) {
	t.Helper()
	if result.OK() || !strings.Contains(result.String(), want) {
		t.Errorf("want a failed run that says %q, got:\n%v", want, result)
	}
}

// always adapts a function that never refuses.
func always[In, Out any](f func(In) Out) func(In) (Out, error) {
	return func(in In) (Out, error) { return f(in), nil }
}

func fits(request, free props.Resources) bool {
	for name, amount := range request {
		if amount > 0 && amount > free[name] {
			return false
		}
	}
	return true
}

func addTo(r, amounts props.Resources, times int64) {
	for name, amount := range amounts {
		r[name] += times * amount
	}
}
