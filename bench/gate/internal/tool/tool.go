// Package tool runs git, go and test binaries for the gate.
package tool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/proc"
)

// A Place is where a program runs.
type Place struct {
	Dir   string
	Env   []string // added to this process's environment
	Guard *Guard   // may be nil
}

// TempEnv sends a program's temporary files to dir, for the caller to remove:
// a program that is killed cannot do so itself.
func TempEnv(dir string) []string { return []string{"TMPDIR=" + dir, "TMP=" + dir, "GOTMPDIR=" + dir} }

// In returns the same environment in another folder.
func (p Place) In(dir string) Place { return Place{dir, p.Env, p.Guard} }

// Output runs a program and returns its standard output. If it fails, the
// error quotes what it printed; if ctx ends, the error is the cause of that.
func (p Place) Output(ctx context.Context, program string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := proc.Command(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.Dir, &stdout, &stderr
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), namesRepository), p.Env...)
	err := cmd.Start()
	if err == nil {
		defer p.Guard.watch(cmd.Process.Pid)()
		err = cmd.Wait()
	}
	if cmd.Process != nil && runtime.GOOS != "windows" { // where no group outlives its leader
		_ = proc.Kill(cmd) // a benchmark that forgets a child is run hundreds of times
	}
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("%s: %w%s%s", filepath.Base(program), err, excerpt(stdout.String()), excerpt(stderr.String()))
	}
	return stdout.String(), nil
}

// namesRepository reports whether a setting is one by which git tells a hook its
// repository. It would send any git that runs elsewhere to the wrong place.
func namesRepository(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"}, name)
}

// excerpt returns the two ends of a long output, on new lines: a compiler's
// cause comes first, and a chatty benchmark's last.
func excerpt(output string) string {
	const end = 2000
	output = strings.TrimSpace(output)
	if len(output) > 2*end {
		output = strings.ToValidUTF8(output[:end]+"\n...\n"+output[len(output)-end:], "")
	}
	if output == "" {
		return ""
	}
	return "\n" + output
}
