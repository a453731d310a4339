package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/build"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/schedkern/schedkern/bench/gate/internal/tool"
)

// A tree is one side's copy of the repository.
type tree struct {
	name string
	root string
	tool.Place
}

// A listing is what go list says of a package.
type listing struct {
	ImportPath, Dir           string
	TestGoFiles, XTestGoFiles []string
	InvalidGoFiles            []string
	Error                     *struct{ Err string }
}

// A pattern is a package pattern that means the same in both trees.
type pattern struct {
	dir  string // where to run go list, from the repository's root
	text string
}

// parsePattern splits a path pattern at its first wildcard. To list from inside
// the folder finds its module, even if that is not the current folder's.
func parsePattern(text, root, cwd string) (pattern, error) {
	p := pattern{cwd, text}
	if strings.HasPrefix(text, "-") || strings.HasSuffix(text, ".go") {
		return p, fmt.Errorf("%q is not a package pattern", text)
	}
	if filepath.IsAbs(text) || build.IsLocalImport(filepath.ToSlash(text)) {
		p = pattern{text, "."}
		if before, _, wild := strings.Cut(text, "..."); wild {
			p.dir, _ = filepath.Split(before)
			p.text = "./" + text[len(p.dir):]
		}
		if !filepath.IsAbs(p.dir) {
			p.dir = filepath.Join(cwd, p.dir)
		}
	}
	if resolved, err := filepath.EvalSymlinks(p.dir); err == nil {
		p.dir = resolved
	}
	var err error
	if p.dir, err = filepath.Rel(root, p.dir); err != nil || !filepath.IsLocal(p.dir) {
		return p, fmt.Errorf("%s is outside the repository %s", text, root)
	}
	return p, nil
}

// errAbsent marks a pattern that names nothing in a tree. That is no fault as
// long as it names something in the other.
var errAbsent = errors.New("no such package")

// list returns the packages that match a pattern.
func (t tree) list(ctx context.Context, p pattern) ([]listing, error) {
	dir := filepath.Join(t.root, p.dir)
	if _, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) {
		return nil, errAbsent
	}
	all, err := goList[listing](ctx, t.In(dir), "-json=ImportPath,Dir,TestGoFiles,XTestGoFiles,InvalidGoFiles,Error", p.text)
	if err != nil {
		return nil, fmt.Errorf("listing the packages of %s: %w", t.name, err)
	}
	var found []listing
	absent := errAbsent
	for _, l := range all {
		if l.Error != nil && len(l.testFiles()) == 0 {
			absent = fmt.Errorf("%w: %s", errAbsent, l.Error.Err)
		} else {
			found = append(found, l)
		}
	}
	if len(found) == 0 {
		return nil, absent
	}
	return found, nil
}

// goList runs go list, which args must tell to print JSON.
func goList[T any](ctx context.Context, place tool.Place, args ...string) ([]T, error) {
	out, err := place.Output(ctx, "go", append([]string{"list", "-e", "-buildvcs=false"}, args...)...)
	if err != nil {
		return nil, err
	}
	var all []T
	for in := jsontext.NewDecoder(strings.NewReader(out)); ; {
		value, err := in.ReadValue()
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		var one T
		if err == nil {
			err = json.Unmarshal(value, &one)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		all = append(all, one)
	}
}

// testFiles includes the files that cannot be parsed, so that the build gets
// to report them.
func (l listing) testFiles() []string {
	return slices.Concat(l.TestGoFiles, l.XTestGoFiles, l.InvalidGoFiles)
}

// mayHaveBenchmarks saves building most packages. It errs toward yes.
func (l listing) mayHaveBenchmarks() bool {
	return slices.ContainsFunc(l.testFiles(), func(name string) bool {
		source, err := os.ReadFile(filepath.Join(l.Dir, name))
		return err != nil || bytes.Contains(source, []byte("Benchmark"))
	})
}
