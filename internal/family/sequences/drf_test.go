package sequences

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/isa"
)

// The cluster of the command sequences: a fifth resource spills into a second
// vector, one total is 0, and jobs 0 and 2 share a namespace.
var (
	drfTotal = drfref.Resources{"cpu": 100, "memory": 1 << 30, "a": 64, "b": 30, "c": 0}
	drfJobs  = []drfref.Resources{{"cpu": 20, "a": 8}, {"memory": 1 << 28}, {"cpu": 5, "b": 0.1}}
)

// A drfPair is a ledger and its reference, which get the same calls.
type drfPair struct {
	pool   *drf.Pool
	ledger *drf.Ledger
	books  *drfref.Books
}

func newDRFPair(set isa.Set) *drfPair {
	pool := must(drf.NewPool(drfTotal, set))
	in := drfref.LedgerIn{NamespaceOrder: true, Nodes: []drfref.Resources{drfTotal}}
	var jobs []drf.Job
	for i, held := range drfJobs {
		jobs = append(jobs, drf.Job{Namespace: i % 2, Held: must(pool.Vector(held))})
		tasks := []drfref.Task{{Status: drfref.Running, Request: held}}
		in.Jobs = append(in.Jobs, drfref.LedgerJob{ID: strconv.Itoa(i), Namespace: strconv.Itoa(i % 2), Tasks: tasks})
	}
	return &drfPair{pool, must(drf.NewLedger(pool, jobs, make([]drf.Namespace, 2))), must(drfref.Open(in))}
}

// apply gives an event to both, and says how they differ afterwards. Unlike a
// case, a sequence goes on after a refusal, which must have changed nothing.
func (p *drfPair) apply(op drfref.Op, job int, request drfref.Resources) error {
	task := must(p.ledger.NewTask(job, must(p.pool.Vector(request))))
	_, _ = p.ledger.AppendVictims(nil, task, []drf.Task{task, task}) // must leave no trace either
	var got error
	switch op {
	case drfref.Allocate:
		p.ledger.Allocate(task)
	case drfref.Deallocate:
		got = p.ledger.Deallocate(task)
	case drfref.Reopen:
		p.ledger.Reset()
	}
	_, want := p.books.Play([]drfref.Event{{Op: op, Job: ptr.To(strconv.Itoa(job)), Request: request}})
	if !errors.Is(got, want) {
		return fmt.Errorf("the error is %w, want %w", got, want)
	}
	return p.compare()
}

func (p *drfPair) compare() error {
	jobs, namespaces := p.books.Shares()
	var shares []float64
	for i := range drfJobs {
		job, namespace := jobs[strconv.Itoa(i)], namespaces[strconv.Itoa(i%2)]
		if p.ledger.JobShare(i) != job || p.ledger.NamespaceShare(i%2) != namespace {
			return fmt.Errorf("job %d has %v in %v, want %v in %v", i, p.ledger.JobShare(i), p.ledger.NamespaceShare(i%2), job, namespace)
		}
		shares = append(shares, job)
	}
	if !slices.Equal(p.ledger.AppendJobOrder(nil), drfref.JobsByShare(shares)) ||
		p.ledger.CompareNamespaces(0, 1) != cmp.Compare(namespaces["0"], namespaces["1"]) {
		return fmt.Errorf("the shares %v and %v are out of order", jobs, namespaces)
	}
	return nil
}

// A drfCall is an event whose request names up to two resources.
type drfCall struct {
	Method          string
	Job             int
	First, Second   string
	Amount, Another float64
}

func TestDRFLedger(t *testing.T) {
	names := gen.OneConstOf("cpu", "memory", "a", "b", "c")
	follow(t, "Ledger", fields{
		"Method": methods(string(drfref.Reopen), string(drfref.Allocate), string(drfref.Deallocate)),
		"Job":    gen.IntRange(0, len(drfJobs)-1),
		"First":  names, "Amount": gen.OneConstOf(0., 0., 0.1, 1., 5., 9., 10., 11., 20., float64(10<<20)),
		"Second": names, "Another": gen.OneConstOf(0., 0., 0.1, 1.),
	}, func(seed int) func(drfCall) error {
		p := newDRFPair(setFor(seed))
		return func(c drfCall) error {
			return p.apply(drfref.Op(c.Method), c.Job, drfref.Resources{c.First: c.Amount, c.Second: c.Another})
		}
	})
}
