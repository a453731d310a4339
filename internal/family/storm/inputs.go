package storm

import (
	"maps"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/storm/stormref"
)

func generic(resource string) bool { return resource != "cpu" && resource != "memory" }

func system(component string) bool { return strings.HasPrefix(component, "__") }

func nodesOf(in stormref.ScheduleIn) []stormref.Node {
	return slices.Concat(lists.Map(in.Racks, func(r stormref.Rack) []stormref.Node { return r.Nodes })...)
}

// The vectors of an input are its own maps, not copies.

func availabilityVectors(in stormref.AvailabilityIn) []stormref.Resources {
	return []stormref.Resources{in.Total, in.Available}
}

func rankVectors(in stormref.RankIn) []stormref.Resources {
	return append(lists.Map(in.Objects, func(o stormref.Object) stormref.Resources { return o.Available }), in.Request)
}

func scheduleVectors(in stormref.ScheduleIn) []stormref.Resources {
	return slices.Concat(
		lists.Map(nodesOf(in), func(n stormref.Node) stormref.Resources { return n.Capacity }),
		lists.Map(in.Components, func(c stormref.ScheduleComponent) stormref.Resources { return c.Request }),
	)
}

// The clone of an input has its own vectors, and a schedule's its own counts.

func cloneAvailability(in stormref.AvailabilityIn) stormref.AvailabilityIn {
	return stormref.AvailabilityIn{Total: cloneMap(in.Total), Available: cloneMap(in.Available)}
}

func cloneRank(in stormref.RankIn) stormref.RankIn {
	in.Request = cloneMap(in.Request)
	in.Objects = lists.Edited(in.Objects, func(o *stormref.Object) { o.Available = cloneMap(o.Available) })
	return in
}

func cloneSchedule(in stormref.ScheduleIn) stormref.ScheduleIn {
	in.Racks = lists.Edited(in.Racks, func(r *stormref.Rack) {
		r.Nodes = lists.Edited(r.Nodes, func(n *stormref.Node) { n.Capacity, n.Running = cloneMap(n.Capacity), cloneMap(n.Running) })
	})
	in.Components = lists.Edited(in.Components, func(c *stormref.ScheduleComponent) { c.Request = cloneMap(c.Request) })
	return in
}

// cloneMap never returns nil.
func cloneMap[V any](m map[string]V) map[string]V { return maps.Collect(maps.All(m)) }

// componentsOf returns a schedule's components as storm.executor_order takes them.
func componentsOf(in stormref.ScheduleIn) []stormref.Component {
	placed := map[string]int64{}
	for _, node := range nodesOf(in) {
		for id, n := range node.Running {
			placed[id] += n
		}
	}
	return lists.Map(in.Components, func(c stormref.ScheduleComponent) stormref.Component { return withPlaced(c, placed[c.ID]) })
}

func withPlaced(c stormref.ScheduleComponent, placed int64) stormref.Component {
	return stormref.Component{ID: c.ID, Kind: c.Kind, Executors: c.Executors, Placed: placed, Inputs: c.Inputs}
}

// pendingSystem returns the system components that have executors pending. If
// there are several, upstream takes their executors in hash order.
func pendingSystem(in stormref.ScheduleIn) []stormref.Component {
	return slices.DeleteFunc(componentsOf(in), func(c stormref.Component) bool {
		return !system(c.ID) || c.Placed == c.Executors
	})
}
