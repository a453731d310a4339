package drf

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
)

// A loader is what a scheduler keeps from cycle to cycle: the names of the
// resources, which the total of a workload lists, and memory.
type loader struct {
	pool    *drf.Pool
	columns resource.Columns
	ledger  drf.Ledger
	buffer  []float64
}

func newLoader(total resources) (*loader, error) {
	pool, err := drf.NewPool(lists.ToMap(lists.Keys(total), func(name string) (string, float64) { return name, 0 }), isa.Best)
	if err != nil {
		return nil, err
	}
	return &loader{pool: pool, columns: pool.Columns()}, nil
}

// vector is valid until the next call.
func (l *loader) vector(amounts resources) (_ []float64, err error) {
	l.buffer, err = resource.Load(l.buffer, l.columns, amounts)
	return l.buffer, err
}

func (l *loader) loadTotal(total resources) error {
	vector, err := l.vector(total)
	if err != nil {
		return err
	}
	return l.pool.Load(vector)
}

func readVector(names []string, amounts resources) (sum float64) {
	for _, name := range names {
		sum += amounts[name]
	}
	return sum
}

func reloadShare(in drfref.ShareIn) (call family.Call[drfref.ShareOut], err error) {
	l, err := newLoader(in.Total)
	var share float64
	var dominant int
	call.Run = func() error {
		if err := l.loadTotal(in.Total); err != nil {
			return err
		}
		held, err := l.vector(in.Allocated)
		share, dominant = l.pool.Share(held)
		return err
	}
	call.Out = func() drfref.ShareOut { return drfref.ShareOut{Share: share, Dominant: l.pool.Name(dominant)} }
	return call, err
}

func readShare(in drfref.ShareIn) func() float64 {
	names := lists.Keys(in.Total)
	return func() float64 { return readVector(names, in.Total) + readVector(names, in.Allocated) }
}

func reloadSort(in jobs) (family.Op, error) {
	l, err := newLoader(in.total)
	return sortedOp(in, func(order []int) ([]int, error) {
		if err := l.loadTotal(in.total); err != nil {
			return order, err
		}
		err := l.ledger.Load(l.pool, len(in.held), func(i int) (drf.Job, error) {
			held, err := l.vector(in.held[i])
			return drf.Job{Held: held}, err
		}, 0, nil)
		return l.ledger.AppendJobOrder(order), err
	}), err
}

func readJobs(in jobs) func() float64 {
	names := lists.Keys(in.total)
	return func() float64 {
		sum := readVector(names, in.total)
		for _, held := range in.held {
			sum += readVector(names, held)
		}
		return sum
	}
}

// A victimsLoader also numbers the jobs and namespaces of each snapshot anew.
type victimsLoader struct {
	*loader
	jobIndex, namespaceIndex map[string]int
	namespaces               []string
	tasks                    drf.TaskList
}

func reloadVictims(in drfref.VictimsIn) (call family.Call[drfref.VictimsOut], err error) {
	l := victimsLoader{jobIndex: map[string]int{}, namespaceIndex: map[string]int{}}
	l.loader, err = newLoader(in.Total)
	var victims []int
	call.Run = func() error {
		if err := l.loadLedger(&in); err != nil {
			return err
		}
		tasks, err := l.loadTasks(&in)
		if err == nil {
			victims, err = l.ledger.AppendVictims(victims[:0], tasks[0], tasks[1:])
		}
		return err
	}
	call.Out = func() drfref.VictimsOut { return drfref.VictimsOut{Victims: slices.Clone(victims)} }
	return call, err
}

func (l *victimsLoader) loadLedger(in *drfref.VictimsIn) error {
	clear(l.jobIndex)
	clear(l.namespaceIndex)
	l.namespaces = l.namespaces[:0]
	for i, job := range in.Jobs {
		if l.jobIndex[job.ID] = i; len(l.jobIndex) <= i {
			return errRepeatedJob(job.ID)
		}
		if _, known := l.namespaceIndex[job.Namespace]; !known && in.NamespaceOrder {
			l.namespaceIndex[job.Namespace] = len(l.namespaces)
			l.namespaces = append(l.namespaces, job.Namespace)
		}
	}
	if err := l.loadTotal(in.Total); err != nil {
		return err
	}
	return l.ledger.Load(l.pool, len(in.Jobs), func(i int) (drf.Job, error) {
		held, err := l.vector(in.Jobs[i].Allocated)
		return drf.Job{Namespace: l.namespaceIndex[in.Jobs[i].Namespace], Held: held}, err
	}, len(l.namespaces), func(i int) (drf.Namespace, error) {
		return drf.Namespace{Weight: in.Weights[l.namespaces[i]]}, nil
	})
}

// loadTasks returns the preemptor, and then the candidates.
func (l *victimsLoader) loadTasks(in *drfref.VictimsIn) ([]drf.Task, error) {
	return l.tasks.Load(&l.ledger, 1+len(in.Candidates), func(i int) (int, []float64, error) {
		claim := &in.Preemptor
		if i > 0 {
			claim = &in.Candidates[i-1]
		}
		job, known := l.jobIndex[claim.Job]
		if !known {
			return 0, nil, fmt.Errorf("%w: no job has the id %q", kernels.ErrOutOfRange, claim.Job)
		}
		request, err := l.vector(claim.Request)
		return job, request, err
	})
}

func readVictims(in drfref.VictimsIn) func() float64 {
	names, namespaces := lists.Keys(in.Total), lists.Keys(in.Weights)
	return func() float64 {
		sum := readVector(names, in.Total) + readVector(names, in.Preemptor.Request)
		for _, namespace := range namespaces {
			sum += float64(in.Weights[namespace])
		}
		for i := range in.Jobs {
			sum += readVector(names, in.Jobs[i].Allocated)
		}
		for i := range in.Candidates {
			sum += readVector(names, in.Candidates[i].Request)
		}
		return sum
	}
}
