//go:build unix

package guard

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func atPageEnd[T Scalar](tb testing.TB, n int) []T {
	page := os.Getpagesize()
	size := n * int(unsafe.Sizeof(*new(T)))
	usable := (size/page + 1) * page
	mem, err := unix.Mmap(-1, 0, usable+page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = unix.Munmap(mem) })
	if err := unix.Mprotect(mem[usable:], unix.PROT_NONE); err != nil {
		tb.Fatal(err)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&mem[usable-size])), n)
}
