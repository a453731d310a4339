package source

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func read(t *testing.T, dir, code, data string) *Test {
	t.Helper()
	file := filepath.Join(dir, "p_test.go")
	if err := errors.Join(
		os.MkdirAll(filepath.Join(dir, "testdata"), 0o777),
		os.WriteFile(file, []byte("package p\n"+code), 0o666),
		os.WriteFile(filepath.Join(dir, "testdata", "list"), []byte(data), 0o666),
	); err != nil {
		t.Fatal(err)
	}
	test, err := Read(dir, []string{file, file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return test
}

func TestReaches(t *testing.T) {
	root := t.TempDir()
	files := []string{"README.md", "p/notes.md", "p/docs/a.md", "q/q.go"}
	const all = "README.md p/notes.md p/docs/a.md q/q.go"
	for _, tc := range []struct{ code, data, want string }{
		{`import "docs/q.go"; var _ = f("testdata/in", "", "%s", "a/b", "q", '.')`, "", ""},
		{`var _ = strings.HasPrefix(s, "..") || strings.Contains(s, ".")`, "", ""},
		{`var _ = strings.TrimSuffix("notes.md~", "~") + strings.Trim("docs", "")`, "", "p/docs/a.md"},
		{`var _ = filepath.Join("..", name)`, "", "README.md q/q.go"},
		{`var _ = dir + "/../" + name`, "", "README.md q/q.go"},
		{`var _ = os.DirFS(".")`, "", "p/notes.md p/docs/a.md"},
		{`var _ = filepath.Glob("*/*")`, "", "p/notes.md p/docs/a.md"},
		{`var _ = load("./docs/")`, "", "p/docs/a.md"},
		{`var _ = os.Getenv("ROOT") + "/readme.md"`, "", "README.md"},
		{`var _ = filepath.Join(root, "*.go")`, "", "q/q.go"},
		{"var _ = load(`" + filepath.Join(root, "q") + "`)", "", "q/q.go"},
		{`var _, _ = os.Getwd()`, "", all},
		{`func f() { _, file, _, _ := runtime.Caller(0); load(filepath.Dir(file)) }`, "", all},
		{`import run "os/exec"`, "", all},
		{`import "C"`, "", all},
		{``, "../README.md\n", "README.md"},
	} {
		test := read(t, filepath.Join(root, "p"), tc.code, tc.data)
		var reached []string
		for _, file := range files {
			if test.Reaches(filepath.Join(root, file)) != "" {
				reached = append(reached, file)
			}
		}
		if got := strings.Join(reached, " "); got != tc.want {
			t.Errorf("%s reaches %q, want %q", tc.code, got, tc.want)
		}
	}
}

func TestBenchmarks(t *testing.T) {
	test := read(t, t.TempDir(), "func Benchmark()\nfunc BenchmarkA()\nfunc Benchmark_b()\nfunc Benchmarks()\nfunc (T) BenchmarkM()\n", "")
	for pattern, want := range map[string]string{
		".": "Benchmark BenchmarkA Benchmark_b", "A/size=1": "BenchmarkA", "A/x|_b/y": "BenchmarkA Benchmark_b",
		"A/(x|_b)": "BenchmarkA", `[/A]$`: "BenchmarkA", `A\/`: "", "/x": "Benchmark BenchmarkA Benchmark_b",
	} {
		if got, err := test.Benchmarks(pattern); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: %q, %v", pattern, got, err)
		}
	}
	if _, err := test.Benchmarks("("); err == nil {
		t.Error("a bad pattern was accepted")
	}
}
