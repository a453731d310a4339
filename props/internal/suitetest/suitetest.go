// Package suitetest holds the assertions that the tests of suites share.
package suitetest

import (
	"strings"
	"testing"

	"github.com/schedkern/schedkern/props"
)

// Catches requires the suite to break the law, with a report that holds says.
func Catches(t *testing.T, law props.Law, suite props.Suite, says string) {
	t.Helper()
	// A longer run begins with the cases of a shorter one, and few faults need it.
	result := props.Run(t.Context(), suite, props.Only(law), props.Cases(100))
	if result.Failure(law) == nil {
		result = props.Run(t.Context(), suite, props.Only(law))
	}
	if result.Failure(law) == nil || !strings.Contains(result.String(), says) {
		t.Errorf("want a failure of %s that says %q, got:\n%v", law, says, result)
	}
}

// Passes requires the suite's default laws and the claims to hold.
func Passes(t *testing.T, suite props.Suite, claims ...props.Law) {
	t.Helper()
	if result := props.Run(t.Context(), suite, props.Claim(claims...), props.Cases(500)); !result.OK() {
		t.Errorf("false alarm:\n%v", result)
	}
}

// Refuses requires the suite not to start, with an error that holds says.
func Refuses(t *testing.T, suite props.Suite, says string) {
	t.Helper()
	if err := props.Run(t.Context(), suite).Err; err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("want an error that says %q, got %v", says, err)
	}
}
