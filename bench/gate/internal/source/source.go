// Package source tells from the Go source of a test binary, without building it,
// which benchmarks it has and which files it could open.
//
// To open a file, code must spell the start of a path to it or its name, ask where it
// is running, or hand the work to another program or to C. Any of these is taken
// to mean that it does.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Test is the source of one package's test binary.
type Test struct {
	dir        string // where it runs
	benchmarks []string
	literals   []literal
	anywhere   string   // why it could open any file at all, if it could
	data       []string // files that may hold the names of others
}

// A literal is a string in the source that may be a path, or part of one.
type literal struct{ file, text string }

// Read parses the Go files of the test binary that runs in dir.
func Read(dir string, goFiles, embedded []string) (*Test, error) {
	t := &Test{dir: dir, data: slices.Clone(embedded)}
	seen := make(map[string]bool)
	for _, name := range goFiles {
		if seen[name] {
			continue
		}
		seen[name] = true
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		t.inspect(filepath.Base(name), file)
		if strings.HasSuffix(name, "_test.go") {
			t.benchmarks = append(t.benchmarks, benchmarksOf(file)...)
		}
	}
	err := filepath.WalkDir(filepath.Join(dir, "testdata"), func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			t.data = append(t.data, name)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return t, err
}

// inspect gathers the ways in which one file can come by a path.
func (t *Test) inspect(name string, file *ast.File) {
	uses := make(map[string]bool)
	for _, spec := range file.Imports {
		uses[strings.Trim(spec.Path.Value, "\"`")] = true
	}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ImportSpec:
			return false
		case *ast.Ident:
			uses["."+n.Name] = true
		case *ast.BasicLit:
			if text, err := strconv.Unquote(n.Value); err == nil && n.Kind == token.STRING {
				t.literals = append(t.literals, literal{name, text})
			}
		case *ast.CallExpr: // what text is searched for is no path, as in strings.Split(s, ".")
			if searches(n) {
				ast.Inspect(n.Args[0], visit)
				return false
			}
		}
		return true
	}
	ast.Inspect(file, visit)
	switch {
	case uses["C"], uses["os/exec"], uses["plugin"], uses[".StartProcess"], uses["golang.org/x/tools/go/packages"]:
		t.anywhere = name + " runs other code"
	case uses[".Getwd"], uses["path/filepath"] && uses[".Abs"], uses[".Caller"] && uses[".Dir"]:
		t.anywhere = name + " asks where it is"
	}
}

// searches reports whether a call looks for its second argument in its first.
func searches(call *ast.CallExpr) bool {
	fun, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || len(call.Args) < 2 {
		return false
	}
	pkg, ok := fun.X.(*ast.Ident)
	return ok && pkg.Name == "strings" && slices.ContainsFunc([]string{"Contains", "Has", "Index", "LastIndex", "Split", "Cut", "Trim"},
		func(prefix string) bool { return strings.HasPrefix(fun.Sel.Name, prefix) })
}

// Reaches says how the test could come to open a file, given by its absolute path.
// It returns "" if it finds no way.
func (t *Test) Reaches(file string) string {
	if t.anywhere != "" {
		return t.anywhere
	}
	route, _ := filepath.Rel(t.dir, file) // both are absolute
	firstStep, _, _ := strings.Cut(filepath.ToSlash(route), "/")
	name := filepath.Base(file)
	for _, l := range t.literals {
		clean := path.Clean(filepath.ToSlash(l.text))
		steps := strings.Split(clean, "/")
		switch {
		case l.text == "":
		case clean == "." && firstStep != "..", matches(steps[0], firstStep),
			firstStep == ".." && slices.Contains(strings.Split(l.text, "/"), ".."),
			path.Base(clean) != "*" && matches(path.Base(clean), name),
			len(clean) > 1 && strings.HasPrefix(filepath.ToSlash(file), clean+"/"):
			return fmt.Sprintf("%s has %.80q", l.file, l.text)
		}
	}
	for _, data := range t.data {
		if text, err := os.ReadFile(data); err != nil || bytes.Contains(text, []byte(name)) {
			return filepath.Base(data) + " names it"
		}
	}
	return ""
}

// matches reports whether a part of a literal stands for a name, in any case of
// letters, as some file systems have it. No wildcard stands for "..".
func matches(pattern, name string) bool {
	found, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name))
	return pattern == name || found && name != ".."
}
