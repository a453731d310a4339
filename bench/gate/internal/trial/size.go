package trial

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/schedkern/schedkern/results"
)

const (
	maxIterations = 1_000_000_000 // as in the testing package
	// longer is the factor by which a run grows to show what fades with length.
	longer = 4
)

// size probes, in layout 0, for how to run the benchmark. Runs are as short as is
// fair, because a short run is seldom disturbed and lies close in time to its partner.
func (t *trial) size(ctx context.Context) error {
	p, err := t.reachLength(ctx)
	if errors.Is(err, results.ErrEmpty) {
		// A pinned process sees one CPU, so a benchmark that is named after their
		// number, or that needs several, is not there.
		t.unpinned = true
		p, err = t.reachLength(ctx)
	}
	if err == nil && p.slowest() == 0 && len(t.Metrics) > 0 {
		p, err = t.outlastStart(ctx, p)
	} else if err == nil {
		p, err = t.outlastSetUp(ctx, p)
	}
	if err != nil {
		return err
	}
	t.iterations = p.iterations
	return t.coverWholeCycles(ctx, p)
}

// reachLength returns a pair whose runs last about the benchtime. It lets them
// last longer where set-up is slow: they will be few, and length is then cheap.
func (t *trial) reachLength(ctx context.Context) (pair, error) {
	p, err := t.runPair(ctx, 0, 1)
	if err == nil && t.cost[1] < t.allowance/10 { // the first may have been cold or disturbed
		p, err = t.runPair(ctx, 0, 1)
	}
	// Less than this may be a wait for a busy core, where a longer run would only
	// be interrupted more often.
	const slowSetUp = 250 * time.Millisecond
	length := t.Benchtime
	if setUp := t.cost[1] - p.timed(); setUp >= slowSetUp {
		length = max(length, setUp/100)
	}
	for err == nil && p.slowest() > 0 {
		const boldest = 10_000 // growth in one step, in case a run's time is not linear
		now := float64(p.iterations)
		wanted := min(math.Ceil(length.Seconds()/p.slowest()), boldest*now, maxIterations)
		if wanted < 1.5*now {
			break
		}
		p, err = t.runPair(ctx, 0, int(wanted))
	}
	return p, err
}

// outlastStart sizes a benchmark that reports no time by the length of its
// process, which must come to three times that of one with a single iteration.
func (t *trial) outlastStart(ctx context.Context, p pair) (_ pair, err error) {
	for err == nil && p.iterations <= maxIterations/longer && t.cost[p.iterations] < min(3*t.cost[1], t.allowance/50) {
		p, err = t.runPair(ctx, 0, p.iterations*longer)
	}
	return p, err
}

// outlastSetUp lengthens the runs while that makes the operation look faster.
// A one-off cost under the timer, such as set-up without ResetTimer, shows so,
// and would drown the operation in a short run.
func (t *trial) outlastSetUp(ctx context.Context, first pair) (pair, error) {
	p := first
	for t.canGrow(p) {
		grown, err := t.runPair(ctx, 0, p.iterations*longer)
		if err != nil {
			return p, err
		}
		fades, err := t.fades(ctx, p, grown)
		if !fades && p.iterations == first.iterations { // most benchmarks have no such cost
			return first, err
		} else if !fades {
			return grown, err
		}
		p = grown
	}
	return p, nil
}

func (t *trial) canGrow(p pair) bool {
	return p.slowest() > 0 && p.iterations <= maxIterations/longer &&
		t.cost[p.iterations]+(longer-1)*p.timed() <= t.allowance/20
}

// fades reports whether the operation looks faster in the long pair, and does
// so again each time that both are repeated. A busy sibling thread can slow a
// core by half for many pairs on end, so only neighbours in time are compared.
func (t *trial) fades(ctx context.Context, short, long pair) (_ bool, err error) {
	const repeats = 4
	for try := 0; long.slowest() < 0.85*short.slowest(); try++ {
		// Where pairs are dear, fewer repeats must do.
		if try == repeats || (try > 0 && time.Duration(try)*t.cost[long.iterations] > t.allowance/50) {
			return true, nil
		}
		if short, err = t.runPair(ctx, 0, short.iterations); err != nil {
			return false, err
		}
		if long, err = t.runPair(ctx, 0, long.iterations); err != nil {
			return false, err
		}
	}
	return false, nil
}
