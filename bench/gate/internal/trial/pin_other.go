//go:build !linux

package trial

// stayOnCore does nothing: only on Linux does a process inherit a thread's core.
func stayOnCore() (release func()) { return func() {} }
