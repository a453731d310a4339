package trial

import (
	"context"
	"math"
	"time"
)

const (
	maxIterations = 1_000_000_000 // as in the testing package
	maxRepeats    = 6
	// longer is the factor by which a run grows to show what fades with length.
	longer = 4
)

// chooseSize probes for the size of the runs: as short as is fair, because a
// short run is seldom disturbed and lies close in time to its partner.
func (t *trial) chooseSize(ctx context.Context) error {
	p, err := t.reachLength(ctx)
	if err != nil {
		return err
	}
	if p, err = t.outlastSetUp(ctx, p); err != nil {
		return err
	}
	t.size = size{p.size.iterations, t.repeats(p)}
	return nil
}

// outlastSetUp lengthens the runs while that makes the operation look faster.
// A one-off cost under the timer, such as set-up without ResetTimer, shows so,
// and would drown the operation in a short run.
func (t *trial) outlastSetUp(ctx context.Context, first pair) (pair, error) {
	const fading = 0.85
	p := first
	for p.slowest() > 0 && p.size.iterations <= maxIterations/longer && p.wall+(longer-1)*p.timed() <= t.Budget/10 {
		grown, err := t.runPair(ctx, 0, size{p.size.iterations * longer, t.repeats(p)})
		if err != nil {
			return p, err
		}
		faded := grown.slowest() < fading*p.slowest()
		if p.size == first.size { // most benchmarks have no such cost: rule out noise
			if !faded {
				return first, nil
			}
			if again, err := t.runPair(ctx, 0, p.size); err != nil || grown.slowest() >= fading*again.slowest() {
				return first, err
			}
		}
		if p = grown; !faded {
			break
		}
	}
	return p, nil
}

// reachLength returns a pair whose runs last about the benchtime. It lets them
// last longer where set-up is slow: they will be few, and length is then cheap.
func (t *trial) reachLength(ctx context.Context) (pair, error) {
	p, err := t.runPair(ctx, 0, size{1, 1})
	length := max(t.Benchtime, (p.wall-p.timed())/40)
	for err == nil && p.slowest() > 0 {
		const boldest = 10_000 // growth in one step, in case a run's time is not linear
		now := float64(p.size.iterations)
		wanted := min(math.Ceil(length.Seconds()/p.slowest()), boldest*now, maxIterations)
		next := size{max(int(wanted), p.size.iterations), max(t.repeats(p), p.size.repeats)}
		if wanted < 1.5*now && next.repeats < 2*p.size.repeats {
			break
		}
		p, err = t.runPair(ctx, 0, next)
	}
	return p, err
}

// repeats returns as many as leave the budget enough pairs of p's length.
func (t *trial) repeats(p pair) int {
	const enoughPairs = 40
	each := max(p.wall/time.Duration(p.size.repeats), 1)
	return int(min(max(t.Budget/enoughPairs/each, 1), maxRepeats))
}
