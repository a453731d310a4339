package engine

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// A PanicError is a panic that [Protect] recovered.
type PanicError struct {
	Value string
	Site  string // the file and line, if they are known
}

func (e *PanicError) Error() string {
	if e.Site == "" {
		return "panic: " + e.Value
	}
	return fmt.Sprintf("panic: %s (at %s)", e.Value, e.Site)
}

// Protect calls f, and returns its error or its panic as a [*PanicError].
func Protect(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &PanicError{Value: fmt.Sprint(value), Site: panicSite()}
		}
	}()
	return f()
}

// panicSite names the line that panicked. It must be called while recovering.
func panicSite() string {
	callers := make([]uintptr, 32)
	const ownFrames = 3 // runtime.Callers, panicSite, the deferred function
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			return fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
		}
	}
	return ""
}
