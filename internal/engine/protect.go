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
	Own   error  // the error given to [Abort], if that was what panicked
}

func (e *PanicError) Error() string {
	if e.Site == "" {
		return "panic: " + e.Value
	}
	return fmt.Sprintf("panic: %s (at %s)", e.Value, e.Site)
}

// Abort panics with an error of the harness, to get out of code that has no
// other way to report one, such as a generator.
func Abort(err error) { panic(aborted{err}) }

type aborted struct{ error }

// Protect calls f, and returns its error or its panic as a [*PanicError].
func Protect(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			own, _ := value.(aborted)
			err = &PanicError{Value: fmt.Sprint(value), Site: panicSite(), Own: own.error}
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
