package trial

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// stayOnCore keeps the calling goroutine, and the processes that it starts, on
// its present core until release is called. That core is the system's own
// choice, so it tends to be an idle one. Where pinning is refused, it does nothing.
func stayOnCore() (release func()) {
	runtime.LockOSThread()
	var core uint32
	var allowed, one unix.CPUSet
	_, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0)
	one.Set(int(core))
	if errno != 0 || unix.SchedGetaffinity(0, &allowed) != nil || unix.SchedSetaffinity(0, &one) != nil {
		return runtime.UnlockOSThread
	}
	return func() {
		if unix.SchedSetaffinity(0, &allowed) == nil { // else the thread ends with the goroutine
			runtime.UnlockOSThread()
		}
	}
}
