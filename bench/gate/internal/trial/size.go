package trial

import (
	"context"
	"math"
)

const (
	maxIterations = 1_000_000_000 // as in the testing package
	// longer is the factor by which a run grows to show what fades with length.
	longer = 4
)

// chooseIterations probes for the length of the runs: as short as is fair,
// because a short run is seldom disturbed and lies close in time to its partner.
func (t *trial) chooseIterations(ctx context.Context) error {
	p, err := t.reachLength(ctx)
	if err == nil {
		p, err = t.outlastSetUp(ctx, p)
	}
	t.iterations = p.iterations
	return err
}

// reachLength returns a pair whose runs last about the benchtime. It lets them
// last longer where set-up is slow: they will be few, and length is then cheap.
func (t *trial) reachLength(ctx context.Context) (pair, error) {
	p, err := t.runPair(ctx, 0, 1)
	if err == nil && t.cost[1] < t.Budget/10 { // the first may have been cold or disturbed
		p, err = t.runPair(ctx, 0, 1)
	}
	length := max(t.Benchtime, (t.cost[1]-p.timed())/100)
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
		if p.iterations == first.iterations { // most benchmarks have no such cost
			if sure, err := t.surelyFades(ctx, first, grown); !sure {
				return first, err
			}
		} else if !fades(p, grown) {
			return grown, nil
		}
		p = grown
	}
	return p, nil
}

func (t *trial) canGrow(p pair) bool {
	return p.slowest() > 0 && p.iterations <= maxIterations/longer &&
		t.cost[p.iterations]+(longer-1)*p.timed() <= t.Budget/20
}

func fades(short, long pair) bool { return long.slowest() < 0.85*short.slowest() }

// surelyFades runs the short pair twice more, in case it was only disturbed.
func (t *trial) surelyFades(ctx context.Context, short, long pair) (_ bool, err error) {
	for tries := 0; tries < 2 && fades(short, long); tries++ {
		if short, err = t.runPair(ctx, 0, short.iterations); err != nil {
			return false, err
		}
	}
	return fades(short, long), nil
}
