package gate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schedkern/schedkern/internal/testenv/gittest"
	"github.com/schedkern/schedkern/results"
)

// The benchmark fails if it is run.
func unchangedRepo(t *testing.T) gittest.Repo {
	return gittest.New(t, map[string]string{
		"go.mod":     "module example.com/m\ngo 1.24\nrequire example.com/dep v0.0.0\nreplace example.com/dep => ./dep\n",
		"dep/go.mod": "module example.com/dep\ngo 1.24\n", "dep/dep.go": "package dep\nconst N = 1\n",
		"lib/lib.go":      "package lib\nimport (\"embed\"; _ \"example.com/dep\")\n//go:embed texts\nvar F embed.FS\n",
		"lib/lib_test.go": "package lib\n", "lib/texts/a.md": "a", "lib/texts/b.md": "b",
		"p/p_test.go": `package p
import ("testing"; _ "embed"; _ "example.com/m/lib")
//go:embed own.md
var own string
func BenchmarkP(b *testing.B) { b.Fatal() }`,
		"p/x_test.go": "package p_test\nimport (\"testing\"; _ \"embed\")\n//go:embed x.md\nvar x string\nfunc BenchmarkX(*testing.B) {}\n",
		"p/own.md":    "own", "p/x.md": "x", "p/testdata/in.md": "1", "p/README.md": "p",
		"other/other.go": "package other\n", "README.md": "m", "conf/queues.yaml": "1", ".gitignore": "bin/\n*_gen.go\n*.big\ngo.work\n",
	})
}

// whyTimed returns the progress lines of a run up to where it would start to build.
func whyTimed(t *testing.T, repo gittest.Repo) string {
	t.Helper()
	var progress strings.Builder
	r := &run{Options: Options{Base: "HEAD", Dir: repo.Dir, Packages: []string{"./p"}, Progress: &progress}, temp: t.TempDir()}
	err := r.complete()
	if err == nil {
		err = r.prepare(t.Context())
	}
	if err == nil {
		_, err = r.changedSuites(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return progress.String()
}

func TestUnchangedBenchmarksAreNotRun(t *testing.T) {
	repo := unchangedRepo(t)
	if got, err := Run(t.Context(), Options{Base: "HEAD", Dir: repo.Dir}); err != nil || len(got.Comparison.Warnings) != 1 {
		t.Errorf("with no change at all: %+v, %v", got, err)
	}
	repo.Write(map[string]string{
		"README.md": "new", "p/README.md": "", "docs/guide.md": "new", ".github/workflows/ci.yml": "new", "bin/tool": "ignored",
		"other/other.go": "package other\nvar V int\n", "lib/lib_test.go": "package lib\nvar v int\n",
	})
	got, err := Run(t.Context(), Options{Base: "HEAD", Dir: repo.Dir, Policy: results.Policy{Strict: true}})
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, r := range got.Comparison.Rows {
		rows = append(rows, fmt.Sprint(r.Name, " ", r.Verdict, " ", r.Unchanged))
	}
	if diff := cmp.Diff([]string{"BenchmarkP same true", "BenchmarkX same true"}, rows); diff != "" || got.Comparison.Outcome() != results.Pass || got.Comparison.Warnings != nil {
		t.Errorf("%s\n%s", got.Comparison.Outcome(), diff)
	}
	if _, err := Run(t.Context(), Options{Base: "HEAD", Dir: repo.Dir, Bench: "Typo"}); !errors.Is(err, ErrNoBenchmarks) {
		t.Errorf("with no benchmark that matches: %v", err)
	}
}

func TestEveryChangeIsTimed(t *testing.T) {
	for _, tc := range []struct{ file, text, want string }{
		{"p/p.go", "package p\n", "built from"},
		{"p/x_test.go", "", "not built from the same files"},
		{"p/table_gen.go", "package p\n", "built from"},
		{"dep/dep.go", "package dep\nconst N = 2\n", "built from"},
		{"lib/texts/a.md", "b", "built from"},
		{"lib/texts/b.md", "", "not built from the same files"},
		{"p/own.md", "new", "built from"},
		{"p/x.md", "y", "built from"},
		{"p/testdata/in.md", "2", "may depend on"},
		{"p/testdata/trace.big", "1", "may depend on"},
		{"conf/queues.yaml", "2", "may depend on"},
		{"dep/go.mod", "module example.com/dep\ngo 1.21\n", "may depend on"},
		{"go.work", "go 1.24\nuse .\ngodebug asynctimerchan=1\n", "not built from the same files"},
	} {
		repo := unchangedRepo(t)
		if tc.file == "dep/dep.go" {
			repo.Git("update-index", "--assume-unchanged", tc.file)
		}
		repo.Write(map[string]string{tc.file: tc.text})
		if got := whyTimed(t, repo); !strings.Contains(got, tc.want) {
			t.Errorf("%s: %q, want %q", tc.file, got, tc.want)
		}
	}
}

func TestADocumentThatIsDataIsAChange(t *testing.T) {
	repo := unchangedRepo(t)
	repo.Write(map[string]string{"lib/path.go": "package lib\nconst Path = \"../README.md\"\n", "docs/a.md": "1"})
	repo.Commit()
	repo.Write(map[string]string{"README.md": "new"})
	if got := whyTimed(t, repo); !strings.Contains(got, `may read "README.md"`) {
		t.Errorf("by a path: %q", got)
	}

	repo.Write(map[string]string{"lib/path.go": ""})
	if err := os.Symlink("../../docs", filepath.Join(repo.Dir, "p", "testdata", "corpus")); err != nil {
		t.Skip(err)
	}
	repo.Commit()
	repo.Write(map[string]string{"docs/a.md": "2"})
	if got := whyTimed(t, repo); !strings.Contains(got, `may depend on "docs/a.md"`) {
		t.Errorf("by a link: %q", got)
	}
}
