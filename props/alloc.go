package props

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/schedkern/schedkern/props/draw"
)

// NoAlloc is the suite for a hot function that must not allocate, whatever its
// input. The first call on each input is not counted, so scratch space may grow.
//
// It checks [AllocNone].
type NoAlloc[In any] struct {
	// Call is called many times on the same input. Let Gen build all that it needs.
	Call func(In)

	// Gen draws an input. The default fills an In; see [draw.Fill].
	Gen func(*draw.Source) In
}

type measuring[In any] struct {
	*trial
	call    func(In)
	in      In
	verdict error
}

// Plan implements [Suite].
func (n NoAlloc[In]) Plan() (*Plan, error) {
	if n.Call == nil {
		return nil, missing("Call")
	}
	n.Gen = generatorOf(n.Gen)
	gen := func(t *trial) *measuring[In] {
		in, _ := pick(t, n.Gen)
		show(t, "input", in)
		return &measuring[In]{trial: t, call: n.Call, in: in}
	}
	return newPlan[In, struct{}]("no-alloc", gen, newRule(AllocNone, func(m *measuring[In]) error { return m.verdict })), nil
}

func (m *measuring[In]) trials() []any { return inputOnly(m.trial, m.in) }

func (m *measuring[In]) run() {
	var allocs uint64
	once := func() {
		m.Beat()
		m.call(m.in)
	}
	if m.do(func() { allocs = allocsPerCall(once) }) != nil {
		m.verdict = ErrNotExercised
	} else if allocs > 0 {
		m.verdict = fmt.Errorf("allocations for each call: %d", allocs)
	}
}

// oneProcessor lets one suite at a time change GOMAXPROCS.
var oneProcessor sync.Mutex

// allocsPerCall is like testing.AllocsPerRun, which panics in a parallel test.
// The runtime counts every goroutine's allocations, so a count above zero is
// taken again with the others held off, and the least is believed. That also
// spares a sync.Pool, which under the race detector drops one item in four.
func allocsPerCall(call func()) uint64 {
	const attempts = 20
	call()
	least := countAllocs(call)
	if least == 0 {
		return 0
	}
	oneProcessor.Lock()
	defer oneProcessor.Unlock()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	runtime.Gosched() // begin a time slice, so as not to be preempted
	for attempt := 0; attempt < attempts && least > 0; attempt++ {
		least = min(least, countAllocs(call))
	}
	return least
}

func countAllocs(call func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call()
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs
}
