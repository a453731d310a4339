//go:build unix

package tool

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestAForgottenChildIsKilled(t *testing.T) {
	place := Place{Dir: t.TempDir()}
	fifo := filepath.Join(place.Dir, "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	closed := make(chan error)
	go func() { // the pipe ends when the last process that holds it does
		_, err := os.ReadFile(fifo)
		closed <- err
	}()
	if out, err := place.Output(t.Context(), "sh", "-c", "exec 3>fifo; sleep 60 >/dev/null 2>&1 & echo done"); out != "done\n" || err != nil {
		t.Fatal(out, err)
	}
	select {
	case err := <-closed:
		if err != nil {
			t.Error(err)
		}
	case <-time.After(30 * time.Second):
		t.Error("the child lives on")
	}
}

func TestAnErrorQuotesBothEndsOfTheOutput(t *testing.T) {
	_, err := Place{}.Output(t.Context(), "sh", "-c", "echo first; printf '%99999s' last; echo cause >&2; exit 3")
	if err == nil || len(err.Error()) > 5000 {
		t.Fatalf("got %.100v", err)
	}
	for _, want := range []string{"exit status 3", "first", "last", "cause"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("the error lacks %q", want)
		}
	}
}
