package source

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Benchmarks returns the benchmark functions that a -bench pattern would start.
// Which sub-benchmarks they have cannot be told without running them.
func (t *Test) Benchmarks(pattern string) ([]string, error) {
	re, err := regexp.Compile(topLevel(pattern))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(t.benchmarks), func(name string) bool { return !re.MatchString(name) }), nil
}

func benchmarksOf(file *ast.File) []string {
	var names []string
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Recv == nil {
			rest, found := strings.CutPrefix(f.Name.Name, "Benchmark")
			if next, _ := utf8.DecodeRuneInString(rest); found && !unicode.IsLower(next) {
				names = append(names, f.Name.Name)
			}
		}
	}
	return names
}

// topLevel cuts each alternative of a pattern off at its first slash. As for go
// test, a bar or a slash in brackets or parentheses is an ordinary one.
func topLevel(pattern string) string {
	var kept strings.Builder
	var inClass, escaped, cut bool
	depth := 0
	for _, c := range pattern {
		switch {
		case escaped:
			escaped = false
		case c == '\\':
			escaped = true
		case c == '[' || c == ']':
			inClass = c == '['
		case inClass:
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth == 0 && (c == '/' || c == '|'):
			cut = c == '/'
		}
		if !cut {
			kept.WriteRune(c)
		}
	}
	return kept.String()
}
