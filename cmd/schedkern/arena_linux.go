//go:build cgo

package main

// glibc reserves 64 MiB of address space for each thread that calls malloc, and
// Go's threads all do. Under a batch system's cap on address space (ulimit -v),
// that would leave little for the heap. Only NVML uses C's allocator here.

/*
#include <malloc.h>

__attribute__((constructor)) static void use_one_arena(void) {
#ifdef M_ARENA_MAX
	mallopt(M_ARENA_MAX, 1);
#endif
}
*/
import "C"
