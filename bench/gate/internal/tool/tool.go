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
	"strings"

	"github.com/schedkern/schedkern/internal/proc"
)

// A Place is where a program runs.
type Place struct {
	Dir string
	Env []string // added to this process's environment
}

// TempEnv sends a program's temporary files to dir, for the caller to remove:
// a program that is killed cannot do so itself.
func TempEnv(dir string) []string { return []string{"TMPDIR=" + dir, "TMP=" + dir, "GOTMPDIR=" + dir} }

// In returns the same environment in another folder.
func (p Place) In(dir string) Place { return Place{dir, p.Env} }

// Output runs a program and returns its standard output. If it fails, the
// error quotes what it printed; if ctx ends, the error is the cause of that.
func (p Place) Output(ctx context.Context, program string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := proc.Command(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.Dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), p.Env...)
	err := cmd.Run()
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
