package main

import (
	"bytes"
	"strings"
	"testing"
)

// An outcome is what a user sees of one run of the program.
type outcome struct {
	status         int
	stdout, stderr string
}

func schedkern(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	status := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// expect checks the exit status, and that each fragment is in one of the outputs.
func (o outcome) expect(t *testing.T, status int, fragments ...string) {
	t.Helper()
	if o.status != status {
		t.Errorf("exit status %d, want %d\n%s%s", o.status, status, o.stdout, o.stderr)
	}
	for _, fragment := range fragments {
		if !strings.Contains(o.stdout+o.stderr, fragment) {
			t.Errorf("the output lacks %q:\n%s%s", fragment, o.stdout, o.stderr)
		}
	}
}

func TestEveryCommandShowsAnExample(t *testing.T) {
	for _, cmd := range newRootCommand().Commands() {
		schedkern(t, "", cmd.Name(), "--help").expect(t, 0, "Examples:", "schedkern "+cmd.Name())
	}
}

func TestBadUsage(t *testing.T) {
	schedkern(t, "", "evil").expect(t, 2, `unknown command "evil"`, "eval")
	schedkern(t, "", "list", "--kernal").expect(t, 2, "unknown flag", "schedkern list --help")
	schedkern(t, "", "list", "--kernel", "dfr.*").expect(t, 2, `no kernel matches "dfr.*"`)
}

func TestVersion(t *testing.T) {
	schedkern(t, "", "--version").expect(t, 0, "schedkern version ", " go1.")
}
