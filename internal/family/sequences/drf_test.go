package sequences

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/isa"
)

// The fifth resource spills into a second vector.
var drfNames = []string{"cpu", "memory", "a", "b", "c"}

// A drfPair is a ledger and its reference, which get the same calls.
type drfPair struct {
	set    isa.Set
	pool   *drf.Pool
	ledger drf.Ledger
	list   drf.TaskList
	stale  drf.Task // of the snapshot before

	rule       drfref.Rule
	in         drfref.LedgerIn // the opening state
	namespaces int
	books      *drfref.Books
}

// vector drops the resources that the snapshot lacks.
func (p *drfPair) vector(amounts drfref.Resources) []float64 {
	for name := range amounts {
		if _, listed := p.in.Nodes[0][name]; !listed {
			delete(amounts, name)
		}
	}
	return lists.TrimZeros(must(p.pool.Vector(amounts)))
}

// job makes a job of the reference's opening state, and returns the ledger's.
func (p *drfPair) job(i, namespace int, held drfref.Resources) drf.Job {
	namespace %= max(p.namespaces, 1)
	p.in.Jobs[i] = drfref.LedgerJob{ID: strconv.Itoa(i), Namespace: strconv.Itoa(namespace), Tasks: []drfref.Task{{Status: drfref.Running, Request: held}}}
	return drf.Job{Namespace: namespace, Held: p.vector(held)}
}

// load gives both a random snapshot, in which sums round and some totals are 0.
func (p *drfPair) load(seed int) error {
	r := rand.New(rand.NewPCG(uint64(seed), 0))
	names := drfNames[:2+r.IntN(4)]
	draw := func(from ...float64) drfref.Resources {
		return lists.ToMap(names, func(name string) (string, float64) { return name, from[r.IntN(len(from))] })
	}
	total := draw(0, 0.05, 30, 64, 100, 100, 1<<30)
	p.rule, p.namespaces = drfref.Rule(r.IntN(2)), r.IntN(4)
	p.in = drfref.LedgerIn{NamespaceOrder: p.namespaces > 0, Nodes: []drfref.Resources{total}, Jobs: make([]drfref.LedgerJob, 3+r.IntN(4))}
	p.pool = must(drf.Rule(p.rule).NewPool(draw(0, 1), p.set))
	p.stale, _ = p.ledger.NewTask(2, []float64{1})
	err := cmp.Or(p.pool.Load(p.vector(total)), p.ledger.Load(p.pool,
		len(p.in.Jobs), func(i int) (drf.Job, error) { return p.job(i, r.IntN(3), draw(0, 0, 0.1, 0.7, 5, 20)), nil },
		p.namespaces, func(int) (drf.Namespace, error) { return drf.Namespace{}, nil }))
	p.books = must(p.rule.Open(p.in))
	return cmp.Or(err, p.compare())
}

// setJob holds SetJob to a reload, which the ledger equals once its events are undone.
func (p *drfPair) setJob(i, namespace int, held drfref.Resources) error {
	before, _ := p.books.Shares()
	if err := p.ledger.SetJob(i, p.job(i, namespace, held)); err != nil {
		return err
	}
	p.books = must(p.rule.Open(p.in))
	for job := range p.in.Jobs {
		want := before[strconv.Itoa(job)]
		if job == i {
			want = must(p.rule.Share(drfref.ShareIn{Total: p.in.Nodes[0], Allocated: held})).Share
		}
		if got := p.ledger.JobShare(job); got != want {
			return fmt.Errorf("job %d has %v, want %v", job, got, want)
		}
	}
	p.ledger.Reset()
	return p.compare()
}

// apply gives an event to both, and says how they differ afterwards. Unlike a
// case, a sequence goes on after a refusal, which must have changed nothing.
func (p *drfPair) apply(op drfref.Op, job int, request drfref.Resources) error {
	tasks := must(p.list.Load(&p.ledger, 2, func(int) (int, []float64, error) { return job, p.vector(request), nil }))
	_, _ = p.ledger.AppendVictims(nil, tasks[0], append(tasks, p.stale)) // must leave no trace either
	p.ledger.Allocate(p.stale)
	var got error
	switch op {
	case drfref.Allocate:
		p.ledger.Allocate(tasks[1])
	case drfref.Deallocate:
		got = p.ledger.Deallocate(tasks[1])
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
	const pastAll = 8
	for i := range pastAll {
		job, namespace := jobs[strconv.Itoa(i)], namespaces[strconv.Itoa(i)]
		if p.ledger.JobShare(i) != job || p.ledger.NamespaceShare(i) != namespace {
			return fmt.Errorf("job and namespace %d have %v and %v, want %v and %v", i, p.ledger.JobShare(i), p.ledger.NamespaceShare(i), job, namespace)
		}
	}
	if !slices.Equal(p.ledger.AppendJobOrder(nil), drfref.JobsByShare(lists.Make(len(jobs), p.ledger.JobShare))) ||
		p.ledger.CompareNamespaces(0, 1) != cmp.Compare(namespaces["0"], namespaces["1"]) {
		return fmt.Errorf("the shares %v and %v are out of order", jobs, namespaces)
	}
	return nil
}

// A drfCall is a load, or a job or an event with up to two resources.
type drfCall struct {
	Method          string
	Job, Seed       int
	First, Second   string
	Amount, Another float64
}

func TestDRFLedger(t *testing.T) {
	names := gen.OneConstOf("cpu", "memory", "a", "b", "c")
	events := []string{string(drfref.Allocate), string(drfref.Deallocate)}
	follow(t, "Ledger", fields{
		"Method": methods("Load", append(slices.Repeat(events, 4), string(drfref.Reopen), "SetJob")...),
		"Job":    gen.IntRange(0, 2), "Seed": gen.IntRange(0, 1000),
		"First": names, "Amount": gen.OneConstOf(0., 0., 0.1, 1., 5., 9., 10., 11., 20., float64(10<<20)),
		"Second": names, "Another": gen.OneConstOf(0., 0., 0.05, 0.1, 1.),
	}, func(seed int) func(drfCall) error {
		p := &drfPair{set: setFor(seed)}
		opened := p.load(seed)
		return func(c drfCall) error {
			amounts := drfref.Resources{c.First: c.Amount, c.Second: c.Another}
			switch {
			case opened != nil:
				return opened
			case c.Method == "Load":
				return p.load(c.Seed)
			case c.Method == "SetJob":
				return p.setJob(c.Job, c.Seed, amounts)
			}
			return p.apply(drfref.Op(c.Method), c.Job, amounts)
		}
	})
}
