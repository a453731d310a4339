package search

import (
	"fmt"
	"math/rand"
	"path"
	"runtime"
	"strings"
)

// panicSite names the line that panicked. It must be called while recovering.
func panicSite() string {
	callers := make([]uintptr, 32)
	const ownFrames = 3 // runtime.Callers, panicSite, the deferred function
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			return fmt.Sprintf(" (at %s:%d)", path.Base(frame.File), frame.Line)
		}
	}
	return ""
}

// unusedRand satisfies gopter, which wants a generator although streams bring
// their own. Seeding a real one would cost more than a small case does.
func unusedRand() *rand.Rand { return rand.New(zeros{}) }

type zeros struct{}

func (zeros) Int63() int64 { return 0 }
func (zeros) Seed(int64)   {}
