package main

import (
	"os"
	"strings"
	"testing"
)

func TestCompareStatus(t *testing.T) {
	t.Chdir(t.TempDir())
	ten := func(line string) string { return strings.Repeat(line+"\n", 10) }
	for name, text := range map[string]string{
		"old":    ten("BenchmarkA-8 100 100 ns/op"),
		"slow":   ten("BenchmarkA-2 100 110 ns/op"),
		"noisy":  ten("BenchmarkA-8 100 80 ns/op\nBenchmarkA-8 100 125 ns/op"),
		"two":    ten("BenchmarkA-8 100 100 ns/op\nBenchmarkB-8 100 100 ns/op"),
		"once":   "BenchmarkA-8 100 100 ns/op\n",
		"failed": ten("BenchmarkA-8 100 100 ns/op") + "FAIL\n",
		"empty":  "",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, tc := range []struct {
		args   string
		status int
		says   string
	}{
		{"old old", 0, "PASS: 1 same"},
		{"old slow", 1, "SLOWER"},
		{"old slow --json", 1, `"outcome": "regression"`},
		{"old slow --markdown", 1, "**slower**"},
		{"old slow --threshold 15%", 0, "threshold 15%"},
		{"old slow --threshold 15", 0, "threshold 15%"},
		{"old slow --threshold 0.15", 2, "write 0.15% or 15%"},
		{"old slow --threshold 0%", 2, "above zero"},
		{"old noisy", 0, "INCONCLUSIVE"},
		{"old noisy --strict", 2, "--strict is set"},
		{"two old", 1, "LOST"},
		{"two old --allow-lost", 0, "1 lost"},
		{"old once", 2, "too few runs"},
		{"old failed", 2, "failed:11: the run failed"},
		{"empty old", 2, "empty: no benchmark results"},
		{"old missing", 2, "missing"},
	} {
		t.Run(tc.args, func(t *testing.T) {
			schedkern(t, "", strings.Fields("compare "+tc.args)...).expect(t, tc.status, tc.says)
		})
	}
}
