package gate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/schedkern/schedkern/bench/gate/internal/testbin"
	"github.com/schedkern/schedkern/results"
)

// A suite is a package on both sides. They are matched by folder, so that a
// module may change its path.
type suite struct {
	dir        string // from the repository's root
	binDir     string
	importPath string
	baseDeps   []dependency
	binaries   [2]*testbin.Binary // nil on a side that has no benchmarks
	linkTime   time.Duration      // estimated, for one layout of both sides
	names      [2][]string
	found      [2][]*results.Benchmark // one run for each of names
}

// findSuites lists the packages that may have benchmarks on either side.
func (r *run) findSuites(ctx context.Context) ([]*suite, error) {
	var suites []*suite
	for _, text := range r.Packages {
		p, err := parsePattern(text, r.trees[work].root, r.Dir)
		if err != nil {
			return nil, err
		}
		var errs [2]error
		for side, t := range r.trees {
			var found []listing
			if found, errs[side] = t.list(ctx, p); errs[side] != nil && !errors.Is(errs[side], errAbsent) {
				return nil, errs[side]
			}
			for _, l := range found {
				if suites, err = r.add(suites, side, l); err != nil {
					return nil, err
				}
			}
		}
		if errs[base] != nil && errs[work] != nil {
			return nil, fmt.Errorf("%s: %w", text, errs[work])
		}
		if errs[base] != nil {
			r.result.Comparison.Warnings = append(r.result.Comparison.Warnings, fmt.Sprintf("%s in the base: %v", text, errs[base]))
		}
	}
	return suites, nil
}

// add enters one side of a package into its suite.
func (r *run) add(suites []*suite, side int, l listing) ([]*suite, error) {
	if !l.mayHaveBenchmarks() {
		return suites, nil
	}
	t := r.trees[side]
	dir, err := filepath.Rel(t.root, l.Dir)
	if err != nil || !filepath.IsLocal(dir) {
		return nil, fmt.Errorf("package %s of %s is outside the repository, in %s", l.ImportPath, t.name, l.Dir)
	}
	i := slices.IndexFunc(suites, func(s *suite) bool { return s.dir == dir })
	if i < 0 {
		i, suites = len(suites), append(suites, &suite{dir: dir, binDir: filepath.Join(r.temp, "bin", strconv.Itoa(len(suites)))})
	}
	suites[i].importPath = l.ImportPath
	suites[i].binaries[side] = &testbin.Binary{
		Label:  l.ImportPath + " in " + t.name,
		Source: t.In(l.Dir),
		Dir:    filepath.Join(suites[i].binDir, strconv.Itoa(side)),
		// With one seed, code that has not changed gets the same layouts on both sides.
		Seed: r.Seed, LDFlags: r.LDFlags, Timeout: r.Timeout,
	}
	if side == base {
		suites[i].binaries[side].Cache = r.cache.layouts
	}
	return suites, nil
}

// discover builds both sides and learns their benchmarks' names.
func (s *suite) discover(ctx context.Context, pattern string) error {
	for _, side := range []int{work, base} { // the work tree is the likelier to be broken
		if s.binaries[side] == nil {
			continue
		}
		found, err := s.binaries[side].Discover(ctx, pattern)
		if err != nil {
			return err
		}
		s.found[side] = found
		for _, b := range found {
			s.names[side] = append(s.names[side], b.Name)
		}
	}
	return nil
}

// firstRuns returns what each side reported of a shared benchmark when it was discovered.
func (s *suite) firstRuns(name string) (before, after *results.Benchmark) {
	return s.found[base][slices.Index(s.names[base], name)], s.found[work][slices.Index(s.names[work], name)]
}

// shared returns the benchmarks that both sides have.
func (s *suite) shared() []string {
	return slices.DeleteFunc(slices.Clone(s.names[work]), func(name string) bool {
		return !slices.Contains(s.names[base], name)
	})
}

// unshared returns a row for each benchmark that is lost or new.
func (s *suite) unshared() []results.Row {
	var rows []results.Row
	for side, verdict := range [...]results.Verdict{base: results.Lost, work: results.New} {
		for _, name := range s.names[side] {
			if !slices.Contains(s.names[1-side], name) {
				rows = append(rows, results.Row{Package: s.importPath, Name: name, Verdict: verdict})
			}
		}
	}
	return rows
}
