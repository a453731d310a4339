// Package memory keeps the command within a cap on its memory. Go cannot recover
// from running out, so input that is likely to is turned down beforehand.
package memory

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/debug"
)

// The command's caps. A program that only imports our packages has none.
var (
	heeded bool
	cgroup int64 = math.MaxInt64
)

// Heed makes [Check] and the garbage collector respect ulimit -v, ulimit -d and
// the cgroup's cap, which is 0 if there is none. Only main calls it, before all else.
func Heed(cgroupCap uint64) {
	if cgroupCap > 0 {
		cgroup = int64(min(cgroupCap, math.MaxInt64))
	}
	setting := os.Getenv("GOMEMLIMIT")
	heeded = setting != "off"
	// Left to itself, the collector lets the heap grow to twice what is live. A
	// quarter is left for the programs that run beside this one.
	if room, _ := room(); setting == "" && room < math.MaxInt64 {
		debug.SetMemoryLimit(room / 4 * 3)
	}
}

// little is so little memory that any process that could start has it.
const little = 48 << 20

func room() (bytes int64, capName string) {
	bytes, capName = underUlimit()
	if cgroup < bytes {
		return cgroup, "the cgroup's cap"
	}
	return max(bytes, little), capName
}

// ErrCapped is wrapped by the error of [Check].
var ErrCapped = errors.New("too large for the memory")

// Check returns an error if a cap leaves less than need bytes.
func Check(need int64) error {
	if !heeded || need <= little {
		return nil
	}
	if room, capName := room(); need > room {
		return fmt.Errorf("%w: the case may need %d MiB, and %s leaves %d MiB. "+
			"Raise the cap, or set GOMEMLIMIT=off to try anyway", ErrCapped, need>>20, capName, room>>20)
	}
	return nil
}
