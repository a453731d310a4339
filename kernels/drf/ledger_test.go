package drf_test

import (
	"math"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
)

func eachSet(t *testing.T, total amounts, test func(*testing.T, *drf.Pool)) {
	for _, set := range isa.Available() {
		t.Run(set.String(), func(t *testing.T) { test(t, check.Must(drf.NewPool(total, set))) })
	}
}

func TestNewLedgerChecksItsInput(t *testing.T) {
	pool, two := newPool(amounts{"cpu": 10}), []drf.Namespace{{}, {}}
	for name, c := range map[string]struct {
		jobs       []drf.Job
		namespaces []drf.Namespace
		want       error
	}{
		"nothing":             {},
		"the last namespace":  {jobs: []drf.Job{{Namespace: 1}}, namespaces: two},
		"untracked":           {jobs: []drf.Job{{Namespace: -5}}},
		"namespace too high":  {[]drf.Job{{Namespace: 2}}, two, kernels.ErrOutOfRange},
		"namespace too low":   {[]drf.Job{{Namespace: -1}}, two, kernels.ErrOutOfRange},
		"a long holding":      {[]drf.Job{{Held: []float64{1, 0}}}, nil, kernels.ErrOutOfRange},
		"a NaN holding":       {[]drf.Job{{Held: []float64{math.NaN()}}}, nil, kernels.ErrOutOfRange},
		"a negative weight":   {nil, []drf.Namespace{{Weight: -1}}, kernels.ErrOutOfRange},
		"too many jobs":       {make([]drf.Job, kernels.MaxItems+1), nil, kernels.ErrTooLarge},
		"too many namespaces": {nil, make([]drf.Namespace, kernels.MaxItems+1), kernels.ErrTooLarge},
	} {
		_, err := drf.NewLedger(pool, c.jobs, c.namespaces)
		check.Is(t, name, err, c.want)
	}
}

func TestNewTaskChecksItsInput(t *testing.T) {
	ledger := check.Must(drf.NewLedger(newPool(amounts{"cpu": 10}), make([]drf.Job, 2), []drf.Namespace{{}}))
	for job, want := range map[int]error{-1: kernels.ErrOutOfRange, 0: nil, 1: nil, 2: kernels.ErrOutOfRange} {
		_, err := ledger.NewTask(job, nil)
		check.Is(t, "job", err, want)
	}
	for _, request := range [][]float64{{-1}, {math.Inf(1)}, {1, 0}} {
		_, err := ledger.NewTask(0, request)
		check.Is(t, "request", err, kernels.ErrOutOfRange)
	}
}

func TestLedgerKeepsCopies(t *testing.T) {
	held, request := []float64{1}, []float64{2}
	ledger := check.Must(drf.NewLedger(newPool(amounts{"cpu": 10}), []drf.Job{{Held: held}}, nil))
	task := check.Must(ledger.NewTask(0, request))
	held[0], request[0] = 100, 100
	if ledger.Allocate(task); ledger.JobShare(0) != 0.3 {
		t.Errorf("the share is %v, want 0.3", ledger.JobShare(0))
	}
}

func TestShortHoldingLeavesItsNamespaceWhole(t *testing.T) {
	jobs := []drf.Job{{Held: []float64{1, 8}}, {Held: []float64{1}}, {}}
	ledger := check.Must(drf.NewLedger(newPool(amounts{"cpu": 10, "memory": 10}), jobs, []drf.Namespace{{}}))
	if got := ledger.NamespaceShare(0); got != 0.8 {
		t.Errorf("the namespace's share is %v, want 0.8", got)
	}
}

func TestUnknownIndicesHoldNothing(t *testing.T) {
	ledger := check.Must(drf.NewLedger(newPool(amounts{"cpu": 10}), []drf.Job{{Held: []float64{1}}}, []drf.Namespace{{Weight: 2}}))
	for _, i := range []int{-1, 1} {
		if ledger.JobShare(i) != 0 || ledger.NamespaceShare(i) != 0 ||
			ledger.CompareJobs(i, 0) != -1 || ledger.CompareNamespaces(0, i) != 1 || ledger.CompareNamespaces(i, 0) != -1 ||
			ledger.CompareNamespaces(i, i) != 0 {
			t.Errorf("index %d holds something", i)
		}
	}
}

func TestTasksOfAnotherLedgerAreIgnored(t *testing.T) {
	eachSet(t, amounts{"cpu": 1000}, func(t *testing.T, pool *drf.Pool) {
		jobs := []drf.Job{{}, {Namespace: 1, Held: []float64{500}}}
		ledger := check.Must(drf.NewLedger(pool, jobs, make([]drf.Namespace, 2)))
		other := check.Must(drf.NewLedger(pool, make([]drf.Job, 100), nil))
		strangers := []drf.Task{{}, check.Must(other.NewTask(1, []float64{900})), check.Must(other.NewTask(99, []float64{900}))}
		waiting, running := check.Must(ledger.NewTask(0, []float64{100})), check.Must(ledger.NewTask(1, []float64{100}))
		for _, task := range strangers {
			ledger.Allocate(task)
			check.Is(t, "Deallocate", ledger.Deallocate(task), nil)
			if got := check.Must(ledger.AppendVictims(nil, task, []drf.Task{running})); len(got) > 0 || ledger.JobShare(1) != 0.5 {
				t.Errorf("a stranger has victims %v, and leaves a share of %v", got, ledger.JobShare(1))
			}
		}
		if got := check.Must(ledger.AppendVictims([]int{-1}, waiting, append(strangers, running))); !slices.Equal(got, []int{-1, 3}) {
			t.Errorf("the victims are %v, want [-1 3]", got)
		}
	})
}

// With many more accounts than candidates, remainders are set one by one.
func TestVictimsAmongManyJobs(t *testing.T) {
	eachSet(t, amounts{"cpu": 1000}, func(t *testing.T, pool *drf.Pool) {
		jobs := make([]drf.Job, 100)
		jobs[98], jobs[99] = drf.Job{Held: []float64{200}}, drf.Job{Namespace: 99, Held: []float64{500}}
		ledger := check.Must(drf.NewLedger(pool, jobs, make([]drf.Namespace, 100)))
		task := func(job int) drf.Task { return check.Must(ledger.NewTask(job, []float64{100})) }
		candidates := []drf.Task{task(98), task(98), {}, task(99), task(99), task(99)}
		for range 2 {
			if got := check.Must(ledger.AppendVictims(nil, task(0), candidates)); !slices.Equal(got, []int{3, 0, 4}) {
				t.Errorf("the victims are %v, want [3 0 4]", got)
			}
		}
		got, err := ledger.AppendVictims([]int{-1}, task(0), append(candidates, task(98)))
		if check.Is(t, "an overdraft", err, drf.ErrInsufficient); !slices.Equal(got, []int{-1}) {
			t.Errorf("dst became %v", got)
		}
	})
}

// Infinite shares have no difference, so they are not a near tie for jobs to settle.
func TestOverflowingNamespacesDoNotTie(t *testing.T) {
	eachSet(t, amounts{"cpu": math.SmallestNonzeroFloat64}, func(t *testing.T, pool *drf.Pool) {
		jobs := []drf.Job{{}, {Held: []float64{1}}, {Namespace: 1, Held: []float64{1}}}
		ledger := check.Must(drf.NewLedger(pool, jobs, make([]drf.Namespace, 2)))
		if got := check.Must(ledger.AppendVictims(nil, check.Must(ledger.NewTask(0, nil)), []drf.Task{check.Must(ledger.NewTask(2, nil))})); len(got) > 0 {
			t.Errorf("the victims are %v, want none", got)
		}
	})
}

func TestCandidateLimit(t *testing.T) {
	ledger := check.Must(drf.NewLedger(newPool(nil), nil, nil))
	candidates := make([]drf.Task, kernels.MaxItems+1)
	_, err := ledger.AppendVictims(nil, drf.Task{}, candidates)
	check.Is(t, "past the limit", err, kernels.ErrTooLarge)
	_, err = ledger.AppendVictims(nil, drf.Task{}, candidates[1:])
	check.Is(t, "at the limit", err, nil)
}
