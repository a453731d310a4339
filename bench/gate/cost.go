package gate

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/schedkern/schedkern/bench/gate/internal/trial"
)

// Bounds on the disk that binaries take.
const (
	waitingBytes = 1 << 30 // for the packages whose turn has not come
	aheadBytes   = 1 << 30 // for the package that is being measured
	cacheBytes   = 2 << 30
)

// limit returns a context that ends with the time limit, if there is one.
func (r *run) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if r.TimeLimit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, r.TimeLimit, fmt.Errorf("%w after %v", trial.ErrTimeLimit, r.TimeLimit))
}

// size returns the bytes of one layout of both sides.
func (s *suite) size() (bytes int64) {
	for _, b := range s.binaries {
		if b != nil {
			bytes += b.Size()
		}
	}
	return bytes
}

// shelve keeps the binaries that discovery linked, if they will be run and there is room.
func (r *run) shelve(s *suite) {
	if len(s.shared()) > 0 && r.waiting+s.size() <= waitingBytes {
		r.waiting += s.size()
		return
	}
	for _, b := range s.binaries {
		if b != nil {
			b.Unlink(0)
		}
	}
}

// toMeasure returns the suites that have something to time.
func toMeasure(suites []*suite) []*suite {
	return slices.DeleteFunc(slices.Clone(suites), func(s *suite) bool { return len(s.shared()) == 0 })
}

// announceCost says how long the rest of the run will take. The first link of a
// package includes compiling it, so it times a second one, of the largest package,
// and takes the others' to be in proportion to their size.
func (r *run) announceCost(ctx context.Context, suites []*suite) error {
	if suites = toMeasure(suites); len(suites) == 0 {
		return nil
	}
	largest := slices.MaxFunc(suites, func(a, b *suite) int { return cmp.Compare(a.size(), b.size()) })
	start := time.Now()
	var links errgroup.Group
	for _, b := range largest.binaries {
		links.Go(func() error { return b.Link(ctx, 1) })
	}
	if err := links.Wait(); err != nil {
		return err
	}
	took := time.Since(start)
	var least, most time.Duration
	benchmarks := 0
	for _, s := range suites {
		s.linkTime = time.Duration(float64(took) * float64(s.size()) / float64(largest.size()))
		low, high := r.settings(s).Cost(r.benchmarks(s))
		least, most, benchmarks = least+low, most+high, benchmarks+len(s.shared())
	}
	if deadline, _ := ctx.Deadline(); r.TimeLimit > 0 {
		least, most = min(least, time.Until(deadline)), min(most, time.Until(deadline))
	}
	settings := r.settings(largest)
	disk := r.waiting + int64(min(settings.Cores, settings.Ahead))*largest.size()
	fmt.Fprintf(r.Progress, "benchmarks to time: %d; expect about %v if every verdict is clear and %v if none is, and %d MB of binaries\n",
		benchmarks, least.Round(time.Second), most.Round(time.Second), disk>>20)
	return nil
}

// settings returns those for a suite that do not depend on the others.
func (r *run) settings(s *suite) trial.Settings {
	c := r.result.Comparison
	return trial.Settings{
		Threshold: c.Policy.Threshold, Budget: r.Budget, Benchtime: r.Benchtime, Layouts: r.Layouts,
		Order: rand.New(rand.NewPCG(uint64(r.Seed), uint64(len(c.Rows)))),
		Cores: runtime.GOMAXPROCS(0), Ahead: int(max(aheadBytes/max(s.size(), 1), 1)), LinkTime: s.linkTime,
	}
}

// deadline gives the first of the suites its part of the time that is left, in
// proportion to what each could use. What it leaves goes to the others.
func (r *run) deadline(ctx context.Context, suites []*suite) time.Time {
	if r.TimeLimit == 0 {
		return time.Time{}
	}
	end, _ := ctx.Deadline()
	wish := func(s *suite) float64 {
		_, most := r.settings(s).Cost(r.benchmarks(s))
		return most.Seconds()
	}
	all := 1e-9 // in case there is nothing to time
	for _, s := range suites {
		all += wish(s)
	}
	return time.Now().Add(time.Duration(float64(time.Until(end)) * wish(suites[0]) / all))
}

// showAdvance returns a function that prints a package's status every so often.
func (r *run) showAdvance(s *suite) func(trial.Status) {
	const interval = 10 * time.Second
	last := time.Now()
	return func(status trial.Status) {
		if time.Since(last) >= interval {
			last = time.Now()
			fmt.Fprintf(r.Progress, "%s: %d of at most %d layouts done, %d of %d benchmarks still open\n",
				s.importPath, status.Layouts, status.Planned, status.Open, len(s.shared()))
		}
	}
}
