//go:build unix

package gate

import (
	"os"

	"golang.org/x/sys/unix"
)

// tryLock takes a lock that lasts until the file is closed or the process ends.
func tryLock(f *os.File) error { return unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB) }
