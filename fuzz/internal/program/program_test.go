//go:build unix

package program_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/schedkern/schedkern/fuzz/internal/program"
)

func ask(t *testing.T, command string, timeout time.Duration, in string) (string, error) {
	p, err := program.Start(t.Context(), command, timeout)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	out, err := p.Ask("k", []byte(in))
	return string(out), err
}

func TestReplies(t *testing.T) {
	for printed, want := range map[string]string{
		`{"kernel":"k","id":"1","out":{"a":1}}\n`:                `{"a":1}`,
		`\n{"out":{},"id":"1","kernel":"k"}\r\n`:                 `{}`,
		`{"kernel":"k","id":"1","out":{"a": [NaN,-Infinity]}}\n`: `{"a": ["NaN","-Infinity"]}`,
		`{"kernel":"k","id":"1","out":{"a":1,"a":2}}\n`:          `{"a":1,"a":2}`,
		`{"kernel":"k","id":"1","out":{"a":"\351"}}\n`:           "{\"a\":\"\xe9\"}",
	} {
		if got, err := ask(t, "printf '"+printed+"'", time.Minute, "{}"); got != want || err != nil {
			t.Errorf("%s: %s, %v", printed, got, err)
		}
	}
}

func TestBrokenPrograms(t *testing.T) {
	for command, fragments := range map[string][]string{
		"./no-such-program":                       {"exited without replying (exit status 127)", "no-such-program: "},
		"read line; echo oh$((1+1)) >&2; exit 3":  {"exit status 3", "\n    oh2"},
		"echo Starting up; cat":                   {"not the reply (bad JSON", `it printed: "Starting up"`},
		"cat":                                     {`the key "out" is missing`},
		`echo '{"kernel":"k","id":"2","out":{}}'`: {"are not the request's"},
		`echo '{"kernel":"k","id":"1","out":{},"out":{"a":1}}'`: {"out: the key appears twice"},
		"sleep 600 2>/dev/null & exit 4":                        {"exited without replying (exit status 4)"},
	} {
		_, err := ask(t, command, time.Minute, `{"n":7}`)
		for _, fragment := range append(fragments, `case in flight: {"kernel":"k","id":"1","in":{"n":7}}`) {
			if err == nil || !strings.Contains(err.Error(), fragment) {
				t.Errorf("%s: the error lacks %q:\n%v", command, fragment, err)
			}
		}
	}
}

func TestSilenceEndsEvenABlockedWrite(t *testing.T) {
	_, err := ask(t, "sleep 600", 50*time.Millisecond, `"`+strings.Repeat("x", 1<<20)+`"`)
	if err == nil || !strings.Contains(err.Error(), "was silent for 50ms") {
		t.Errorf("error %.200v", err)
	}
}

// A background child holds a named pipe open, so the pipe ends only when it has died.
func TestNoProcessIsLeft(t *testing.T) {
	for _, ending := range []string{`echo '{"kernel":"k","id":"1","out":{}}'`, "echo noise; cat"} {
		pipe := filepath.Join(t.TempDir(), "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		held, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = ask(t, fmt.Sprintf("exec 3>%q; sleep 600 >/dev/null 2>&1 & %s", pipe, ending), time.Minute, "{}")
		_ = held.SetReadDeadline(time.Now().Add(time.Minute))
		if _, err := held.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("%s: the child lives on: %v", ending, err)
		}
		_ = held.Close()
	}
}
