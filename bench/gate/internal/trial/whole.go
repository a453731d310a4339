package trial

import (
	"context"
	"errors"
	"time"

	"github.com/schedkern/schedkern/results"
)

// coverWholeCycles gives up short runs where they would mislead. Each starts just
// after a collection, so it leaves out the cost of its garbage; and on one core it
// cannot show work that is no longer done in parallel.
func (t *trial) coverWholeCycles(ctx context.Context, p pair) error {
	const (
		pairs       = 32                     // that the allowance should buy
		longestRun  = time.Second            // as go test's: a larger budget buys more pairs
		leastFanOut = 100 * time.Microsecond // a shorter operation gains little from goroutines
	)
	iterations := p.iterations
	untimed := p.timed() <= 0 // as of a whole scheduler that reports its throughput
	if !untimed {
		growth := float64(min(t.allowance/pairs, 2*longestRun)) / float64(p.timed())
		iterations = int(min(float64(iterations)*max(growth, 1), maxIterations))
	} else if len(t.Metrics) == 0 {
		return nil
	}
	if (untimed || p.slowest() >= leastFanOut.Seconds()) && t.Cores > 1 {
		concurrent, err := t.waitsForGoroutines(ctx, iterations)
		if err != nil {
			return err
		}
		if concurrent {
			t.procs, t.unpinned = t.Cores, true
		}
	}
	if t.procs > 1 || p.needsCollector() {
		t.whole, t.iterations, t.repeats = true, iterations, 1
	}
	return nil
}

// needsCollector reports whether a short run comes near the 4 MB at which a small
// heap is collected, or a long operation leaves enough garbage to cost several percent.
func (p pair) needsCollector() bool {
	return p.garbage()*float64(p.iterations) >= 1<<20 || (p.slowest() >= 1e-3 && p.garbage() >= 64<<10)
}

// waitsForGoroutines reports whether either side does so in most operations, and
// not just in its set-up.
func (t *trial) waitsForGoroutines(ctx context.Context, iterations int) (bool, error) {
	defer func(start time.Time) { t.spent += time.Since(start) }(time.Now())
	request := t.request(0, iterations)
	request.Count, request.Procs = 1, t.Cores
	most := 0
	for _, side := range t.sides {
		waits, err := side.Waits(ctx, request)
		if errors.Is(err, results.ErrEmpty) { // its name comes from GOMAXPROCS
			return false, nil
		} else if err != nil {
			return false, err
		}
		most = max(most, waits)
	}
	return 2*most >= iterations, nil
}
