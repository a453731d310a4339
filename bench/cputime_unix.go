//go:build unix

package bench

import (
	"syscall"
	"time"
)

// cpuTime returns how long the process has had a core, or 0 if that is unknown.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // a failure leaves it 0
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
