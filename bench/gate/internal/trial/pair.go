package trial

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/schedkern/schedkern/bench/gate/internal/testbin"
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

// garbage returns the bytes that one operation allocates, on the side with more.
func (p pair) garbage() float64 {
	return max(p.runs[base].Values[results.BytesPerOp], p.runs[work].Values[results.BytesPerOp])
}

// timed returns what the benchmark's timer saw of the two runs.
func (p pair) timed() time.Duration {
	return time.Duration((p.seconds(base) + p.seconds(work)) * float64(p.iterations) * float64(time.Second))
}

func (t *trial) runPair(ctx context.Context, layout, iterations int) (pair, error) {
	if !t.unpinned {
		defer stayOnCore()()
	}
	p := pair{iterations: iterations}
	request := t.request(layout, iterations)
	start := time.Now()
	for _, side := range t.Order.Perm(len(t.sides)) {
		b, err := t.sides[side].Run(ctx, request)
		if err != nil {
			return pair{}, err
		}
		t.runs[side].Name, t.runs[side].Config = b.Name, b.Config
		p.runs[side] = slices.MinFunc(b.Runs, func(x, y results.Run) int {
			return cmp.Compare(x.Values[results.SecPerOp], y.Values[results.SecPerOp])
		})
	}
	t.account(iterations, time.Since(start))
	return p, nil
}

func (t *trial) request(layout, iterations int) testbin.Request {
	r := testbin.Request{Layout: layout, Name: t.Name, Benchtime: strconv.Itoa(iterations) + "x", Count: t.repeats, Procs: t.procs}
	if t.whole {
		// Collections fall at the same points of every run. If one fell just inside
		// one side's runs and just outside the other's, it would pass for a change.
		r.HeapScale = math.Pow(2, t.Order.Float64()-0.5)
	}
	return r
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
	if !t.whole {
		t.repeats = int(min(max(t.allowance/enoughPairs/cost, 1), maxRepeats))
	}
}
