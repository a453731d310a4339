package props

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// An allocCounter tells whether a function allocates. testing.AllocsPerRun will
// not do: it rounds down, and it panics in a parallel test.
//
// The runtime counts the allocations of all goroutines together, so any that are
// seen are only a suspicion. It is confirmed with the other goroutines held off.
type allocCounter struct {
	calls       int // in all cases so far, since scratch space may outlive a case
	falseAlarms int
}

const (
	callsPerSample = 16

	// Scratch space may grow a few times before it is large enough.
	allocatingSamples = 6
)

// oneProcessor lets one suite at a time change GOMAXPROCS.
var oneProcessor sync.Mutex

func onOneProcessor() (restore func()) {
	oneProcessor.Lock()
	before := runtime.GOMAXPROCS(1)
	return func() {
		runtime.GOMAXPROCS(before)
		oneProcessor.Unlock()
	}
}

func (c *allocCounter) check(call func()) error {
	call()
	if c.sample(call, callsPerSample).allocs == 0 {
		return nil
	}
	defer onOneProcessor()()
	if least := c.leastPerCall(call); least > 0 {
		return fmt.Errorf("allocations for each call: %d", least)
	}
	if !raceDetector() && c.keepsAllocating(call) {
		return errors.New("some calls still allocate, however many there have been")
	}
	c.falseAlarms++
	return nil
}

func (c *allocCounter) leastPerCall(call func()) uint64 {
	const attempts = 20
	runtime.Gosched() // begin a time slice, so as not to be preempted
	least := c.sample(call, 1).allocs
	for attempt := 0; attempt < attempts && least > 0; attempt++ {
		least = min(least, c.sample(call, 1).allocs)
	}
	return least
}

// keepsAllocating waits for each further allocation for as many calls as there
// have been, since a slice that grows for ever allocates as its length doubles.
// It has that patience only until other goroutines have misled it a few times.
func (c *allocCounter) keepsAllocating(call func()) bool {
	const timeSlice = 10 * time.Millisecond // after which the scheduler preempts
	var began time.Time
	var collections uint32
	for range allocatingSamples {
		deadline := c.calls + 8*callsPerSample
		if c.falseAlarms < 3 {
			deadline += min(2*c.calls, 1<<20)
		}
		for allocated := false; !allocated; {
			if c.calls > deadline {
				return false
			}
			if time.Since(began) > timeSlice/2 {
				runtime.Gosched()
				began = time.Now()
			}
			// A collection empties each sync.Pool, which then allocates.
			s := c.sample(call, callsPerSample)
			allocated = s.allocs > 0 && s.collections == collections && time.Since(began) < timeSlice
			collections = s.collections
		}
	}
	return true
}

type allocSample struct {
	allocs      uint64
	collections uint32 // since the program began
}

func (c *allocCounter) sample(call func(), calls int) allocSample {
	var before, after runtime.MemStats
	c.calls += calls
	runtime.ReadMemStats(&before)
	for range calls {
		call()
	}
	runtime.ReadMemStats(&after)
	return allocSample{after.Mallocs - before.Mallocs, after.NumGC}
}

// raceDetector reports whether it is on. A sync.Pool then drops one item in four.
var raceDetector = sync.OnceValue(func() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
})
