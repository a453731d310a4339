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

// A size says how much one process does. Both sides always get the same, since
// a time for each operation may depend on how many there are.
type size struct {
	iterations int
	repeats    int // of which the fastest counts: a disturbance only adds time
}

// A pair is a run of each side, back to back.
type pair struct {
	size size
	runs [2]results.Run
	wall time.Duration // of both processes
}

func (p pair) seconds(side int) float64 { return p.runs[side].Values[results.SecPerOp] }

// slowest returns the seconds for one operation on the slower side.
func (p pair) slowest() float64 { return max(p.seconds(base), p.seconds(work)) }

// timed returns the part of the wall time that the benchmark's timer saw.
func (p pair) timed() time.Duration {
	operations := float64(p.size.iterations) * float64(p.size.repeats)
	return time.Duration((p.seconds(base) + p.seconds(work)) * operations * float64(time.Second))
}

func (t *trial) runPair(ctx context.Context, layout int, s size) (pair, error) {
	var links errgroup.Group
	for _, side := range t.sides {
		links.Go(func() error { return side.Link(ctx, layout) })
	}
	if err := links.Wait(); err != nil {
		return pair{}, err
	}
	defer stayOnCore()()
	p := pair{size: s}
	for _, side := range t.Order.Perm(len(t.sides)) {
		b, wall, err := t.sides[side].Run(ctx, layout, t.name, strconv.Itoa(s.iterations)+"x", s.repeats)
		if err != nil {
			return pair{}, err
		}
		t.runs[side].Name, t.runs[side].Config = b.Name, b.Config
		p.wall += wall
		p.runs[side] = slices.MinFunc(b.Runs, func(x, y results.Run) int {
			return cmp.Compare(x.Values[results.SecPerOp], y.Values[results.SecPerOp])
		})
	}
	t.spent += p.wall
	t.lastPair = p.wall
	return p, nil
}
