// Package checkout copies a revision out of a git repository without writing
// to the repository: not its work tree, index, stash or list of worktrees.
package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/bench/gate/internal/tool"
)

// A Repo is a git work tree.
type Repo struct {
	Root   string
	gitDir string // set only if git cannot find it from Root
}

// Open finds the repository that holds dir. GIT_DIR and GIT_WORK_TREE count only
// if there is none: in a hook they would make git take any folder for the root.
func Open(ctx context.Context, dir string) (Repo, error) {
	var r Repo
	root, err := Repo{Root: dir}.git(ctx, nil, "rev-parse", "--show-toplevel")
	if gitDir := os.Getenv("GIT_DIR"); err != nil && gitDir != "" {
		if r.gitDir, err = filepath.Abs(gitDir); err == nil {
			root, err = filepath.Abs(os.Getenv("GIT_WORK_TREE"))
		}
	}
	if err != nil {
		return Repo{}, fmt.Errorf("finding the git repository of %s: %w", dir, err)
	}
	r.Root, err = filepath.EvalSymlinks(root)
	return r, err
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
	err := r.export(ctx, commit, dir)
	if err == nil {
		return r.redirectLinks(dir)
	}
	if promisor, _ := r.git(ctx, nil, "config", "--get-regexp", `^remote\..*\.promisor$|^extensions\.partialclone$`); promisor != "" {
		return fmt.Errorf("this partial clone may lack files of the base, and the gate does not fetch: get them with \"git archive %.10s > %s\": %w", commit, os.DevNull, err)
	}
	return err
}

// redirectLinks points absolute links into the work tree at the export instead.
func (r Repo) redirectLinks(dir string) error {
	return filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.Type() != fs.ModeSymlink {
			return err
		}
		target, err := os.Readlink(path)
		if inside, ok := Within(r.Root, target); ok {
			return errors.Join(os.Remove(path), os.Symlink(filepath.Join(dir, inside), path))
		}
		return err
	})
}

// Within returns an absolute path as seen from root, and whether it leads there.
// Links are followed, and root must have none.
func Within(root, path string) (string, bool) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(path) {
		path = resolved
	}
	inside, err := filepath.Rel(root, path)
	return inside, err == nil && filepath.IsLocal(inside)
}

func (r Repo) export(ctx context.Context, commit, dir string) error {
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
		sub := Repo{Root: filepath.Join(r.Root, path)}
		if _, err := os.Stat(filepath.Join(sub.Root, ".git")); err != nil {
			continue
		}
		if err := sub.export(ctx, commit, filepath.Join(dir, path)); err != nil {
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
	// A partial clone fetches what it lacks. An older git knows only the second setting.
	env = append(slices.Clone(env), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	if r.gitDir != "" {
		env = append(env, "GIT_DIR="+r.gitDir, "GIT_WORK_TREE="+r.Root)
	}
	out, err := tool.Place{Dir: r.Root, Env: env}.Output(ctx, "git", slices.Concat(inert, args)...)
	return strings.TrimRight(out, "\r\n"), err
}
