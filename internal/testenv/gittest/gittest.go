// Package gittest makes git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/testenv"
)

// A Repo is a repository in a test's temporary folder.
type Repo struct {
	Dir string
	t   testing.TB
}

// New returns a repository whose one commit holds the files, given by their
// slash-separated paths. It skips the test if git is missing.
func New(t testing.TB, files map[string]string) Repo {
	t.Helper()
	testenv.Need(t, "git")
	r := Repo{t.TempDir(), t}
	r.Git("init", "--quiet")
	r.Write(files)
	r.Commit()
	return r
}

// Write changes files in the work tree. An empty text removes a file or folder.
func (r Repo) Write(files map[string]string) {
	r.t.Helper()
	for name, text := range files {
		path := filepath.Join(r.Dir, name)
		var err error
		if text == "" {
			err = os.RemoveAll(path)
		} else if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			err = os.WriteFile(path, []byte(text), 0o666)
		}
		if err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit commits the whole work tree.
func (r Repo) Commit() {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", "Change")
}

// Git runs git in the repository, without the user's configuration.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = r.Dir
	// Under a git hook, these would point at the repository that is being tested.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}
