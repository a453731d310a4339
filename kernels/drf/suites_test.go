package drf_test

import (
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/events"
)

var dense = check.Dense[float64]

func poolOf(total props.Resources) *drf.Pool {
	v := dense(total)
	return check.Must(drf.NewPool(amounts{"cpu": v[0], "memory": v[1], "gpu": v[2]}, isa.Best))
}

func TestShareSuite(t *testing.T) {
	one := 1.0
	for name, share := range map[string]func(props.Usage) (float64, error){
		"Share": func(u props.Usage) (float64, error) {
			share, _ := poolOf(u.Total).Share(dense(u.Used))
			return share, nil
		},
		"AppendShares": func(u props.Usage) (float64, error) {
			var held [][]float64
			for _, amount := range dense(u.Used) {
				held = append(held, slices.Repeat([]float64{amount}, 8)) // a full vector of jobs
			}
			return check.Must(poolOf(u.Total).AppendShares(nil, held))[0], nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			props.Test(t, props.Share[props.Usage]{Share: share, ZeroTotal: &one}, props.Cases(1000), props.Claim(props.ShareExact))
		})
	}
}

func TestComparatorSuite(t *testing.T) {
	type namespace struct{ CPU, Memory, Weight int64 }
	pool := poolOf(props.Resources{"cpu": 10, "memory": 30})
	held := func(n namespace) []float64 { return []float64{float64(n.CPU), float64(n.Memory)} }
	share := func(n namespace) (int64, int64) { return max(3*n.CPU, n.Memory), 30 }
	gen := draw.Fill[namespace](draw.Within(0, 40))
	t.Run("jobs", func(t *testing.T) {
		props.Test(t, props.Comparator[namespace]{
			Compare: func(a, b namespace) int { return pool.Compare(held(a), held(b)) },
			Keys:    []props.Key[namespace]{props.ByRatio(share)},
			Gen:     gen,
		})
	})
	t.Run("namespaces", func(t *testing.T) {
		props.Test(t, props.Comparator[namespace]{
			Compare: func(a, b namespace) int { return pool.CompareWeighted(held(a), a.Weight, held(b), b.Weight) },
			Keys: []props.Key[namespace]{props.ByRatio(func(n namespace) (int64, int64) {
				used, total := share(n)
				return used, total * max(n.Weight, 1)
			})},
			Gen: gen,
		})
	})
}

func TestLedgerSuite(t *testing.T) {
	task := func(l *drf.Ledger, t props.Task) drf.Task { return check.Must(l.NewTask(0, dense(t.Request))) }
	props.Test(t, props.Ledger[*drf.Ledger, props.Task]{
		Build: func(n props.Node) *drf.Ledger {
			return check.Must(drf.NewLedger(poolOf(n.Capacity), []drf.Job{{Held: dense(n.Used)}}, make([]drf.Namespace, 1)))
		},
		Add:     func(l *drf.Ledger, t props.Task) { l.Allocate(task(l, t)) },
		Release: func(l *drf.Ledger, held props.Task) { check.Is(t, "Deallocate", l.Deallocate(task(l, held)), nil) },
		View:    func(l *drf.Ledger) any { return [2]float64{l.JobShare(0), l.NamespaceShare(0)} },
	}, props.Cases(500))
}

// A preemption is a ledger in which each task of a node is a candidate.
type preemption struct {
	ledger     *drf.Ledger
	preemptor  drf.Task
	candidates []drf.Task
}

func preemptionOf(p props.Preemption) preemption {
	names, jobs := []string{p.Preemptor.Job}, []drf.Job{{Held: dense(nil)}}
	for _, task := range p.Tasks {
		if !slices.Contains(names, task.Job) {
			names, jobs = append(names, task.Job), append(jobs, drf.Job{Namespace: len(jobs) % 2, Held: dense(nil)})
		}
		for r, amount := range dense(task.Request) {
			jobs[slices.Index(names, task.Job)].Held[r] += amount
		}
	}
	l := check.Must(drf.NewLedger(poolOf(p.Capacity), jobs, make([]drf.Namespace, 2)))
	in := preemption{ledger: l, preemptor: check.Must(l.NewTask(0, dense(p.Preemptor.Request)))}
	for _, task := range p.Tasks {
		in.candidates = append(in.candidates, check.Must(l.NewTask(slices.Index(names, task.Job), dense(task.Request))))
	}
	return in
}

// The victims are permissions and no plan, so none of the claims about room applies.
func TestVictimsSuite(t *testing.T) {
	props.Test(t, props.Victims[props.Preemption]{
		Select: func(p props.Preemption) (names []string, err error) {
			in := preemptionOf(p)
			victims, err := in.ledger.AppendVictims(nil, in.preemptor, in.candidates)
			for _, i := range victims {
				names = append(names, p.Tasks[i].Name)
			}
			return names, err
		},
	}, props.Cases(500), props.Claim(props.CallAnyOrder),
		props.Waive(props.CallAnyOrder, "as in Volcano, each candidate is judged without those listed before it"))
}

func TestNoAllocSuite(t *testing.T) {
	dst := make([]int, 0, 100)
	props.Test(t, props.NoAlloc[preemption]{
		Gen:  func(s *draw.Source) preemption { return preemptionOf(props.Shape{}.Preemption(s)) },
		Call: func(in preemption) { _, _ = in.ledger.AppendVictims(dst, in.preemptor, in.candidates) },
	}, props.Cases(100))
}

// With tasks of one unit, progressive filling is an equal division.
func TestDivisionSuite(t *testing.T) {
	props.Test(t, props.Division[props.Pool, int]{
		Divide: func(p props.Pool, _ func()) ([]int, error) {
			filler := check.Must(drf.NewFiller(poolOf(props.Resources{"cpu": p.Capacity}), slices.Repeat([][]float64{{1}}, len(p.Queues))))
			return filler.AppendCounts(nil, drf.WhenAllRetire)
		},
		Shape: props.Shape{Max: 200, NoGuarantees: true, NoLimits: true, NoDemands: true},
		Adjust: func(p *props.Pool) {
			for i := range p.Queues {
				p.Queues[i].Weight = 1
			}
		},
	}, props.Cases(500), props.Claim(props.DivisionNoWaste, props.DivisionFair, props.DivisionEqual))
}

// Each group is a job, in a namespace of its own.
func TestCacheSuite(t *testing.T) {
	jobOf := map[string]int{"g0": 0, "g1": 1}
	pool := poolOf(props.Resources{"cpu": 100, "memory": 1 << 30, "gpu": 8})
	open := func(objects events.Objects) *drf.Ledger {
		jobs := []drf.Job{{Held: dense(nil)}, {Namespace: 1, Held: dense(nil)}}
		for _, p := range objects.Pods {
			for r, amount := range dense(p.Request()) {
				jobs[jobOf[p.Group]].Held[r] += amount
			}
		}
		return check.Must(drf.NewLedger(pool, jobs, make([]drf.Namespace, 2)))
	}
	task := func(l *drf.Ledger, p events.Pod) drf.Task {
		return check.Must(l.NewTask(jobOf[p.Group], dense(p.Request())))
	}
	props.Test(t, events.Cache[*drf.Ledger]{
		New: func() *drf.Ledger { return open(events.Objects{}) }, Rebuild: open,
		Pods: events.Handlers[*drf.Ledger, events.Pod]{
			Add:    func(l *drf.Ledger, p events.Pod) { l.Allocate(task(l, p)) },
			Delete: func(l *drf.Ledger, p events.Pod, _ bool) { check.Is(t, "Deallocate", l.Deallocate(task(l, p)), nil) },
		},
		View: func(l *drf.Ledger) any {
			return []any{l.JobShare(0), l.JobShare(1), l.NamespaceShare(0), l.NamespaceShare(1), l.AppendJobOrder(nil)}
		},
	}, props.Cases(200))
}
