package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/testenv/gittest"
)

func TestGateWritesItsEvidence(t *testing.T) {
	const source = `package m
import "testing"
func BenchmarkA(b *testing.B) { b.ReportMetric(1000, "ns/op") }`
	repo := gittest.New(t, map[string]string{"go.mod": "module m\n\ngo 1.24\n", "m_test.go": source})
	repo.Write(map[string]string{"m_test.go": strings.Replace(source, "1000", "1100", 1)})
	t.Chdir(repo.Dir)
	schedkern(t, "", "gate").expect(t, 2, "--base main")
	schedkern(t, "", "gate", "--base", "nope").expect(t, 2, `unknown revision "nope"`)

	got := schedkern(t, "", "gate", "--base", "HEAD", "--layouts", "5", "--json", "--out", "out")
	got.expect(t, 1, `"verdict": "slower"`, "[1/1] BenchmarkA: slower, 1.100")
	for name, want := range map[string]string{"verdict.json": got.stdout, "verdict.md": "**slower**"} {
		if text, err := os.ReadFile(filepath.Join("out", name)); !strings.Contains(string(text), want) {
			t.Errorf("%s holds %q, %v", name, text, err)
		}
	}
	schedkern(t, "", "compare", "out/base.txt", "out/work.txt").expect(t, 1, "1.100")

	schedkern(t, "", "compare", "--metric", "a=lower", "--metric", "b=ignore", "--json", "out/base.txt", "out/base.txt").expect(t, 2, `"metrics": "a=lower b=ignore"`)

	schedkern(t, "", "gate", "--base", "nope", "--out", "out").expect(t, 2)
	if left, err := os.ReadDir("out"); len(left) > 0 || err != nil {
		t.Errorf("a failed run left %v, %v", left, err)
	}
}

func TestTwoOutputsMayNotShareAFile(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if err := os.WriteFile("old", nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"old", "fresh"} {
		schedkern(t, "", "bench", "--workload", "none", "--out", name, "--hw-out", filepath.Join(dir, name)).expect(t, 2, "two outputs")
		schedkern(t, "", "report", "in.txt", "--out", name, "--chart", "./"+name).expect(t, 2, "two outputs")
	}
	if err := checkOutputs(nil, os.DevNull, os.DevNull, "old", "a/x", "b/x"); err != nil {
		t.Error(err)
	}
}
