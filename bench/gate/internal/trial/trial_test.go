package trial

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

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

	random *rand.Rand
	luck   []float64 // of each layout
	calls  *[]*model
}

func (m *model) Link(_ context.Context, layout int) error {
	for len(m.luck) <= layout {
		m.luck = append(m.luck, math.Exp(m.layoutNoise*m.random.NormFloat64()))
	}
	return nil
}

func (m *model) Run(_ context.Context, layout int, name, benchtime string, count int) (*results.Benchmark, time.Duration, error) {
	if m.calls != nil {
		*m.calls = append(*m.calls, m)
	}
	n, err := strconv.Atoi(strings.TrimSuffix(benchtime, "x"))
	factor := m.luck[layout] * math.Exp(m.runNoise*m.random.NormFloat64())
	if m.load != nil {
		factor *= m.load()
	}
	total := (m.oneOff + float64(n)*m.seconds) * factor
	var allocs, bytes int
	if m.allocs != nil {
		allocs, bytes = m.allocs(n)
	}
	b := &results.Benchmark{Name: name}
	for range count {
		b.Runs = append(b.Runs, results.Run{Iterations: n, Values: map[string]float64{
			results.SecPerOp: total / float64(n), results.AllocsPerOp: float64(allocs / n), results.BytesPerOp: float64(bytes / n),
		}})
	}
	wall := 15*time.Millisecond + time.Duration(count)*(m.setUp+time.Duration(total*1e9))
	return b, wall, errors.Join(err, m.err)
}

func settings(seed uint64) Settings {
	return Settings{0.03, 0.05, DefaultBudget, DefaultBenchtime, DefaultLayouts, rand.New(rand.NewPCG(seed, 0)), nil}
}

// fork gives a side a stream of its own: the two link at once.
func fork(r *rand.Rand) *rand.Rand { return rand.New(rand.NewPCG(r.Uint64(), 1)) }

func run(t *testing.T, s Settings, before, after model) *Result {
	t.Helper()
	before.random, after.random = fork(s.Order), fork(s.Order)
	got, err := Run(t.Context(), "BenchmarkX", &before, &after, s)
	if err != nil {
		t.Fatal(err)
	}
	return got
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
		if got.Row.Verdict != want || len(got.Work.Runs) != 24 || got.Layouts != 8 || math.Abs(got.Row.Time.Ratio/ratio-1) > 0.01 {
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
	s, broken := settings(1), errors.New("broken")
	_, err := Run(t.Context(), "BenchmarkX", &model{seconds: 1, random: fork(s.Order)}, &model{err: broken, random: fork(s.Order)}, s)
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
