package events

import (
	"strconv"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/bounds"
)

// Names are few, so that events meet.
var (
	podNames   = []string{"p0", "p0", "p1", "p1", "p2"}
	nodeNames  = []string{"n0", "n0", "n1"}
	groupNames = []string{"g0", "g0", "g1"}
)

const maxContainers = 3

// A generator draws what an informer can send: each object's events in their
// order, and those of different objects in any order.
type generator struct {
	shape               props.Shape
	noResize, noReplace bool
	kinds               []func(generator, *draw.Source) Object
}

func (g generator) draw(s *draw.Source) History {
	latest := map[string]Event{}
	return draw.List(s, 1, g.shape.MaxItems, func(int) Event {
		// Every event draws a whole object, so that it keeps its meaning when an earlier one is shrunk away.
		drawn := draw.OneOf(s, g.kinds...)(g, s)
		kind, replaced, changes := draw.OneOf(s, Delete, Tombstone, Update, Update, Update, Update, Resync), s.Chance(0.25), s.Index(16)
		name := drawn.identity().name
		last, seen := latest[name]
		e := Event{kind, last.Object}
		switch {
		case !seen || last.Kind.removes():
			e = Event{Add, succeeding(last.Object, drawn)}
		case kind == Update && replaced && !g.noReplace:
			e.Object = succeeding(last.Object, drawn)
		case kind == Update:
			e.Object = g.updated(last.Object, drawn, changes)
		}
		latest[name] = e
		return e
	})
}

func (g generator) pod(s *draw.Source) Object {
	p := Pod{Name: draw.OneOf(s, podNames...), Node: draw.OneOf(s, "n0", "n0", "n1", "", ""), Group: draw.OneOf(s, groupNames...)}
	p.Phase, p.Terminating = draw.OneOf(s, Pending, Pending, Running, Running, Running, Succeeded, Failed), s.Chance(0.15)
	// Their sum stays within the shape.
	each := props.Shape{Resources: g.shape.Resources, Max: max(g.shape.Max/maxContainers, 1)}
	p.Containers = draw.List(s, 1, maxContainers, func(int) Container { return Container{bounds.Amounts(s, each), s.Index(2)} })
	if p.Node == "" {
		for i := range p.Containers {
			p.Containers[i].Device = 0
		}
		if p.Phase != Failed {
			p.Phase = Pending
		}
	}
	return p
}

func (g generator) node(s *draw.Source) Object {
	return Node{Name: draw.OneOf(s, nodeNames...), Capacity: bounds.Amounts(s, g.shape), Zone: draw.OneOf(s, "", "a", "b"), Unschedulable: s.Chance(0.2)}
}

func (g generator) group(s *draw.Source) Object {
	return Group{Name: draw.OneOf(s, groupNames...), Limit: bounds.Amounts(s, g.shape)}
}

// succeeding makes drawn a new object under the name of last, which may be nil.
func succeeding(last, drawn Object) Object {
	version := 0
	if last != nil {
		version = last.identity().version + 1
	}
	return drawn.with(drawn.identity().name+"-"+strconv.Itoa(version), version)
}

// updated moves last toward drawn. Each bit of changes lets some fields change,
// since a handler that looks for what has changed often looks at too few.
func (g generator) updated(last, drawn Object, changes int) Object {
	may := func(bit int) bool { return changes>>bit&1 == 1 }
	switch o := clone(last).(type) {
	case Pod:
		return g.updatedPod(o, drawn.(Pod), may)
	case Node:
		to := drawn.(Node)
		o.Version++
		if may(0) {
			o.Capacity = to.Capacity
		}
		if may(1) {
			o.Zone = to.Zone
		}
		if may(2) {
			o.Unschedulable = !o.Unschedulable
		}
		return o
	default:
		group := o.(Group)
		group.Version, group.Limit = group.Version+1, drawn.(Group).Limit
		return group
	}
}

func (g generator) updatedPod(p, to Pod, may func(bit int) bool) Pod {
	p.Version++
	p.Terminating = p.Terminating || to.Terminating
	if p.ended() {
		return p
	}
	if p.Node == "" && may(0) {
		p.Group = to.Group
	}
	for i, c := range p.Containers {
		like := to.Containers[i%len(to.Containers)]
		if may(1) && may(2) && !g.noResize {
			// A resize changes amounts, and never which resources or how many GPUs.
			for _, name := range []string{"cpu", "memory"} {
				if c.Request[name] > 0 && like.Request[name] > 0 {
					c.Request[name] = like.Request[name]
				}
			}
		}
		if p.Node == "" {
			p.Containers[i].Device = like.Device
		}
	}
	if p.Node == "" {
		p.Node = to.Node
	}
	if may(3) && to.Phase != Pending {
		p.Phase = to.Phase
	}
	return p
}
