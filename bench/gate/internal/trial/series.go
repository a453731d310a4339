package trial

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/schedkern/schedkern/results"
)

// ErrTimeLimit makes [Run] judge what it has, if it is the cause of the context's end.
var ErrTimeLimit = errors.New("the time limit ran out")

// A Status says how far a call of [Run] has come.
type Status struct {
	Layouts, Planned int // done, and at most
	Open             int // benchmarks without a verdict
}

// A series takes the trials of one package through its layouts.
type series struct {
	Settings
	sides [2]Side
	open  []*trial

	linked int // layouts so far
	// What the timed links came to.
	timedLayouts int
	linking      time.Duration
}

// Run measures benchmarks until each verdict is clear or its budget is spent. It
// returns the results in the order given; with an error, those that it has.
func Run(ctx context.Context, benchmarks []Benchmark, baseSide, workSide Side, s Settings) ([]*Result, error) {
	r := &series{Settings: s, sides: [2]Side{baseSide, workSide}}
	for _, b := range benchmarks {
		r.open = append(r.open, &trial{
			Settings: s, Benchmark: b, sides: r.sides, repeats: 1,
			cost: map[int]time.Duration{}, rows: map[string]results.Row{},
		})
	}
	trials := slices.Clone(r.open)
	err := r.run(ctx)
	if errors.Is(err, ErrTimeLimit) {
		r.close(func(*trial) bool { return true })
		err = nil
	}
	var found []*Result
	for _, t := range trials {
		if t.result != nil {
			found = append(found, t.result)
		}
	}
	return found, err
}

func (r *series) run(ctx context.Context) error {
	layout := 0
	defer func() { r.unlink(layout, r.linked) }()
	for ; ; layout++ {
		r.shed(ctx, layout)
		planned := r.plan()
		if r.close(func(t *trial) bool { return layout >= MinLayouts && (layout >= planned || !t.affordsPair()) }); len(r.open) == 0 {
			return nil
		}
		if layout > 0 && r.Advanced != nil {
			r.Advanced(Status{layout, planned, len(r.open)})
		}
		if err := r.linkAhead(ctx, layout, planned); err != nil {
			return err
		}
		for _, t := range r.open {
			if layout == 0 {
				if err := t.size(ctx); err != nil {
					return err
				}
			}
			if err := t.sample(ctx, layout, planned-layout-1); err != nil {
				return err
			}
			t.judge(false)
		}
		r.close(func(*trial) bool { return false })
		r.unlink(layout, layout+1)
	}
}

// close gives the trials that are over their last look, and drops all that have a result.
func (r *series) close(over func(*trial) bool) {
	r.open = slices.DeleteFunc(r.open, func(t *trial) bool {
		if t.result == nil && over(t) {
			t.judge(true)
		}
		return t.result != nil
	})
}

// linkAhead makes sure that a layout exists. Nothing is timed meanwhile, so it
// fills the cores with the next ones, but not past a look, which may be the last.
func (r *series) linkAhead(ctx context.Context, layout, planned int) error {
	if layout < r.linked {
		return nil
	}
	r.linked = min(layout+max(min(r.Cores, r.Ahead), 1), planned)
	for _, look := range append(r.earlyLooks(), 1) { // layout 0 goes alone
		if look > layout {
			r.linked = min(r.linked, look)
		}
	}
	start := time.Now()
	links, ctx := errgroup.WithContext(ctx)
	links.SetLimit(max(r.Cores, 1))
	for next := layout; next < r.linked; next++ {
		for _, side := range r.sides {
			links.Go(func() error { return side.Link(ctx, next) })
		}
	}
	err := links.Wait()
	if layout > 1 { // the caller may have linked the first two
		r.timedLayouts, r.linking = r.timedLayouts+r.linked-layout, r.linking+time.Since(start)
		r.LinkTime = r.linking / time.Duration(r.timedLayouts)
	}
	return err
}

func (r *series) unlink(from, to int) {
	for layout := from; layout < to; layout++ {
		for _, side := range r.sides {
			side.Unlink(layout)
		}
	}
}
