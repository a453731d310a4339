package main

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"syscall"
)

// heedMemoryCap tells the collector of a cap on the process's memory. Left to
// itself, it lets the heap grow to twice what is live, and so dies of garbage.
func heedMemoryCap() {
	var data, space syscall.Rlimit
	if os.Getenv("GOMEMLIMIT") != "" ||
		syscall.Getrlimit(syscall.RLIMIT_DATA, &data) != nil || syscall.Getrlimit(syscall.RLIMIT_AS, &space) != nil {
		return
	}
	// The runtime has reserved over a gigabyte of address space that is no heap.
	mapped := firstNumber("/proc/self/statm", 0) * uint64(os.Getpagesize())
	container := firstNumber("/sys/fs/cgroup/memory.max", math.MaxUint64)
	if limit, ok := softLimit(min(data.Cur, container), space.Cur, mapped); ok {
		debug.SetMemoryLimit(limit)
	}
}

// softLimit returns the size at which to collect, given the caps on memory and on
// address space, and whether there is any. It leaves a quarter for the holes
// that large slices leave behind, and for programs that run beside this one.
func softLimit(memory, space, mapped uint64) (int64, bool) {
	const least, none = 64 << 20, 1 << 60
	room := min(memory, space-min(mapped, space))
	return int64(max(room/4*3, least)), room < none
}

// firstNumber returns the number that a file starts with, or else fallback.
func firstNumber(path string, fallback uint64) (n uint64) {
	text, _ := os.ReadFile(path)
	if _, err := fmt.Sscan(string(text), &n); err != nil {
		return fallback
	}
	return n
}
