package gate

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/bench/gate/internal/checkout"
	"github.com/schedkern/schedkern/bench/gate/internal/source"
	"github.com/schedkern/schedkern/results"
)

// changedSuites returns the packages to build and run. The benchmarks of those that
// are the same on both sides get their verdicts at once.
func (r *run) changedSuites(ctx context.Context) ([]*suite, error) {
	suites, err := r.findSuites(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range suites {
		if err := r.checkBase(ctx, s); err != nil {
			return nil, err
		}
	}
	flags, err := r.trees[work].In(r.Dir).Output(ctx, "go", "env", "GOFLAGS")
	if err != nil || r.TimeUnchanged || strings.Contains(flags, "-overlay") { // which hides what is built
		return suites, err
	}
	changes, err := r.repo.Changes(ctx, r.trees[base].root, r.temp)
	if err != nil {
		fmt.Fprintf(r.Progress, "timing every package, since the two sides cannot be compared file by file: %v\n", err)
		return suites, context.Cause(ctx)
	}
	if c := r.result.Comparison; !slices.ContainsFunc(changes, func(c checkout.Change) bool { return !c.Ignored }) {
		c.Warnings = append(c.Warnings, "the work tree has the same files as "+c.Old+": is that the base that was meant?")
	}
	var changed []*suite
	for _, s := range suites {
		names, why, err := r.unchangedBenchmarks(ctx, s, changes)
		if err != nil {
			return nil, err
		} else if why != "" {
			fmt.Fprintf(r.Progress, "%s will be timed: %s\n", s.importPath, why)
			changed = append(changed, s)
			continue
		}
		fmt.Fprintf(r.Progress, "%s is unchanged\n", s.importPath)
		for _, name := range names {
			r.result.Comparison.Rows = append(r.result.Comparison.Rows, results.Row{
				Package: s.importPath, Name: name, Verdict: results.Same,
				Unchanged: true, Note: "not run: its code and files are unchanged",
			})
		}
	}
	return changed, nil
}

// unchangedBenchmarks returns a package's benchmark functions, or else the reason
// why it has to be built and run.
func (r *run) unchangedBenchmarks(ctx context.Context, s *suite, changes []checkout.Change) (names []string, why string, err error) {
	if s.binaries[base] == nil || s.binaries[work] == nil {
		return nil, "only one side has benchmarks", nil
	}
	if i := slices.IndexFunc(changes, mayBeData); i >= 0 {
		return nil, fmt.Sprintf("it may depend on %q", changes[i].Path), nil
	}
	deps, err := dependencies(ctx, s.binaries[work].Source)
	if err != nil {
		return nil, "", fmt.Errorf("listing the dependencies of %s: %w", s.binaries[work].Label, err)
	}
	inputs := r.inputs(deps)
	for _, c := range changes {
		if inputs[c.Path] {
			return nil, fmt.Sprintf("it is built from %q", c.Path), nil
		}
	}
	if slices.ContainsFunc(deps, func(d dependency) bool { return d.Error != nil }) || !maps.Equal(inputs, r.inputs(s.baseDeps)) {
		return nil, "the two sides are not built from the same files", nil
	}
	code, err := r.readSource(s, deps)
	if err != nil {
		return nil, err.Error(), nil //nolint:nilerr // the build or the run will report it
	}
	for _, c := range changes {
		if how := code.Reaches(filepath.Join(r.trees[work].root, c.Path)); how != "" {
			return nil, fmt.Sprintf("it may read %q, since %s", c.Path, how), nil
		}
	}
	if names, err = code.Benchmarks(r.Bench); err != nil {
		return nil, err.Error(), nil //nolint:nilerr // the build or the run will report it
	}
	return names, "", nil
}

// mayBeData reports whether a change counts for every package. Go source, documents
// and ignored files count only where they are built in, or within the code's reach.
func mayBeData(c checkout.Change) bool {
	name := path.Base(c.Path)
	switch {
	case c.Linked, slices.Contains(strings.Split(c.Path, "/"), "testdata"), name == "default.pgo":
		return true
	case c.Ignored, strings.HasPrefix(c.Path, ".github/"):
		return false
	}
	return !slices.Contains([]string{".go", ".md", ".rst", ".adoc"}, path.Ext(name)) &&
		!slices.Contains([]string{"README", "LICENSE", "NOTICE", "OWNERS"}, strings.TrimSuffix(name, ".txt"))
}

// inputs returns what a test binary is built from: files of the repository by their
// path in it, packages elsewhere by their folder, and the settings of GODEBUG.
func (r *run) inputs(deps []dependency) map[string]bool {
	inputs := make(map[string]bool)
	for _, d := range deps {
		inputs["GODEBUG="+d.DefaultGODEBUG] = true
		if _, ok := r.inRepository(d.Dir); !ok {
			inputs[d.Dir] = true
			continue
		}
		for _, file := range d.paths(d.GoFiles, d.CgoFiles, d.CFiles, d.CXXFiles, d.HFiles, d.SFiles, d.SysoFiles, d.EmbedFiles) {
			file, _ = r.inRepository(file)
			inputs[file] = true
		}
	}
	return inputs
}

// inRepository returns a path of either side from that side's root, with slashes.
func (r *run) inRepository(file string) (string, bool) {
	for _, t := range r.trees { // the base comes first, as it may lie inside the work tree
		if inside, ok := checkout.Within(t.root, file); ok {
			return filepath.ToSlash(inside), true
		}
	}
	return file, false
}

// readSource reads the part of a test binary's source that is the repository's own.
func (r *run) readSource(s *suite, deps []dependency) (*source.Test, error) {
	var goFiles, embedded []string
	for _, d := range deps {
		if !d.downloaded() {
			goFiles, embedded = append(goFiles, d.paths(d.GoFiles, d.CgoFiles)...), append(embedded, d.paths(d.EmbedFiles)...)
		}
	}
	return source.Read(s.binaries[work].Source.Dir, goFiles, embedded)
}
