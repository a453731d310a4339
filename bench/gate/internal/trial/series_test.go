package trial

import (
	"cmp"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/schedkern/schedkern/bench/gate/internal/testbin"
	"github.com/schedkern/schedkern/results"
)

// vague is a benchmark that no amount of measuring here will settle.
var vague = model{seconds: 1e-6, layoutNoise: 0.5, linkTime: time.Second}

func TestBenchmarksShareLayoutsAndLeaveNone(t *testing.T) {
	s := settings(1)
	s.Cores, s.Ahead = 8, 4
	o := simulate(t, s, 5, 0, vague, vague)
	if d := o.disk; o.err != nil || len(o.found) != 5 || d.links != DefaultLayouts || d.most != s.Ahead || len(d.held) > 0 {
		t.Errorf("%d results, %v; %d links, %d held at once, %d left", len(o.found), o.err, d.links, d.most, len(d.held))
	}
	if linking := o.took - 5*o.found[0].Spent; linking > DefaultLayouts*vague.linkTime/3 {
		t.Errorf("linking took %v on 8 cores", linking)
	}
}

func TestLinksGoWhereTheyPay(t *testing.T) {
	slowLink, longRun := vague, vague
	slowLink.linkTime, longRun.seconds = 15*time.Second, 0.4
	for name, tc := range map[string]struct {
		model
		most int
	}{"a slow link": {slowLink, 16}, "a long benchmark": {longRun, 12}} {
		s := settings(1)
		o := simulate(t, s, 1, 0, tc.model, tc.model)
		s.LinkTime = tc.linkTime
		if _, most := s.Cost([]Benchmark{{Operation: time.Duration(2e9 * tc.seconds)}}); o.disk.links > tc.most || o.found[0].Spent < DefaultBudget*3/4 || o.took > most {
			t.Errorf("%s: %d links and %v, of %v foretold: %v", name, o.disk.links, o.took, most, o.found[0])
		}
	}
}

func TestATimeLimitIsPlannedFor(t *testing.T) {
	for _, linkTime := range []time.Duration{100 * time.Millisecond, 5 * time.Second} {
		before := model{seconds: 1e-6, layoutNoise: 0.03, runNoise: 0.03, linkTime: linkTime}
		after := before
		after.seconds *= 1.03
		s := settings(1)
		s.LinkTime, s.Alpha = linkTime, s.Alpha/50
		const limit = 2 * time.Minute
		o := simulate(t, s, 50, limit, before, after)
		if o.err != nil || len(o.found) != 50 || o.took >= limit || o.took < limit*3/4 {
			t.Fatalf("links of %v: %d results after %v, %v", linkTime, len(o.found), o.took, o.err)
		}
		if first, last := o.found[0], o.found[49]; min(first.Layouts, last.Layouts) < firstLook || math.Abs(float64(first.Spent)/float64(last.Spent)-1) > 0.2 {
			t.Errorf("links of %v: the first is %v, and the last %v", linkTime, first, last)
		}
	}
}

func TestATimeLimitThatStrikes(t *testing.T) {
	before := model{seconds: 1, allocs: func(n int) (int, int) { return n, n }}
	after := model{seconds: 2, allocs: func(n int) (int, int) { return 2 * n, n }}
	// Sizing and five pairs take 18 seconds, and the check of allocations 12 more.
	for limit, want := range map[time.Duration]results.Verdict{time.Second: results.Inconclusive, 15 * time.Second: results.Inconclusive, 25 * time.Second: results.Slower} {
		o := simulate(t, settings(1), 1, limit, before, after)
		judged := want == results.Slower
		if row := o.found[0].Row; o.err != nil || o.took != limit || row.Verdict != want || row.MoreAllocs != judged || strings.Contains(row.Note, "time limit") == judged {
			t.Errorf("within %v: %v after %v, %v", limit, o.found[0], o.took, o.err)
		}
	}
}

func TestASlowBenchmarkDoesNotTakeAllTheTime(t *testing.T) {
	calls := 0
	m := model{seconds: 1e-6, extra: func(r testbin.Request, n int) float64 {
		if r.Name == "BenchmarkFirst" {
			calls++
			return 5 * float64(n)
		}
		return 0
	}}
	o := simulate(t, settings(1), 3, 45*time.Second, m, m)
	if slow, quick := o.found[0], o.found[2]; o.err != nil || calls != 4 || slow.Row.Verdict != results.Inconclusive || quick.Row.Verdict != results.Same {
		t.Errorf("%v in %d processes; %v; %v", slow, calls, quick, o.err)
	}
}

// collecting is an operation of 2 ms in a heap that is collected, in 3 ms, after
// every 4 MB of garbage.
func collecting(garbage int) model {
	return model{
		seconds: 2e-3, allocs: func(n int) (int, int) { return n, n * garbage },
		extra: func(r testbin.Request, n int) float64 {
			return 3e-3 * math.Floor(float64(n*garbage)/(4e6*cmp.Or(r.HeapScale, 1)))
		},
	}
}

func TestWholeCycles(t *testing.T) {
	parallel := model{concurrent: true, extra: func(r testbin.Request, n int) float64 { return 5e-3 * float64(n) / float64(max(r.Procs, 1)) }}
	// One operation fills a run, and only the work side's reaches a collection.
	below, above := collecting(3_990_000), collecting(4_010_000)
	below.seconds, above.seconds = 0.02, 0.02
	for name, tc := range map[string]struct {
		before, after model
		budget        time.Duration
		want          results.Verdict
	}{
		"more garbage":                  {collecting(500_000), collecting(1_500_000), DefaultBudget, results.Slower},
		"a collection at the run's end": {below, above, 2 * time.Second, results.Same},
		"no longer in parallel":         {parallel, model{seconds: 5e-3}, DefaultBudget, results.Slower},
		"now in parallel":               {model{seconds: 5e-3}, parallel, DefaultBudget, results.Faster},
	} {
		s := settings(1)
		s.Budget = tc.budget
		if got := run(t, s, tc.before, tc.after); got.Row.Verdict != tc.want {
			t.Errorf("%s: %v, want %s", name, got, tc.want)
		}
	}
}
