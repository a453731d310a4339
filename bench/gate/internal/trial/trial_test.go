package trial

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/schedkern/schedkern/bench/gate/internal/testbin"
	"github.com/schedkern/schedkern/internal/benchstats"
	"github.com/schedkern/schedkern/results"
)

// A model is a side on a simulated machine, with a simulated clock.
type model struct {
	seconds     float64       // for one operation
	oneOff      float64       // seconds under the timer, once a run
	setUp       time.Duration // outside the timer, once a run
	layoutNoise float64       // standard deviations of the logarithm
	runNoise    float64
	allocs      func(iterations int) (count, bytes int)
	load        func() float64 // a factor that both sides share
	err         error
	linkTime    time.Duration
	concurrent  bool                               // it waits for goroutines in each operation
	throughput  bool                               // it reports pods/s in place of its time
	extra       func(testbin.Request, int) float64 // more seconds for a run of so many iterations

	seed  uint64
	noise *rand.Rand
	calls *[]*model
	disk  *disk
}

// A disk counts a side's layouts.
type disk struct {
	sync.Mutex
	held        map[int]bool
	links, most int
}

func (m *model) Link(ctx context.Context, layout int) error {
	err := sleep(ctx, m.linkTime)
	m.disk.Lock()
	defer m.disk.Unlock()
	m.disk.held[layout] = true
	m.disk.links, m.disk.most = m.disk.links+1, max(m.disk.most, len(m.disk.held))
	return err
}

func (m *model) Unlink(layout int) { delete(m.disk.held, layout) }

func (m *model) Waits(context.Context, testbin.Request) (int, error) {
	if m.concurrent {
		return math.MaxInt32, nil
	}
	return 0, nil
}

func (m *model) Run(ctx context.Context, r testbin.Request) (*results.Benchmark, error) {
	if !m.disk.held[r.Layout] {
		return nil, errors.New("no such layout")
	}
	if m.calls != nil {
		*m.calls = append(*m.calls, m)
	}
	n, err := strconv.Atoi(strings.TrimSuffix(r.Benchtime, "x"))
	luck := rand.New(rand.NewPCG(m.seed, uint64(r.Layout))).NormFloat64()
	factor := math.Exp(m.layoutNoise*luck + m.runNoise*m.noise.NormFloat64())
	if m.load != nil {
		factor *= m.load()
	}
	total := m.oneOff + float64(n)*m.seconds
	if m.extra != nil {
		total += m.extra(r, n)
	}
	total *= factor
	var allocs, bytes int
	if m.allocs != nil {
		allocs, bytes = m.allocs(n)
	}
	b := &results.Benchmark{Name: r.Name}
	for range r.Count {
		b.Runs = append(b.Runs, results.Run{Iterations: n, Values: map[string]float64{
			results.SecPerOp: total / float64(n), results.AllocsPerOp: float64(allocs / n), results.BytesPerOp: float64(bytes / n),
		}})
	}
	for _, run := range b.Runs {
		if m.throughput {
			run.Values["pods/s"] = float64(n) / total
			delete(run.Values, results.SecPerOp)
		}
	}
	wall := 15*time.Millisecond + time.Duration(r.Count)*(m.setUp+time.Duration(total*1e9))
	return b, errors.Join(err, m.err, sleep(ctx, wall))
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return context.Cause(ctx)
}

func settings(seed uint64) Settings {
	return Settings{
		Threshold: 0.03, Alpha: 0.05, Budget: DefaultBudget, Benchtime: DefaultBenchtime, Layouts: DefaultLayouts,
		Order: rand.New(rand.NewPCG(seed, 0)), Cores: 2, Ahead: 2,
	}
}

// An outcome is what came of a simulated package.
type outcome struct {
	found []*Result
	err   error
	took  time.Duration
	disk  *disk // the base's
}

// simulate runs copies of a benchmark, within a time limit unless that is 0.
func simulate(t *testing.T, s Settings, copies int, limit time.Duration, before, after model) (o outcome) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		for _, m := range []*model{&before, &after} {
			m.seed, m.noise, m.disk = s.Order.Uint64(), s.Order, &disk{held: map[int]bool{}}
		}
		ctx, start := t.Context(), time.Now()
		if limit > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeoutCause(ctx, limit, ErrTimeLimit)
			defer cancel()
			s.Deadline = cmp.Or(s.Deadline, start.Add(limit))
		}
		b := Benchmark{Name: "BenchmarkX"}
		if before.throughput {
			b.Metrics = []results.Metric{{Unit: "pods/s", Better: "higher"}}
		}
		benchmarks := slices.Repeat([]Benchmark{b}, copies)
		benchmarks[0].Name = "BenchmarkFirst"
		o.found, o.err = Run(ctx, benchmarks, &before, &after, s)
		o.took, o.disk = time.Since(start), before.disk
	})
	return o
}

func run(t *testing.T, s Settings, before, after model) *Result {
	t.Helper()
	o := simulate(t, s, 1, 0, before, after)
	if o.err != nil {
		t.Fatal(o.err)
	}
	return o.found[0]
}

func TestErrorRates(t *testing.T) {
	const trials = 120
	for _, tc := range []struct {
		name              string
		ratio             float64
		minSlow, maxSlow  int
		layoutSD, noiseSD float64
	}{
		{"lucky layouts on a silent machine", 1, 0, 0, 0.05, 0},
		{"at half the threshold, where early looks could add up", 1.015, 0, trials * 25 / 1000, 0.03, 0.03},
		{"10% slower", 1.1, trials * 98 / 100, trials, 0.05, 0.05},
	} {
		slower := 0
		for seed := range uint64(trials) {
			before := model{seconds: 1e-6, layoutNoise: tc.layoutSD, runNoise: tc.noiseSD}
			after := before
			after.seconds *= tc.ratio
			got := run(t, settings(seed), before, after)
			if got.Row.Verdict == results.Slower {
				slower++
			}
			if got.Spent > DefaultBudget {
				t.Fatalf("%s: spent %v", tc.name, got.Spent)
			}
		}
		if slower < tc.minSlow || slower > tc.maxSlow {
			t.Errorf("%s: %d of %d called slower, want %d to %d", tc.name, slower, trials, tc.minSlow, tc.maxSlow)
		}
	}
}

func TestClearCasesStopAtTheFirstLook(t *testing.T) {
	for ratio, want := range map[float64]results.Verdict{0.5: results.Faster, 1: results.Same, 2: results.Slower} {
		got := run(t, settings(1), model{seconds: 1e-8, runNoise: 0.005}, model{seconds: ratio * 1e-8, runNoise: 0.005})
		if got.Row.Verdict != want || got.Spent > DefaultBudget/6 || got.Layouts != 8 || math.Abs(got.Row.Time.Ratio/ratio-1) > 0.01 {
			t.Errorf("ratio %v: %v", ratio, got)
		}
	}
}

func TestPairsCancelAMachineThatSlowsDown(t *testing.T) {
	load := 1.0
	var calls []*model
	m := model{seconds: 1e-6, calls: &calls, load: func() float64 { load *= 1.01; return load }}
	if got := run(t, settings(1), m, m); got.Row.Verdict != results.Same {
		t.Error(got)
	}
	first := 0
	for i := 0; i < len(calls); i += 2 {
		if calls[i] == calls[i+1] {
			t.Fatal("a pair ran one side twice")
		}
		if calls[i] == calls[0] {
			first++
		}
	}
	if pairs := len(calls) / 2; first < pairs/5 || first > pairs*4/5 {
		t.Errorf("one side went first in %d of %d pairs", first, pairs)
	}
}

func TestInconclusiveSaysWhatItNeeds(t *testing.T) {
	s := settings(1)
	s.Budget, s.Layouts = time.Second, 8
	m := model{seconds: 1e-6, layoutNoise: 0.08}
	got := run(t, s, m, m)
	if row := got.Row; row.Verdict != results.Inconclusive || row.Needs < 1.5 || !strings.Contains(row.Note, "--layouts") || got.Layouts != 8 {
		t.Errorf("%v: %+v", got, row)
	}
}

func TestAwkwardBenchmarks(t *testing.T) {
	for name, m := range map[string]model{
		"slow set-up":                  {seconds: 1e-8, setUp: 2 * time.Second},
		"slow operation":               {seconds: 3},
		"set-up with no ResetTimer":    {seconds: 1e-8, oneOff: 0.002},
		"a timer that ticks in 200 ns": {seconds: 1e-9, oneOff: 2e-7},
	} {
		after := m
		after.seconds *= 1.2
		got := run(t, settings(1), m, after)
		if got.Row.Verdict != results.Slower || got.Row.Time.Ratio < 1.18 || got.Layouts < MinLayouts {
			t.Errorf("%s: %v", name, got)
		}
		if got.Spent > DefaultBudget && len(got.Work.Runs) > MinLayouts {
			t.Errorf("%s: overran the budget by more than it must: %v", name, got)
		}
	}
}

func TestAHiccupDoesNotChangeThePlan(t *testing.T) {
	for hiccupAt := range 10 {
		calls := 0
		m := model{seconds: 1e-6, load: func() float64 {
			if calls++; calls == hiccupAt+1 {
				return 100
			}
			return 1
		}}
		got := run(t, settings(1), m, m)
		if n := got.Work.Runs[0].Iterations; got.Row.Verdict != results.Same || n < 150 || n > 1000 {
			t.Errorf("after a hiccup in process %d: %v, with %d iterations", hiccupAt, got, n)
		}
	}
}

func TestNoTime(t *testing.T) {
	if row := run(t, settings(1), model{}, model{}).Row; row.Verdict != results.Inconclusive || row.Time != nil {
		t.Errorf("%+v", row)
	}
}

func TestAllocations(t *testing.T) {
	each := func(k int) func(int) (int, int) { return func(n int) (int, int) { return k * n, 64 * k * n } }
	for _, tc := range []struct {
		name          string
		before, after func(int) (int, int)
		want          bool
	}{
		{"none", nil, nil, false},
		{"the first", nil, each(1), true},
		{"one more", each(100), each(101), true},
		{"fewer", each(2), each(1), false},
		{"larger", each(1), func(n int) (int, int) { return n, 128 * n }, false},
		{"in every tenth operation", nil, func(n int) (int, int) { return n / 10, 64 * n / 10 }, true},
		{"scratch, once", nil, func(int) (int, int) { return 1, 1 << 20 }, false},
		{"a table of many parts, once", nil, func(int) (int, int) { return 5000, 1 << 20 }, false},
	} {
		got := run(t, settings(1), model{seconds: 1e-6, allocs: tc.before}, model{seconds: 1e-6, allocs: tc.after})
		if got.Row.MoreAllocs != tc.want {
			t.Errorf("%s: %v", tc.name, got)
		}
	}
}

func TestAFailureEndsTheTrial(t *testing.T) {
	broken := errors.New("broken")
	err := simulate(t, settings(1), 1, 0, model{seconds: 1}, model{err: broken}).err
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheLastLookSettlesForHalfTheThreshold(t *testing.T) {
	trial := &trial{Settings: settings(1)}
	for _, tc := range []struct {
		logRatios []float64
		last      results.Verdict
	}{
		{[]float64{0.024, 0.032, 0.04, 0.048, 0.056, 0.02, 0.06}, results.Slower},
		{[]float64{0.012, 0.02, 0.028, 0.036, 0.044, 0.028, 0.028}, results.Inconclusive}, // the ratio is within it
		{[]float64{-0.01, 0.02, 0.04, 0.06, 0.09, 0.04, 0.04}, results.Inconclusive},      // the interval is too wide
	} {
		e := benchstats.Paired(tc.logRatios)
		if early, last := trial.look(e, 0.05), trial.lastLook(e, 0.05); early.Verdict != results.Inconclusive || last.Verdict != tc.last {
			t.Errorf("%+v: %s early and %s last, want %s last", *last.Time, early.Verdict, last.Verdict, tc.last)
		}
	}
}
