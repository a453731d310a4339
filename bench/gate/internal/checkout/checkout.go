// Package checkout copies a revision out of a git repository without writing
// to the repository: not its work tree, index, stash or list of worktrees.
package checkout

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/bench/gate/internal/tool"
)

// A Repo is a git work tree.
type Repo struct{ Root string }

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (Repo, error) {
	root, err := Repo{dir}.git(ctx, nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return Repo{}, fmt.Errorf("finding the git repository of %s: %w", dir, err)
	}
	root, err = filepath.EvalSymlinks(root)
	return Repo{root}, err
}

// Resolve returns the hash of the commit that revision names.
func (r Repo) Resolve(ctx context.Context, revision string) (string, error) {
	// Two steps, because a suffix would become part of a search such as ":/text".
	object, err := r.git(ctx, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	if err == nil && !strings.HasPrefix(object, "^") {
		if commit, err := r.git(ctx, nil, "rev-parse", "--verify", "--quiet", object+"^{commit}"); err == nil {
			return commit, nil
		}
	}
	shallow, err := r.git(ctx, nil, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return "", err
	}
	if shallow == "true" {
		return "", fmt.Errorf("unknown revision %q in this shallow clone: fetch it (git fetch --depth=1 origin BRANCH, then use FETCH_HEAD), or deepen the clone (git fetch --deepen=N)", revision)
	}
	return "", fmt.Errorf("unknown revision %q", revision)
}

// Export writes the files of a commit into dir, with those of the submodules
// that the work tree has checked out.
//
// It goes through an index of its own because git archive would leave out
// whatever is marked export-ignore, as test data often is.
func (r Repo) Export(ctx context.Context, commit, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	env := []string{"GIT_INDEX_FILE=" + dir + ".index"}
	if _, err := r.git(ctx, env, "read-tree", "--no-recurse-submodules", commit); err != nil {
		return err
	}
	if _, err := r.git(ctx, env, "checkout-index", "--all", "--prefix="+filepath.ToSlash(dir)+"/"); err != nil {
		return err
	}
	entries, err := r.git(ctx, env, "ls-files", "--stage", "-z")
	if err != nil {
		return err
	}
	if err := os.Remove(dir + ".index"); err != nil {
		return err
	}
	return r.exportSubmodules(ctx, entries, dir)
}

// exportSubmodules takes index entries, each "MODE HASH STAGE\tPATH\x00".
func (r Repo) exportSubmodules(ctx context.Context, entries, dir string) error {
	for entry := range strings.SplitSeq(entries, "\x00") {
		entry, isSubmodule := strings.CutPrefix(entry, "160000 ")
		if !isSubmodule {
			continue
		}
		commit, _, _ := strings.Cut(entry, " ")
		_, path, _ := strings.Cut(entry, "\t")
		sub := Repo{filepath.Join(r.Root, path)}
		if _, err := os.Stat(filepath.Join(sub.Root, ".git")); err != nil {
			continue
		}
		if err := sub.Export(ctx, commit, filepath.Join(dir, path)); err != nil {
			return fmt.Errorf("submodule %s: %w", path, err)
		}
	}
	return nil
}

// inert switches off the settings under which using any index writes to the
// repository, starts a program or leaves files out.
var inert = []string{
	"-c", "core.splitIndex=false", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull,
	"-c", "core.sparseCheckout=false", "-c", "index.sparse=false",
}

func (r Repo) git(ctx context.Context, env []string, args ...string) (string, error) {
	out, err := tool.Place{Dir: r.Root, Env: env}.Output(ctx, "git", slices.Concat(inert, args)...)
	return strings.TrimRight(out, "\r\n"), err
}
