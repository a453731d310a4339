package bench

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/catalog"
	"github.com/schedkern/schedkern/internal/present/figures"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/results"
)

// The operations in these tests sleep on synctest's clock, so their times are exact.

func sleeping(d time.Duration) family.Op {
	return family.Op{Run: func() error { time.Sleep(d); return nil }, Check: func() error { return nil }}
}

func setupOf(reference, fast family.Op) family.Setup {
	return func(impl family.Impl) (family.Op, error) {
		if impl.Name == family.Reference.Name {
			return reference, nil
		}
		return fast, nil
	}
}

func toy(name string, reference, fast time.Duration) family.Workload {
	return family.Workload{Name: name, Elements: 100, Setup: setupOf(sleeping(reference), sleeping(fast))}
}

var toyMachine = &hwprofile.Profile{
	OS: "linux", Arch: "amd64",
	CPU: hwprofile.CPU{Caches: hwprofile.Caches{L1: hwprofile.Known[hwprofile.Bytes](1000), L2: hwprofile.Known[hwprofile.Bytes](1e6)}},
	Ceilings: &hwprofile.Ceilings{
		ClockGHz:   3,
		Division:   hwprofile.Rates{{Name: "portable", PerNs: 1}, {Name: "avx2", PerNs: 4}},
		Arithmetic: hwprofile.Rates{{Name: "portable", PerNs: 10}, {Name: "avx2", PerNs: 40}},
		Bandwidth:  hwprofile.Rates{{Name: "L1", PerNs: 200}, {Name: "L2", PerNs: 100}},
	},
}

func runJobs(ctx context.Context, t *testing.T, jobs ...job) (result *Result, err error) {
	t.Helper()
	synctest.Test(t, func(*testing.T) {
		result, err = (&Suite{jobs: jobs}).Run(ctx, Options{Machine: toyMachine, SampleTime: 100 * time.Microsecond})
	})
	return result, err
}

// savedFigures runs jobs, and takes their figures from the file as it is saved.
func savedFigures(t *testing.T, jobs ...job) *figures.Set {
	t.Helper()
	result, err := runJobs(context.Background(), t, jobs...)
	var saved bytes.Buffer
	if err != nil || !result.Complete || result.File.Write(&saved) != nil {
		t.Fatal(result, err)
	}
	f, err := results.Read("saved", &saved)
	if err != nil {
		t.Fatal(err)
	}
	return figures.Of(f)
}

func TestReloadIsShownBesideTheCallAlone(t *testing.T) {
	times := map[string]time.Duration{"reference": 60, "fast": 1, "reload": 4, "read": 2}
	loaded := family.Workload{Name: "loaded", Reloads: true, Setup: func(impl family.Impl) (family.Op, error) {
		return sleeping(times[impl.Name] * time.Microsecond), nil
	}}
	set := savedFigures(t, workloadJob(loaded, nil), workloadJob(toy("kept", time.Millisecond, time.Microsecond), nil))
	want := [][]string{{"loaded", "4.00 µs", "2.00 µs", "60.0 µs", "15.0×", "60.0×", "0"}}
	if diff := cmp.Diff(want, set.ReloadTable().Rows); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if overall := set.Overall(figures.Reload); overall.Workloads != 1 || math.Round(overall.Mean) != 15 || len(set.Paths()) > 0 {
		t.Errorf("overall %+v, instruction sets %q", overall, set.Paths())
	}
}

func TestSpeedupAndHardVariantShare(t *testing.T) {
	plain, hard := toy("plain", 40*time.Microsecond, 2*time.Microsecond), toy("hard", time.Millisecond, 10*time.Microsecond)
	hard.Elements = 200
	set := savedFigures(t, workloadJob(plain, nil), workloadJob(hard, &plain))
	got := slices.Concat(set.SpeedTable().Rows, set.HardVariantTable().Rows)
	want := [][]string{
		{"plain", "2.00 µs", "±0%", "40.0 µs", "20.0×", "0"},
		{"hard", "10.0 µs", "±0%", "1.00 ms", "100×", "0", "40%"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	timings := set.Workloads[1].Timings
	if fast, slow := timings.Of("fast").Samples, timings.Of("reference").Samples; fast != DefaultSamples || slow != MinSamples {
		t.Errorf("%d samples of a quick operation and %d of a slow one", fast, slow)
	}
}

func TestNearestCeilingBinds(t *testing.T) {
	for _, c := range []struct {
		cost           family.Cost
		fast, portable figures.Batch
	}{
		{family.Cost{Bytes: 1000, Divisions: 1600}, figures.Batch{Ceiling: "division", Percent: 20}, figures.Batch{Ceiling: "division", Percent: 80}},
		{family.Cost{Bytes: 1000, Operations: 8000}, figures.Batch{Ceiling: "arithmetic", Percent: 10}, figures.Batch{Ceiling: "arithmetic", Percent: 40}},
		{family.Cost{Bytes: 60_000, Divisions: 1600}, figures.Batch{Ceiling: "bandwidth", Percent: 30}, figures.Batch{Ceiling: "division", Percent: 80}},
	} {
		w := toy("batch", 10*time.Microsecond, 2*time.Microsecond)
		w.Vector, w.Cost = true, c.cost
		timings := savedFigures(t, workloadJob(w, nil)).Workloads[0].Timings
		for impl, want := range map[string]figures.Batch{"fast": c.fast, "portable": c.portable} {
			want.Cycles, want.Data = 60, hwprofile.Bytes(c.cost.Bytes)
			want.Level = toyMachine.CPU.Caches.Holding(want.Data)
			if diff := cmp.Diff(&want, timings.Of(impl).Batch); diff != "" {
				t.Errorf("%+v, %s (-want +got):\n%s", c.cost, impl, diff)
			}
		}
	}
}

// A machine that slows steadily would make whichever side ran last look slower.
func TestDriftCancels(t *testing.T) {
	var start time.Time
	drifting := sleeping(0)
	drifting.Run = func() error {
		if start.IsZero() {
			start = time.Now()
		}
		time.Sleep(2*time.Microsecond + time.Since(start)/2000)
		return nil
	}
	w := savedFigures(t, workloadJob(family.Workload{Name: "same", Setup: setupOf(drifting, drifting)}, nil)).Workloads[0]
	if spread := w.Timings.Of("fast").Spread; math.Abs(w.Speedup-1) > 0.05 || spread < 0.1 {
		t.Errorf("equal code has a speed-up of %v, on a machine whose times spread by %v", w.Speedup, spread)
	}
}

func TestBusyMachineIsReported(t *testing.T) {
	for onCore, want := range map[time.Duration]bool{0: false, 40: true, 89: true, 90: false, 120: false} {
		r := newRunner(t.Context(), Options{Machine: toyMachine})
		r.record("BenchmarkToy", &series{samples: []sample{
			{iterations: 1, took: 100, onCore: onCore},
			{iterations: 1, took: 100, onCore: 900, objects: 1},
		}})
		var text strings.Builder
		if err := r.result.WriteText(&text); err != nil || strings.Contains(text.String(), "was busy") != want {
			t.Errorf("on a core for %d%% of the time: %q, %v", onCore, text.String(), err)
		}
	}
}

var escaped []byte

func TestAllocationsAreCounted(t *testing.T) {
	allocating := sleeping(0)
	allocating.Run = func() error {
		escaped = make([]byte, 64)
		time.Sleep(10 * time.Nanosecond)
		return nil
	}
	w := family.Workload{Name: "leak", Setup: setupOf(sleeping(time.Microsecond), allocating)}
	set := savedFigures(t, workloadJob(w, nil))
	if fast := set.Workloads[0].Timings.Of("fast"); fast.Allocs.Value != 1 || fast.Bytes.Value != float64(len(escaped)) || set.Overall(figures.Fast).FreeOfAllocations != 0 {
		t.Errorf("got %+v", fast)
	}
}

func TestFailureKeepsWhatWasFinished(t *testing.T) {
	ctx, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	ok := sleeping(time.Microsecond)
	for _, c := range []struct {
		name string
		op   family.Op
		want error
	}{
		{"wrong answer", family.Op{Run: ok.Run, Check: func() error { return errors.New("off by one") }}, ErrWrong},
		{"panic", family.Op{Run: ok.Run, Check: func() error { panic("out of bounds") }}, ErrWrong},
		{"late refusal", family.Op{Run: func() error { return kernels.ErrTooLarge }, Check: ok.Check}, ErrWrong},
		{"interrupt", family.Op{Run: func() error { interrupt(); return ok.Run() }, Check: ok.Check}, context.Canceled},
	} {
		first, second := toy("first", time.Microsecond, time.Microsecond), family.Workload{Name: "second", Setup: setupOf(ok, c.op)}
		result, err := runJobs(ctx, t, workloadJob(first, nil), workloadJob(second, nil), workloadJob(first, nil))
		if !errors.Is(err, c.want) || result.Complete {
			t.Errorf("%s: the run ends with %v", c.name, err)
		}
		if kept := figures.Of(result.File).Workloads; len(result.File.Benchmarks) != 2 || kept[0].Name != "first" {
			t.Errorf("%s: kept %d benchmarks, want the first workload's 2", c.name, len(result.File.Benchmarks))
		}
	}
}

func TestCurveFindsGrowthOfTimeAndMemory(t *testing.T) {
	const bytesEach = 256
	curve := family.Curve{Name: "toy", Unit: "busy nodes", Growth: "n log n", At: func(n int) family.Setup {
		state, scaffold := make([]byte, bytesEach*n), make([]byte, bytesEach*n)
		fast := family.Op{
			Run:   func() error { time.Sleep(time.Duration(len(state))); return nil },
			Check: func() error { clear(scaffold); return nil },
		}
		return setupOf(sleeping(time.Duration(1000*n*n)), fast)
	}}
	c := savedFigures(t, curveJob(curve)).Curves[0]
	if c.Unit != curve.Unit || c.Promise != curve.Growth || c.Time.Growth != "n" || c.Time.Power() != "n^1.00" || c.Memory.Growth != "n" {
		t.Errorf("got %+v, with time %+v and memory %+v", c, c.Time, c.Memory)
	}
	var withReference []int
	for _, p := range c.Points {
		if p.Timings.Of("reference").Samples > 0 {
			withReference = append(withReference, p.N)
		}
	}
	if want := []int{10, 30, 100}; !slices.Equal(withReference, want) {
		t.Errorf("the reference was timed at %v, want %v", withReference, want)
	}
	if last := c.Points[len(c.Points)-1]; last.N != 100_000 || math.Abs(float64(last.Data)/(bytesEach*100_000)-1) > 0.01 {
		t.Errorf("the curve ends at %d elements and %v", last.N, last.Data)
	}
}

func TestProfileStaysInItsFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	w := toy(`..\a:b`, time.Microsecond, time.Microsecond)
	suite := &Suite{jobs: []job{workloadJob(w, nil)}}
	if _, err := suite.Run(t.Context(), Options{SampleTime: time.Microsecond, ProfileDir: dir}); err != nil {
		t.Fatal(err)
	}
	const gzipMagic = "\x1f\x8b"
	if data, err := os.ReadFile(filepath.Join(dir, "..%5Ca%3Ab.pprof")); err != nil || !bytes.HasPrefix(data, []byte(gzipMagic)) {
		t.Errorf("read %.10q, %v", data, err)
	}
	long := strings.Repeat("é", 100)
	if a, b := fileName(long+"a"), fileName(long+"b"); a == b || len(a) > 200 {
		t.Errorf("two long names become %s and %s", a, b)
	}
}

func TestSamplesShrinkToFitTheBudget(t *testing.T) {
	for series, want := range map[int]time.Duration{2: longestSample, 599: 10 * time.Millisecond, 1e6: shortestSample} {
		if got := (&Suite{jobs: []job{{series: series}}}).withDefaults(Options{}).SampleTime; got != want {
			t.Errorf("%d series get samples of %v, want %v", series, got, want)
		}
	}
}

func TestSuitesCoverEveryFamily(t *testing.T) {
	var want []string
	for _, family := range catalog.Families() {
		want = append(want, family.Name)
	}
	for _, suite := range []func(string) (*Suite, error){Workloads, Curves} {
		s, err := suite("")
		if err != nil {
			t.Fatal(err)
		}
		if got := s.Families(); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
