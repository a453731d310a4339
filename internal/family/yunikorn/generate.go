package yunikorn

import (
	"maps"
	"math"

	"github.com/schedkern/schedkern/kernels"
	ref "github.com/schedkern/schedkern/kernels/yunikorn/yunikornref"
	"github.com/schedkern/schedkern/props/draw"
)

// A cluster draws the vectors of one case, over one set of names and one range
// of amounts. A narrow range makes ties common.
type cluster struct {
	*draw.Source
	resources []string
	lo, hi    int64
}

func drawCluster(s *draw.Source) cluster {
	c := cluster{Source: s, resources: s.Names(1, kernels.MaxResources, "vcore", "memory", "gpu", "pods")}
	c.hi = draw.OneOf[int64](s, math.MaxInt64, 100, 3)
	if s.Chance(0.3) {
		// Negative shares decide only when few positive ones come before them.
		c.lo, c.hi = -c.hi-1, draw.OneOf(s, c.hi, c.hi, 0)
	}
	return c
}

func (c cluster) amount() int64 { return c.Int64(c.lo, c.hi) }

func (c cluster) vector() ref.Resources {
	v := draw.Map(c.Source, c.resources, func(string) int64 { return c.amount() })
	if len(v) == 0 && !c.Chance(0.3) {
		return nil
	}
	return v
}

// relative draws a vector that is a few edits away from v, so that the two agree
// far down their share lists.
func (c cluster) relative(v ref.Resources) ref.Resources {
	edited := ref.Resources{}
	maps.Copy(edited, v)
	draw.List(c.Source, 0, 3, func(int) string {
		name := draw.OneOf(c.Source, c.resources...)
		switch c.Index(5) {
		case 0:
			edited[name] = c.amount()
		case 1:
			edited[name] = 0
		case 2:
			delete(edited, name)
		case 3:
			edited[name] ^= 1 // a neighbour, which above 2⁵³ may be the same float64
		default:
			other := draw.OneOf(c.Source, c.resources...)
			edited[name], edited[other] = edited[other], edited[name]
		}
		return name
	})
	return edited
}

func (c cluster) priority() int64 {
	switch c.Index(4) {
	case 2:
		return c.Int64(-1, 1)
	case 3:
		return c.Int64(math.MinInt32, math.MaxInt32)
	}
	return 0
}

func drawCompare(s *draw.Source) ref.CompareIn {
	c := drawCluster(s)
	in := ref.CompareIn{Total: c.vector(), Left: c.vector()}
	switch s.Index(5) {
	case 0, 1:
		in.Right = c.vector()
	case 2, 3:
		in.Right = c.relative(in.Left)
	default:
		return drawEqualFractions(s)
	}
	return in
}

// drawEqualFractions draws one fraction in two forms. They tie under a division,
// and need not under a multiplication by the reciprocal.
func drawEqualFractions(s *draw.Source) ref.CompareIn {
	part, whole, factor := s.Int64(1, 1000), 1+int64(s.Index(200)), 2+int64(s.Index(200))
	return ref.CompareIn{
		Left:  ref.Resources{"vcore": part},
		Right: ref.Resources{"memory": part * factor},
		Total: ref.Resources{"vcore": whole, "memory": whole * factor},
	}
}

// drawRelated draws a list in which half of the items derive from an earlier one.
func drawRelated[T any](s *draw.Source, fresh func() T, derive func(earlier T) T) []T {
	var items []T
	return draw.List(s, 0, 200, func(i int) T {
		if i > 0 && s.Bool() {
			items = append(items, derive(items[s.Index(i)]))
		} else {
			items = append(items, fresh())
		}
		return items[i]
	})
}

func drawApps(s *draw.Source) ref.SortAppsIn {
	c := drawCluster(s)
	return ref.SortAppsIn{
		Total:         c.vector(),
		PriorityFirst: s.Bool(),
		Apps: drawRelated(s,
			func() ref.App { return ref.App{Allocated: c.vector(), Priority: c.priority()} },
			func(earlier ref.App) ref.App {
				return ref.App{Allocated: c.relative(earlier.Allocated), Priority: c.priority()}
			}),
	}
}

func drawQueues(s *draw.Source) ref.SortQueuesIn {
	c := drawCluster(s)
	pending := c
	pending.lo, pending.hi = 0, max(c.hi, 3)
	fresh := func() ref.Queue {
		return ref.Queue{Allocated: c.vector(), Guaranteed: c.vector(), FairMax: c.vector(), Pending: pending.vector(), Priority: c.priority()}
	}
	derive := func(q ref.Queue) ref.Queue {
		q.Pending = pending.relative(q.Pending)
		switch s.Index(6) {
		case 2:
			q.Priority = c.priority()
		case 3:
			q.Allocated = c.relative(q.Allocated)
		case 4:
			q.Guaranteed = c.relative(q.Guaranteed)
		case 5:
			q.FairMax = c.vector()
		}
		return q
	}
	return ref.SortQueuesIn{PriorityFirst: s.Bool(), Queues: drawRelated(s, fresh, derive)}
}
