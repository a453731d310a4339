//go:build unix

package gate_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/schedkern/schedkern/bench/gate"
	"github.com/schedkern/schedkern/internal/testenv/gittest"
)

func TestSIGKILLLeavesNothingRunning(t *testing.T) {
	if dir := os.Getenv("GATE_TO_KILL"); dir != "" {
		_, err := gate.Run(t.Context(), quick(dir))
		_ = os.WriteFile(os.Getenv("FIFO"), nil, 0) // or the parent would wait for ever
		t.Fatal(err)
	}
	// The benchmark and a child of it hold a pipe, which ends when both do.
	repo := gittest.New(t, map[string]string{"go.mod": goMod, "p_test.go": `package p
import ("os"; "os/exec"; "testing"; "time")
func BenchmarkP(b *testing.B) {
	child := exec.Command("sh", "-c", "echo; exec sleep 60")
	child.Stdout, _ = os.OpenFile(os.Getenv("FIFO"), os.O_WRONLY, 0)
	child.Start()
	time.Sleep(time.Minute)
}`})
	path := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "GATE_TO_KILL="+repo.Dir, "FIFO="+path)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	fifo, err := os.Open(path)
	if err == nil {
		defer fifo.Close() //nolint:errcheck // only read
		_, err = fifo.Read(make([]byte, 1))
	}
	_, _ = cmd.Process.Kill(), cmd.Wait()
	if err != nil {
		t.Fatal(err)
	}
	killed := time.Now()
	if _, err := io.ReadAll(fifo); err != nil || time.Since(killed) > 30*time.Second {
		t.Errorf("the benchmark lived on for %v, %v", time.Since(killed), err)
	}
}
