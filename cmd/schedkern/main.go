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
	"math"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// errFound is returned by a command that has reported a finding or a regression.
var errFound = errors.New("found a fault")

func main() {
	heedMemoryCap()
	interrupts := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		interrupts = append(interrupts, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), interrupts...)
	status := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

// heedMemoryCap tells the collector of a cgroup's cap. Left to itself, it lets the
// heap grow to twice what is live. A quarter is left for the programs beside this one.
func heedMemoryCap() {
	if size, err := memlimit.FromCgroup(); err == nil && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(min(size, math.MaxInt64) / 4 * 3))
	}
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
