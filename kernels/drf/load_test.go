package drf_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
)

func listed[T any](items ...T) func(int) (T, error) {
	return func(i int) (T, error) { return items[i], nil }
}

func TestRulesDiffer(t *testing.T) {
	for rule, want := range map[drf.Rule]struct {
		share    float64
		overdraw error
	}{drf.Volcano2020: {1, nil}, drf.Volcano2026: {0.1, drf.ErrInsufficient}} {
		for _, set := range isa.Available() {
			pool := check.Must(rule.NewPool(amounts{"cpu": 1000, "gpu": 0}, set))
			ledger := check.Must(drf.NewLedger(pool, []drf.Job{{Held: []float64{100, 1000}}}, nil))
			if got := ledger.JobShare(0); got != want.share {
				t.Errorf("rule %d, %v: the share is %v, want %v", rule, set, got, want.share)
			}
			check.Is(t, "an overdraft of 1", ledger.Deallocate(check.Must(ledger.NewTask(0, []float64{101}))), want.overdraw)
			filler := check.Must(drf.NewFiller(pool, [][]float64{{100, 1000}}))
			if got := check.Must(filler.AppendCounts(nil, drf.WhenAllRetire)); got[0] != 0 {
				t.Errorf("rule %d: %d tasks got a GPU, of none", rule, got[0])
			}
		}
	}
	check.Is(t, "an unknown rule", check.Err((drf.Volcano2026+1).NewPool(nil, isa.Best)), kernels.ErrOutOfRange)
}

func TestPoolLoad(t *testing.T) {
	pool, held := newPool(amounts{"cpu": 0, "memory": 10}), []float64{1, 1}
	ledger := check.Must(drf.NewLedger(pool, []drf.Job{{Held: []float64{0, 1}}}, nil))
	for _, c := range []struct {
		total []float64
		share float64
		err   error
	}{
		{[]float64{4, 2}, 0.5, nil},
		{[]float64{0, -1}, 0, kernels.ErrOutOfRange},
		{[]float64{4}, 1, nil},
		{[]float64{4, 2, 1}, 0, kernels.ErrOutOfRange},
		{[]float64{4, math.Inf(1)}, 0.25, nil},
		{[]float64{math.NaN()}, 0, kernels.ErrOutOfRange},
	} {
		check.Is(t, "Load", pool.Load(c.total), c.err)
		if share, _ := pool.Share(held); share != c.share {
			t.Errorf("of %v the share is %v, want %v", c.total, share, c.share)
		}
	}
	if ledger.Allocate(check.Must(ledger.NewTask(0, []float64{0, 1}))); ledger.JobShare(0) != 0.2 {
		t.Errorf("the ledger lost its totals: the share is %v, want 0.2", ledger.JobShare(0))
	}
}

func TestRefusedLoadNamesItsItemAndLeavesNothing(t *testing.T) {
	pool, mine, good := newPool(amounts{"cpu": 10}), errors.New("mine"), drf.Job{Held: []float64{1}}
	var ledger drf.Ledger
	for says, load := range map[string]func() error{
		"no pool": func() error { return ledger.Load(nil, 0, nil, 0, nil) },
		"-1 jobs": func() error { return ledger.Load(pool, -1, nil, 0, nil) },
		"job 1":   func() error { return ledger.Load(pool, 2, listed(good, drf.Job{Held: []float64{-1}}), 0, nil) },
		"namespace 0: mine": func() error {
			return ledger.Load(pool, 1, listed(good), 1, func(int) (drf.Namespace, error) { return drf.Namespace{}, mine })
		},
	} {
		check.Is(t, "a good load", ledger.Load(pool, 1, listed(good), 0, nil), nil)
		task := check.Must(ledger.NewTask(0, good.Held))
		ledger.Allocate(task)
		if err := load(); err == nil || !strings.Contains(err.Error(), says) || !errors.Is(err, mine) && !errors.Is(err, kernels.ErrOutOfRange) {
			t.Errorf("the error is %v, want one with %q", err, says)
		}
		ledger.Allocate(task)
		if ledger.Reset(); len(ledger.AppendJobOrder(nil)) > 0 || ledger.NamespaceShare(0) != 0 {
			t.Errorf("%s: the ledger is not empty", says)
		}
	}

	filler := check.Must(drf.NewFiller(pool, [][]float64{{1}}))
	check.Is(t, "a filler", filler.Load(pool, 2, listed([]float64{1}, nil)), kernels.ErrOutOfRange)
	if got := check.Must(filler.AppendCounts(nil, drf.WhenAllRetire)); len(got) > 0 {
		t.Errorf("a refused filler has the counts %v", got)
	}
}

func TestSetJobMovesAJobWithItsTasks(t *testing.T) {
	eachSet(t, amounts{"cpu": 16}, func(t *testing.T, pool *drf.Pool) {
		ledger := check.Must(drf.NewLedger(pool, []drf.Job{{Held: []float64{1}}, {Held: []float64{2}}}, make([]drf.Namespace, 2)))
		expect := func(when string, want ...float64) {
			got := []float64{ledger.JobShare(0) * 16, ledger.NamespaceShare(0) * 16, ledger.NamespaceShare(1) * 16}
			if !slices.Equal(got, want) {
				t.Errorf("%s, job 0 and the namespaces hold %v, want %v", when, got, want)
			}
		}
		task := check.Must(ledger.NewTask(0, []float64{1}))
		ledger.Allocate(task)
		ledger.Allocate(check.Must(ledger.NewTask(1, []float64{4})))
		for _, bad := range []drf.Job{{Namespace: 2}, {Held: []float64{-1}}} {
			check.Is(t, "a bad job", ledger.SetJob(0, bad), kernels.ErrOutOfRange)
		}
		expect("after refusals", 2, 8, 0)
		check.Is(t, "SetJob", ledger.SetJob(0, drf.Job{Namespace: 1, Held: []float64{8}}), nil)
		expect("after SetJob", 8, 6, 8)
		ledger.Allocate(task)
		expect("after an event", 9, 6, 9)
		ledger.Reset()
		expect("after Reset", 8, 2, 8)
	})
}

func TestFillerLoadsAnew(t *testing.T) {
	filler := check.Must(drf.NewFiller(newPool(manyResources(5)), slices.Repeat([][]float64{{1, 1, 1, 1, 1}}, 3)))
	check.Is(t, "Load", filler.Load(newPool(amounts{"cpu": 9, "memory": 4}), 2, listed([]float64{1, 4}, []float64{2})), nil)
	if got := check.Must(filler.AppendCounts(nil, drf.WhenAllRetire)); !slices.Equal(got, []int{1, 4}) {
		t.Errorf("the counts are %v, want [1 4]", got)
	}
}

func TestLoadingDoesNotAllocate(t *testing.T) {
	var (
		pool   = newPool(amounts{"cpu": 1, "memory": 1})
		ledger drf.Ledger
		list   drf.TaskList
		filler drf.Filler
		held   = []float64{0, 1}
		out    []int
	)
	cycle := func(n int) {
		held[0] = float64(n)
		err := errors.Join(
			pool.Load([]float64{1000, float64(n % 2)}),
			ledger.Load(pool, n, func(i int) (drf.Job, error) { return drf.Job{Namespace: i % 3, Held: held}, nil },
				3, func(int) (drf.Namespace, error) { return drf.Namespace{}, nil }),
			filler.Load(pool, n, func(int) ([]float64, error) { return held, nil }),
			ledger.SetJob(0, drf.Job{Namespace: 1, Held: held}))
		if err != nil {
			t.Fatal(err)
		}
		tasks := check.Must(list.Load(&ledger, n, func(i int) (int, []float64, error) { return i, held, nil }))
		for _, task := range tasks {
			ledger.Allocate(task)
		}
		out = ledger.AppendJobOrder(check.Must(ledger.AppendVictims(out[:0], tasks[0], tasks)))
	}
	out = make([]int, 0, 1000)
	cycle(301)
	n := 300
	if allocs := testing.AllocsPerRun(1, func() { cycle(n); cycle(7); n = 200 }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestZeroValuesAreEmpty(t *testing.T) {
	var (
		pool   drf.Pool
		ledger drf.Ledger
		list   drf.TaskList
		filler drf.Filler
		task   drf.Task
		one    = []float64{1}
	)
	ledger.Allocate(task)
	ledger.Reset()
	share, dominant := pool.Share(one)
	for what, empty := range map[string]bool{
		"Share":          share == 0 && dominant == -1 && pool.Name(0) == "" && pool.Columns().Len() == 0,
		"Compare":        pool.Compare(one, nil) == 0 && pool.CompareWeighted(one, 1, nil, 2) == 0,
		"AppendShares":   len(check.Must(pool.AppendShares(nil, nil))) == 0,
		"shares":         ledger.JobShare(0) == 0 && ledger.NamespaceShare(0) == 0,
		"orders":         ledger.CompareJobs(0, 1) == 0 && ledger.CompareNamespaces(0, 1) == 0,
		"AppendJobOrder": len(ledger.AppendJobOrder(nil)) == 0,
		"Deallocate":     ledger.Deallocate(task) == nil,
		"AppendVictims":  len(check.Must(ledger.AppendVictims(nil, task, []drf.Task{task}))) == 0,
		"AppendCounts":   len(check.Must(filler.AppendCounts(nil, drf.WhenAllRetire))) == 0,
	} {
		if !empty {
			t.Errorf("%s: the answer is not that of an empty value", what)
		}
	}
	for what, err := range map[string]error{
		"Vector":        check.Err(pool.Vector(amounts{"cpu": 1})),
		"Pool.Load":     pool.Load(one),
		"NewTask":       check.Err(ledger.NewTask(0, nil)),
		"SetJob":        ledger.SetJob(0, drf.Job{}),
		"TaskList.Load": check.Err(list.Load(&ledger, 1, func(int) (int, []float64, error) { return 0, nil, nil })),
		"Ledger.Load":   ledger.Load(&pool, 1, listed(drf.Job{Held: one}), 0, nil),
		"Filler.Load":   filler.Load(&pool, 1, listed(one)),
	} {
		check.Is(t, what, err, kernels.ErrOutOfRange)
	}
}
