package memory

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"syscall"
)

// underUlimit returns how large the heap can grow. The limits also count what Go and
// the C library have only reserved, which for ulimit -v is well over a gigabyte.
func underUlimit() (room int64, name string) {
	const margin = 128 << 20 // the heap grows by 64 MiB, and a new thread reserves as much
	var all, data, skipped int64
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(statm), &all, &skipped, &skipped, &skipped, &skipped, &data) // in pages
	}
	room = math.MaxInt64
	for _, c := range []struct {
		resource int
		name     string
		pages    int64
	}{{syscall.RLIMIT_AS, "ulimit -v", all}, {syscall.RLIMIT_DATA, "ulimit -d", data}} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(c.resource, &limit) != nil || limit.Cur >= math.MaxInt64 {
			continue
		}
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		if left := int64(limit.Cur) - c.pages*int64(os.Getpagesize()) + int64(stats.HeapSys) - margin; left < room {
			room, name = left, c.name
		}
	}
	return room, name
}
