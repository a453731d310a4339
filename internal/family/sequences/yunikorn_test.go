package sequences

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/yunikorn"
	"github.com/schedkern/schedkern/kernels/yunikorn/yunikornref"
)

var yunikornNames = []string{"cpu", "memory", "gpu", "disk", "pods"}

type yunikornCall struct {
	Method        string
	App, Resource int
	Amount        int64
	PriorityFirst bool
}

// A yunikornPair is a list of applications whose vectors change in place, the one
// Sorter that orders them, and the reference's case for them.
type yunikornPair struct {
	sorter *yunikorn.Sorter
	total  *yunikorn.Total
	apps   []yunikorn.App
	in     yunikornref.SortAppsIn
}

func newYunikornPair(seed, apps int) *yunikornPair {
	total := yunikornref.Resources{"cpu": 4, "memory": 8, "gpu": 0, "disk": 3}
	p := &yunikornPair{sorter: must(yunikorn.NewSorter(setFor(seed))), in: yunikornref.SortAppsIn{Total: total}}
	p.total = yunikorn.NewTotal(must(yunikorn.NewVector(must(resource.NewColumns(yunikornNames...)), total)))
	for i := range apps {
		p.apps = append(p.apps, yunikorn.App{Priority: int32(i % 3)})
		p.in.Apps = append(p.in.Apps, yunikornref.App{Allocated: yunikornref.Resources{}, Priority: int64(i % 3)})
	}
	return p
}

func (p *yunikornPair) do(c yunikornCall) (err error) {
	switch v, model := &p.apps[c.App].Allocated, p.in.Apps[c.App].Allocated; c.Method {
	case "Set":
		model[yunikornNames[c.Resource]], err = c.Amount, v.Set(c.Resource, c.Amount)
	case "Delete":
		v.Delete(c.Resource)
		delete(model, yunikornNames[c.Resource])
	case "Clear":
		*v = yunikorn.Vector{}
		clear(model)
	}
	p.in.PriorityFirst = c.PriorityFirst
	got := must(p.sorter.AppendAppOrder(nil, yunikorn.Policy{PriorityFirst: c.PriorityFirst}, p.apps, p.total))
	return errors.Join(err, same(got, must(yunikornref.SortApps(p.in)).Order))
}

func TestYunikornVectors(t *testing.T) {
	const apps = 6 // a full vector of four, and two more
	follow(t, "Vector", fields{
		"Method":        methods("Clear", "Set", "Set", "Set", "Delete"),
		"App":           gen.IntRange(0, apps-1),
		"Resource":      gen.IntRange(0, len(yunikornNames)-1),
		"Amount":        gen.Int64Range(-1, 4),
		"PriorityFirst": gen.Bool(),
	}, func(seed int) func(yunikornCall) error { return newYunikornPair(seed, apps).do })
}

// yunikornLists are the two lists and the reference's cases for them. Item i of
// one has the allocation and the priority of item i of the other.
type yunikornLists struct {
	*rand.Rand
	apps     yunikorn.AppList
	queues   yunikorn.QueueList
	appsIn   yunikornref.SortAppsIn
	queuesIn yunikornref.SortQueuesIn

	buffer                     yunikorn.Queue
	total, guaranteed, fairMax yunikorn.Vector
}

// draw loads v with a few small amounts, so that many tie. Vectors differ in length.
func (p *yunikornLists) draw(v *yunikorn.Vector, least int64) yunikornref.Resources {
	names, amounts := yunikornNames[:p.IntN(len(yunikornNames)+1)], yunikornref.Resources{}
	for _, name := range names {
		if p.IntN(3) > 0 {
			amounts[name] = least + p.Int64N(4)
		}
	}
	must(0, yunikorn.LoadVector(v, must(resource.NewColumns(names...)), amounts))
	return amounts
}

func (p *yunikornLists) queue(i int) (_ yunikorn.Queue, err error) {
	q := yunikornref.Queue{Pending: p.draw(&p.fairMax, 0), Priority: p.Int64N(3)}
	q.Allocated, q.Guaranteed, q.FairMax = p.draw(&p.buffer.Allocated, -1), p.draw(&p.guaranteed, -1), p.draw(&p.fairMax, 0)
	p.queuesIn.Queues[i], p.appsIn.Apps[i] = q, yunikornref.App{Allocated: q.Allocated, Priority: q.Priority}
	p.buffer.Quota.Load(p.guaranteed, p.fairMax)
	pending, err := resource.Load([]int64(nil), must(resource.NewColumns(yunikornNames...)), q.Pending)
	p.buffer.Pending, p.buffer.Priority = lists.TrimZeros(pending), int32(q.Priority)
	return p.buffer, err
}

func (p *yunikornLists) app(i int) (yunikorn.App, error) {
	from := p.appsIn.Apps[i]
	columns := must(resource.NewColumns(yunikornNames[:len(yunikornNames)-unlistedColumns(from.Allocated)]...))
	err := yunikorn.LoadVector(&p.buffer.Allocated, columns, from.Allocated)
	return yunikorn.App{Allocated: p.buffer.Allocated, Priority: int32(from.Priority)}, err
}

// unlistedColumns counts the columns at the end that amounts does not need.
func unlistedColumns(amounts yunikornref.Resources) (n int) {
	for _, name := range yunikornNames {
		if _, listed := amounts[name]; listed {
			n = -1
		}
		n++
	}
	return n
}

type yunikornListCall struct {
	Method        string
	N             int // a count for Load, and an index for Set
	PriorityFirst bool
}

func (p *yunikornLists) do(c yunikornListCall) (err error) {
	switch {
	case c.Method == "Load":
		p.appsIn.Apps, p.queuesIn.Queues = make([]yunikornref.App, c.N), make([]yunikornref.Queue, c.N)
		p.appsIn.Total = p.draw(&p.total, -1)
		err = errors.Join(p.queues.Load(c.N, p.queue), p.apps.Load(p.total, c.N, p.app))
	case c.N < len(p.appsIn.Apps):
		err = errors.Join(p.queues.Set(c.N, must(p.queue(c.N))), p.apps.Set(c.N, must(p.app(c.N))))
	default:
		err = errors.Join(refusedUnless(false, p.queues.Set(c.N, p.buffer)), refusedUnless(false, p.apps.Set(c.N, yunikorn.App{})))
	}
	p.appsIn.PriorityFirst, p.queuesIn.PriorityFirst = c.PriorityFirst, c.PriorityFirst
	policy, want := yunikorn.Policy{PriorityFirst: c.PriorityFirst}, must(yunikornref.SortQueues(p.queuesIn))
	return errors.Join(err,
		same(p.apps.AppendOrder(nil, policy), must(yunikornref.SortApps(p.appsIn)).Order),
		same(must(p.queues.AppendOrder(nil, policy)), want.Order),
		same(lists.Make(len(want.Share), p.queues.Share), want.Share))
}

func TestYunikornLists(t *testing.T) {
	follow(t, "AppList and QueueList", fields{
		"Method": methods("Load", "Set"), "N": gen.IntRange(0, 40), "PriorityFirst": gen.Bool(),
	}, func(seed int) func(yunikornListCall) error {
		return (&yunikornLists{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}).do
	})
}
