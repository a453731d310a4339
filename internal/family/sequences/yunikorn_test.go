package sequences

import (
	"errors"
	"testing"

	"github.com/leanovate/gopter/gen"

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
