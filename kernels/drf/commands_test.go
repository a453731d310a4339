package drf_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
)

// The cluster of the command sequences: a fifth resource spills into a second
// vector, one total is 0, and jobs 0 and 2 share a namespace.
var (
	commandTotal = amounts{"cpu": 100, "memory": 1 << 30, "a": 64, "b": 30, "c": 0}
	commandJobs  = []drfref.Resources{{"cpu": 20, "a": 8}, {"memory": 1 << 28}, {"cpu": 5, "b": 0.1}}
)

// twins are a ledger and the reference, which every command is given to.
type twins struct {
	pool   *drf.Pool
	ledger *drf.Ledger
	books  *drfref.Books
}

func newTwins(set isa.Set) *twins {
	pool := check.Must(drf.NewPool(commandTotal, set))
	in := drfref.LedgerIn{NamespaceOrder: true, Nodes: []drfref.Resources{commandTotal}}
	var jobs []drf.Job
	for i, held := range commandJobs {
		jobs = append(jobs, drf.Job{Namespace: i % 2, Held: check.Must(pool.Vector(held))})
		tasks := []drfref.Task{{Status: drfref.Running, Request: held}}
		in.Jobs = append(in.Jobs, drfref.LedgerJob{ID: strconv.Itoa(i), Namespace: strconv.Itoa(i % 2), Tasks: tasks})
	}
	return &twins{pool, check.Must(drf.NewLedger(pool, jobs, make([]drf.Namespace, 2))), check.Must(drfref.Open(in))}
}

// apply gives an event to both, and says how they differ afterwards. Unlike a
// case, a sequence goes on after a refusal, which must have changed nothing.
func (tw *twins) apply(op drfref.Op, job int, request amounts) error {
	task := check.Must(tw.ledger.NewTask(job, check.Must(tw.pool.Vector(request))))
	_, _ = tw.ledger.AppendVictims(nil, task, []drf.Task{task, task}) // must leave no trace either
	var got error
	switch op {
	case drfref.Allocate:
		tw.ledger.Allocate(task)
	case drfref.Deallocate:
		got = tw.ledger.Deallocate(task)
	case drfref.Reopen:
		tw.ledger.Reset()
	}
	_, want := tw.books.Play([]drfref.Event{{Op: op, Job: ptr.To(strconv.Itoa(job)), Request: request}})
	if !errors.Is(got, want) {
		return fmt.Errorf("the error is %w, want %w", got, want)
	}
	return tw.compare()
}

func (tw *twins) compare() error {
	jobs, namespaces := tw.books.Shares()
	var shares []float64
	for i := range commandJobs {
		job, namespace := jobs[strconv.Itoa(i)], namespaces[strconv.Itoa(i%2)]
		if tw.ledger.JobShare(i) != job || tw.ledger.NamespaceShare(i%2) != namespace {
			return fmt.Errorf("job %d has %v in %v, want %v in %v", i, tw.ledger.JobShare(i), tw.ledger.NamespaceShare(i%2), job, namespace)
		}
		shares = append(shares, job)
	}
	if !slices.Equal(tw.ledger.AppendJobOrder(nil), drfref.JobsByShare(shares)) ||
		tw.ledger.CompareNamespaces(0, 1) != cmp.Compare(namespaces["0"], namespaces["1"]) {
		return fmt.Errorf("the shares %v and %v are out of order", jobs, namespaces)
	}
	return nil
}

func genCommand(commands.State) gopter.Gen {
	ops := slices.Concat(slices.Repeat([]drfref.Op{drfref.Allocate, drfref.Deallocate}, 8), []drfref.Op{drfref.Reopen})
	names := []string{"cpu", "memory", "a", "b", "c"}
	sizes := []float64{0, 0, 0.1, 1, 5, 9, 10, 11, 20, 10 << 20}
	return gen.SliceOfN(6, gen.IntRange(0, 1<<20)).Map(func(n []int) commands.Command {
		op, job := ops[n[0]%len(ops)], n[1]%len(commandJobs)
		request := amounts{names[n[2]%len(names)]: sizes[n[3]%len(sizes)], names[n[4]%len(names)]: sizes[n[5]%4]}
		return &commands.ProtoCommand{
			Name:    fmt.Sprint(op, " ", job, " ", request),
			RunFunc: func(system commands.SystemUnderTest) commands.Result { return system.(*twins).apply(op, job, request) },
			PostConditionFunc: func(_ commands.State, result commands.Result) *gopter.PropResult {
				return gopter.NewPropResult(result == nil, fmt.Sprint(result))
			},
		}
	})
}

func TestLedgerCommandSequences(t *testing.T) {
	properties := gopter.NewProperties(gopter.DefaultTestParametersWithSeed(1))
	for _, set := range isa.Available() {
		properties.Property(set.String()+" follows the reference", commands.Prop(&commands.ProtoCommands{
			NewSystemUnderTestFunc: func(commands.State) commands.SystemUnderTest { return newTwins(set) },
			InitialStateGen:        gen.Const(0),
			GenCommandFunc:         genCommand,
		}))
	}
	properties.TestingRun(t)
}
