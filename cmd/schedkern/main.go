// Schedkern checks, fuzzes and times scheduling kernels.
//
// Run schedkern --help for the commands. Results go to standard output and
// progress to standard error. The exit status is 0 if all is well, 1 for a
// finding or a regression, and 2 for bad usage, bad input or a run that could
// not be done.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/schedkern/schedkern/internal/memory"
)

// errFound is returned by a command that has reported a finding or a regression.
var errFound = errors.New("found a fault")

func main() {
	cgroupCap, _ := memlimit.FromCgroup() // without a cgroup, there is no cap to heed
	memory.Heed(cgroupCap)
	interrupts := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		interrupts = append(interrupts, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), interrupts...)
	status := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

// collectLessOften suits check and fuzz, which make much garbage and keep little:
// it halves their processor time. The memory limit still bounds the heap.
func collectLessOften() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}

// run is the whole program. It returns the exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "schedkern: interrupted")
	default:
		fmt.Fprintln(stderr, "schedkern:", err)
	}
	return 2
}
