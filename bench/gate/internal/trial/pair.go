package trial

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/schedkern/schedkern/results"
)

// A pair is a process of each side, back to back. Both do the same number of
// iterations, since the time for each may depend on how many there are.
type pair struct {
	iterations int
	runs       [2]results.Run // the fastest of each process: a disturbance only adds time
}

func (p pair) seconds(side int) float64 { return p.runs[side].Values[results.SecPerOp] }

// slowest returns the seconds for one operation on the slower side.
func (p pair) slowest() float64 { return max(p.seconds(base), p.seconds(work)) }

// timed returns what the benchmark's timer saw of the two runs.
func (p pair) timed() time.Duration {
	return time.Duration((p.seconds(base) + p.seconds(work)) * float64(p.iterations) * float64(time.Second))
}

func (t *trial) runPair(ctx context.Context, layout, iterations int) (pair, error) {
	var links errgroup.Group
	for _, side := range t.sides {
		links.Go(func() error { return side.Link(ctx, layout) })
	}
	if err := links.Wait(); err != nil {
		return pair{}, err
	}
	if !t.unpinned {
		defer stayOnCore()()
	}
	p := pair{iterations: iterations}
	var wall time.Duration
	for _, side := range t.Order.Perm(len(t.sides)) {
		b, took, err := t.sides[side].Run(ctx, layout, t.name, strconv.Itoa(iterations)+"x", t.repeats)
		if err != nil {
			return pair{}, err
		}
		t.runs[side].Name, t.runs[side].Config = b.Name, b.Config
		wall += took
		p.runs[side] = slices.MinFunc(b.Runs, func(x, y results.Run) int {
			return cmp.Compare(x.Values[results.SecPerOp], y.Values[results.SecPerOp])
		})
	}
	t.account(iterations, wall)
	return p, nil
}

// account books a pair's time, and gives the next pair as many runs in each
// process as leave the budget enough pairs.
func (t *trial) account(iterations int, wall time.Duration) {
	const enoughPairs, maxRepeats = 40, 3
	t.spent += wall
	cost := max(wall/time.Duration(t.repeats), 1)
	if known, ok := t.cost[iterations]; ok {
		cost = min(cost, known)
	}
	t.cost[iterations] = cost
	t.repeats = int(min(max(t.Budget/enoughPairs/cost, 1), maxRepeats))
}
