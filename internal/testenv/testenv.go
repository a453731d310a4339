// Package testenv finds the programs that some tests need besides Go.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Need returns the path of a program, and skips the test if there is none. With
// SCHEDKERN_NO_SKIP set, as it is in CI, the test fails instead.
func Need(tb testing.TB, program string) string {
	tb.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		if os.Getenv("SCHEDKERN_NO_SKIP") != "" {
			tb.Fatalf("the test needs %s: %v", program, err)
		}
		tb.Skipf("the test needs %s: %v", program, err)
	}
	return path
}
