// Package yunikorn is the catalog's entry for the yunikorn family.
package yunikorn

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/yunikorn"
	ref "github.com/schedkern/schedkern/kernels/yunikorn/yunikornref"
)

// Family is the fair ordering of Apache YuniKorn.
var Family = family.Family{Name: "yunikorn", Workloads: workloads, Curves: curves}

func init() { Family.Add(compareDef, appsDef, queuesDef) }

var compareDef = &family.Def[ref.CompareIn, ref.CompareOut]{
	Name:      "yunikorn.compare",
	Summary:   "two resource vectors, by their sorted shares",
	Reference: ref.Compare,
	Bind:      bindCompare,
	Generate:  drawCompare,
	Laws:      compareLaws,
}

var appsDef = &family.Def[ref.SortAppsIn, ref.SortAppsOut]{
	Name:      "yunikorn.sort_apps",
	Summary:   "the applications of a queue, by shares and priority",
	Reference: ref.SortApps,
	Bind:      bindApps,
	Vector:    true,
	Generate:  drawApps,
	Laws:      appsLaws,
}

var queuesDef = &family.Def[ref.SortQueuesIn, ref.SortQueuesOut]{
	Name:      "yunikorn.sort_queues",
	Summary:   "sibling queues, by share, priority and what is pending",
	Reference: ref.SortQueues,
	Bind:      bindQueues,
	Generate:  drawQueues,
	Laws:      queuesLaws,
}

// A converter makes the vectors of one case dense. It keeps its first error.
type converter struct {
	columns resource.Columns
	err     error
}

func newConverter(resources []string, err error) *converter {
	slices.Sort(resources)
	columns, columnsErr := resource.NewColumns(resources...)
	return &converter{columns, cmp.Or(err, columnsErr)}
}

// vector leaves an omitted vector empty, as a caller would.
func (c *converter) vector(amounts ref.Resources) (v yunikorn.Vector) {
	if c.err == nil && len(amounts) > 0 {
		v, c.err = yunikorn.NewVector(c.columns, amounts)
	}
	return v
}

func (c *converter) queue(from ref.Queue) yunikorn.Queue {
	q := yunikorn.Queue{
		Allocated: c.vector(from.Allocated),
		Quota:     yunikorn.NewQuota(c.vector(from.Guaranteed), c.vector(from.FairMax)),
		Priority:  int32(from.Priority),
	}
	if c.err == nil && len(from.Pending) > 0 {
		q.Pending, c.err = resource.Load(q.Pending, c.columns, from.Pending)
	}
	c.err = cmp.Or(c.err, q.Check())
	return q
}

func bindCompare(in ref.CompareIn, _ isa.Set) (family.Call[ref.CompareOut], error) {
	c := newConverter(in.ResourceNames())
	left, right, total := c.vector(in.Left), c.vector(in.Right), yunikorn.NewTotal(c.vector(in.Total))
	var order int
	return family.Call[ref.CompareOut]{
		Run: func() error { order = total.Compare(&left, &right); return nil },
		Out: func() ref.CompareOut { return ref.CompareOut{Order: order} },
	}, c.err
}

func bindApps(in ref.SortAppsIn, set isa.Set) (family.Call[ref.SortAppsOut], error) {
	c := newConverter(in.ResourceNames())
	policy, total := yunikorn.Policy{PriorityFirst: in.PriorityFirst}, yunikorn.NewTotal(c.vector(in.Total))
	apps := lists.Map(in.Apps, func(app ref.App) yunikorn.App {
		return yunikorn.App{Allocated: c.vector(app.Allocated), Priority: int32(app.Priority)}
	})
	sorter, err := yunikorn.NewSorter(set)
	var order []int
	return family.Call[ref.SortAppsOut]{
		Run: func() (err error) {
			order, err = sorter.AppendAppOrder(order[:0], policy, apps, total)
			return err
		},
		Out: func() ref.SortAppsOut { return ref.SortAppsOut{Order: slices.Clone(order)} },
	}, cmp.Or(c.err, err)
}

func bindQueues(in ref.SortQueuesIn, set isa.Set) (family.Call[ref.SortQueuesOut], error) {
	c := newConverter(in.ResourceNames())
	policy := yunikorn.Policy{PriorityFirst: in.PriorityFirst}
	queues := lists.Map(in.Queues, c.queue)
	sorter, err := yunikorn.NewSorter(set)
	var order []int
	return family.Call[ref.SortQueuesOut]{
		Run: func() (err error) {
			order, err = sorter.AppendQueueOrder(order[:0], policy, queues)
			return err
		},
		Out: func() ref.SortQueuesOut {
			// Run computed these too, by the same method, but only to sort by them.
			shares := lists.Map(queues, func(q yunikorn.Queue) float64 { return q.Quota.Share(&q.Allocated) })
			return ref.SortQueuesOut{Share: shares, Order: slices.Clone(order)}
		},
	}, cmp.Or(c.err, err)
}
