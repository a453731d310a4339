package yunikorn

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/yunikorn"
	ref "github.com/schedkern/schedkern/kernels/yunikorn/yunikornref"
)

var (
	compareOp = compareDef.Reloading(reloadCompare, readCompare)
	appsOp    = appsDef.Reloading(reloadApps, readApps)
	queuesOp  = queuesDef.Reloading(reloadQueues, readQueues)
)

func reloadCompare(in ref.CompareIn) (call family.Call[ref.CompareOut], err error) {
	c := newConverter(in.ResourceNames())
	var (
		left, right, amounts yunikorn.Vector
		total                yunikorn.Total
		out                  ref.CompareOut
	)
	call.Run = func() error {
		err := cmp.Or(
			yunikorn.LoadVector(&left, c.columns, in.Left),
			yunikorn.LoadVector(&right, c.columns, in.Right),
			yunikorn.LoadVector(&amounts, c.columns, in.Total))
		total.Load(amounts)
		out.Order = total.Compare(&left, &right)
		return err
	}
	call.Out = func() ref.CompareOut { return out }
	return call, c.err
}

// The priorities of a workload fit in int32: ResourceNames has checked them.

func reloadApps(in ref.SortAppsIn) (call family.Call[ref.SortAppsOut], err error) {
	c := newConverter(in.ResourceNames())
	var (
		total, allocated yunikorn.Vector
		list             yunikorn.AppList
		order            []int
	)
	call.Run = func() error {
		if err := yunikorn.LoadVector(&total, c.columns, in.Total); err != nil {
			return err
		}
		err := list.Load(total, len(in.Apps), func(i int) (yunikorn.App, error) {
			err := yunikorn.LoadVector(&allocated, c.columns, in.Apps[i].Allocated)
			return yunikorn.App{Allocated: allocated, Priority: int32(in.Apps[i].Priority)}, err
		})
		order = list.AppendOrder(order[:0], yunikorn.Policy{PriorityFirst: in.PriorityFirst})
		return err
	}
	call.Out = func() ref.SortAppsOut { return ref.SortAppsOut{Order: slices.Clone(order)} }
	return call, c.err
}

// A queueBuffer holds one queue at a time.
type queueBuffer struct {
	yunikorn.Queue
	guaranteed, fairMax yunikorn.Vector
}

func (b *queueBuffer) load(columns resource.Columns, from *ref.Queue) (err error) {
	b.Pending, err = resource.Load(b.Pending, columns, from.Pending)
	err = cmp.Or(err,
		yunikorn.LoadVector(&b.Allocated, columns, from.Allocated),
		yunikorn.LoadVector(&b.guaranteed, columns, from.Guaranteed),
		yunikorn.LoadVector(&b.fairMax, columns, from.FairMax))
	b.Quota.Load(b.guaranteed, b.fairMax)
	b.Priority = int32(from.Priority)
	return err
}

func reloadQueues(in ref.SortQueuesIn) (call family.Call[ref.SortQueuesOut], err error) {
	c := newConverter(in.ResourceNames())
	var (
		buffer queueBuffer
		list   yunikorn.QueueList
		order  []int
	)
	call.Run = func() error {
		err := list.Load(len(in.Queues), func(i int) (yunikorn.Queue, error) {
			err := buffer.load(c.columns, &in.Queues[i])
			return buffer.Queue, err
		})
		if err == nil {
			order, err = list.AppendOrder(order[:0], yunikorn.Policy{PriorityFirst: in.PriorityFirst})
		}
		return err
	}
	call.Out = func() ref.SortQueuesOut {
		return ref.SortQueuesOut{Share: lists.Make(len(in.Queues), list.Share), Order: slices.Clone(order)}
	}
	return call, c.err
}

func readVector(names []string, amounts ref.Resources) (sum int64) {
	for _, name := range names {
		sum += amounts[name]
	}
	return sum
}

func readCompare(in ref.CompareIn) func() float64 {
	names := lists.Keys(in.Left, in.Right, in.Total)
	return func() float64 {
		return float64(readVector(names, in.Left) + readVector(names, in.Right) + readVector(names, in.Total))
	}
}

func readApps(in ref.SortAppsIn) func() float64 {
	names := lists.Keys(append(lists.Map(in.Apps, func(app ref.App) ref.Resources { return app.Allocated }), in.Total)...)
	return func() float64 {
		sum := readVector(names, in.Total)
		for _, app := range in.Apps {
			sum += readVector(names, app.Allocated) + app.Priority
		}
		return float64(sum)
	}
}

func readQueues(in ref.SortQueuesIn) func() float64 {
	var vectors []ref.Resources
	for _, q := range in.Queues {
		vectors = append(vectors, q.Allocated, q.Guaranteed, q.FairMax, q.Pending)
	}
	names := lists.Keys(vectors...)
	return func() float64 {
		var sum int64
		for _, q := range in.Queues {
			sum += readVector(names, q.Allocated) + readVector(names, q.Guaranteed) + readVector(names, q.FairMax) + readVector(names, q.Pending) + q.Priority
		}
		return float64(sum)
	}
}
