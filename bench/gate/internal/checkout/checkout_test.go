package checkout

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/testenv/gittest"
)

func TestExportIsTheWholeCommit(t *testing.T) {
	lib := gittest.New(t, map[string]string{"lib.txt": "lib"})
	r := gittest.New(t, map[string]string{".gitattributes": "testdata export-ignore\n", "testdata/in put": "old", "kept/a": "a"})
	r.Git("-c", "protocol.file.allow=always", "submodule", "add", lib.Dir, "third/lib")
	r.Commit()
	r.Git("sparse-checkout", "set", "kept", "third")
	r.Write(map[string]string{"kept/a": "edited", "third/lib/lib.txt": "edited"})

	dir := filepath.Join(t.TempDir(), "base")
	if err := (Repo{Root: r.Dir}).Export(t.Context(), "HEAD", dir); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"testdata/in put": "old", "kept/a": "a", "third/lib/lib.txt": "lib"} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s holds %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestResolve(t *testing.T) {
	r := gittest.New(t, nil)
	first := r.Git("rev-parse", "HEAD")
	r.Git("tag", "--annotate", "--message", "v1", "v1")
	r.Commit()
	for _, revision := range []string{"HEAD~1", "v1", first[:8]} {
		if got, err := (Repo{Root: r.Dir}).Resolve(t.Context(), revision); got != first {
			t.Errorf("%s is %q, %v", revision, got, err)
		}
	}
	for _, revision := range []string{"nope", "--all", "^HEAD", "v1..HEAD", "HEAD^{tree}", strings.Repeat("a", 40)} {
		if _, err := (Repo{Root: r.Dir}).Resolve(t.Context(), revision); err == nil || !strings.Contains(err.Error(), "unknown revision") {
			t.Errorf("%s: %v", revision, err)
		}
	}

	shallow := Repo{Root: t.TempDir()}
	r.Git("clone", "--depth=1", "--no-local", r.Dir, shallow.Root)
	if _, err := shallow.Resolve(t.Context(), "HEAD~1"); err == nil || !strings.Contains(err.Error(), "git fetch") {
		t.Errorf("beyond a shallow clone: %v", err)
	}
	if err := shallow.Export(t.Context(), "HEAD", filepath.Join(t.TempDir(), "base")); err != nil {
		t.Errorf("within a shallow clone: %v", err)
	}
}

func TestAPartialCloneIsNotFetchedInto(t *testing.T) {
	r := gittest.New(t, map[string]string{"a": "old"})
	r.Write(map[string]string{"a": "new"})
	r.Commit()
	r.Git("config", "uploadpack.allowFilter", "true")
	for _, filter := range []string{"blob:none", "tree:0"} {
		clone := Repo{Root: t.TempDir()}
		r.Git("clone", "--filter="+filter, "--no-local", r.Dir, clone.Root)
		before := r.Git("-C", clone.Root, "count-objects", "-v")
		err := clone.Export(t.Context(), "HEAD~1", filepath.Join(t.TempDir(), "base"))
		if err == nil || !strings.Contains(err.Error(), "git archive HEAD~1") || r.Git("-C", clone.Root, "count-objects", "-v") != before {
			t.Errorf("%s: %v", filter, err)
		}
		r.Git("-C", clone.Root, "archive", "HEAD~1")
		if err := clone.Export(t.Context(), "HEAD~1", filepath.Join(t.TempDir(), "base")); err != nil {
			t.Errorf("%s, after the advice: %v", filter, err)
		}
	}
}

func TestARepositoryThatOnlyTheEnvironmentNames(t *testing.T) {
	r := gittest.New(t, map[string]string{"a": "a"})
	gitDir := filepath.Join(t.TempDir(), "git")
	if err := os.Rename(filepath.Join(r.Dir, ".git"), gitDir); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GIT_DIR", gitDir)
	t.Setenv("GIT_WORK_TREE", r.Dir)
	repo, err := Open(t.Context(), r.Dir)
	if err == nil {
		_, err = repo.Resolve(t.Context(), "HEAD")
	}
	if err != nil {
		t.Error(err)
	}
}
