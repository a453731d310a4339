package gate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/bench/gate"
	"github.com/schedkern/schedkern/internal/testenv/gittest"
	"github.com/schedkern/schedkern/results"
)

func costs(ns int) string { return fmt.Sprintf("package lib\nconst Cost = %d\n", ns) }

// twoModules has a benchmark in app whose time is a constant in lib.
func twoModules(t *testing.T) gittest.Repo {
	return gittest.New(t, map[string]string{
		"go.work":    "go 1.24\nuse ./app\nuse ./lib\n",
		"lib/go.mod": "module example.com/lib\ngo 1.24\n", "lib/lib.go": costs(1000),
		"app/go.mod": goMod,
		"app/p_test.go": `package p
import ("testing"; "example.com/lib")
func BenchmarkP(b *testing.B) { b.ReportMetric(lib.Cost, "ns/op") }`,
	})
}

func expectSlower(t *testing.T, opts gate.Options) {
	t.Helper()
	got, err := gate.Run(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	if c := got.Comparison; len(c.Rows) != 1 || c.Rows[0].Verdict != results.Slower {
		t.Errorf("got %q", verdicts(c))
	}
}

func expectError(t *testing.T, opts gate.Options, want string) {
	t.Helper()
	if _, err := gate.Run(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestAHookInALinkedWorktreeWithAnAbsoluteGOWORK(t *testing.T) {
	repo := twoModules(t)
	linked := filepath.Join(t.TempDir(), "linked")
	repo.Git("worktree", "add", linked)
	repo.Dir = linked
	repo.Write(map[string]string{"lib/lib.go": costs(100_000)})
	t.Setenv("GIT_DIR", repo.Git("rev-parse", "--absolute-git-dir"))
	t.Setenv("GOWORK", filepath.Join(linked, "go.work"))
	expectSlower(t, quick(filepath.Join(linked, "app")))
}

func TestTheBaseIsNeverBuiltFromTheWorkTree(t *testing.T) {
	repo := twoModules(t)
	opts, lib := quick(filepath.Join(repo.Dir, "app")), filepath.Join(repo.Dir, "lib")
	repo.Write(map[string]string{"go.work": fmt.Sprintf("go 1.24\nuse ./app\nuse %q\n", lib)})
	repo.Commit()
	expectError(t, opts, "which is in the work tree")

	repo.Write(map[string]string{"go.work": "", "app/go.mod": goMod + fmt.Sprintf("require example.com/lib v0.0.0\nreplace example.com/lib => %q\n", lib)})
	repo.Commit()
	expectError(t, opts, "which is in the work tree")

	t.Setenv("GOWORK", filepath.Join(t.TempDir(), "go.work"))
	expectError(t, opts, "GOWORK=off")
}

func TestAnAbsoluteLinkAndANameFromTheNumberOfCPUs(t *testing.T) {
	repo := gittest.New(t, map[string]string{"go.mod": goMod, "data": "x", "p_test.go": `package p
import ("fmt"; "os"; "runtime"; "testing")
func BenchmarkP(b *testing.B) {
	fmt.Println("FAIL to place pod p1, retrying")
	b.Run(fmt.Sprint("workers=", runtime.NumCPU()), func(b *testing.B) {
		fmt.Println("pkg: loading")
		data, _ := os.ReadFile("link")
		b.ReportMetric(float64(1000*len(data)), "ns/op")
	})
}`})
	if err := os.Symlink(filepath.Join(repo.Dir, "data"), filepath.Join(repo.Dir, "link")); err != nil {
		t.Skip(err)
	}
	repo.Commit()
	repo.Write(map[string]string{"data": "xx"})
	expectSlower(t, quick(repo.Dir))
}

func TestComparingNothingIsNoPass(t *testing.T) {
	repo := gittest.New(t, map[string]string{"go.mod": goMod, "p_test.go": benchmarkFile("")})
	repo.Write(map[string]string{"p_test.go": strings.Replace(benchmarkFile(""), "BenchmarkP", "BenchmarkQ", 1)})
	opts := quick(repo.Dir)
	opts.Policy.AllowLost = true
	got, err := gate.Run(t.Context(), opts)
	if err != nil || got.Comparison.Outcome() != results.Undecided {
		t.Errorf("got %+v, %v", got, err)
	}
}
