package gate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/schedkern/schedkern/bench/gate/internal/checkout"
	"github.com/schedkern/schedkern/bench/gate/internal/tool"
)

// redirectWorkspace gives the base its own copy of the file that GOWORK names.
func (r *run) redirectWorkspace() error {
	workspace := os.Getenv("GOWORK")
	if !filepath.IsAbs(workspace) {
		return nil
	}
	inside, ok := checkout.Within(r.trees[work].root, workspace)
	if !ok {
		return fmt.Errorf("GOWORK names %s, which is outside the repository, so the base cannot be built with it: set GOWORK=off", workspace)
	}
	for side := range r.trees {
		t := &r.trees[side]
		own := filepath.Join(t.root, inside)
		if _, err := os.Stat(own); err != nil && side == base {
			own = "off"
		}
		t.Env = append(slices.Clone(t.Env), "GOWORK="+own)
	}
	return nil
}

// A dependency is a package that goes into a test binary.
type dependency struct {
	Dir, DefaultGODEBUG string
	Standard            bool
	Error               *struct{}
	Module              struct {
		GoMod, Version string
		Replace        *struct{ Version string }
	}
	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
}

// paths returns where some of the package's files are. It leaves out the main
// function that go test generates, which lies in the build cache.
func (d dependency) paths(lists ...[]string) []string {
	var paths []string
	for _, name := range slices.Concat(lists...) {
		if !filepath.IsAbs(name) {
			paths = append(paths, filepath.Join(d.Dir, name))
		}
	}
	return paths
}

// dependencies lists what the test binary of the package at a place is built from.
func dependencies(ctx context.Context, place tool.Place) ([]dependency, error) {
	return goList[dependency](ctx, place, "-deps", "-test",
		"-json=Dir,DefaultGODEBUG,Standard,Error,Module,GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles", ".")
}

// downloaded reports whether the package comes with Go or from a module's release.
// CI jobs often keep those inside the work tree, in order to cache them.
func (d dependency) downloaded() bool {
	if d.Module.Replace != nil {
		return d.Module.Replace.Version != ""
	}
	return d.Standard || d.Module.Version != ""
}

// checkBase refuses a base that would be built from the work tree's files.
func (r *run) checkBase(ctx context.Context, s *suite) error {
	b := s.binaries[base]
	if b == nil {
		return nil
	}
	deps, err := dependencies(ctx, b.Source)
	if err != nil {
		return fmt.Errorf("listing the dependencies of %s: %w", b.Label, err)
	}
	s.baseDeps = deps
	for _, d := range slices.DeleteFunc(slices.Clone(deps), dependency.downloaded) {
		for _, path := range []string{d.Dir, d.Module.GoMod} {
			_, inWork := checkout.Within(r.trees[work].root, path)
			if _, inTemp := checkout.Within(r.temp, path); inWork && !inTemp {
				return fmt.Errorf("%s would be built from %s, which is in the work tree: make the path in go.mod, go.work or GOFLAGS relative", b.Label, path)
			}
		}
	}
	return nil
}
