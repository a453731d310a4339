package main

import (
	"runtime/debug"
	"testing"
)

func TestCheckCollectsLessOftenUnlessGOGCIsSet(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	for gogc, want := range map[string]int{"": 400, "100": 100} {
		t.Setenv("GOGC", gogc)
		schedkern(t, "", "check", "--kernel", "yarn.compare", "--count", "1").expect(t, 0, "ok")
		if got := debug.SetGCPercent(100); got != want {
			t.Errorf("with GOGC=%q, the percentage is %d, want %d", gogc, got, want)
		}
	}
}
