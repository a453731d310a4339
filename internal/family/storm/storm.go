// Package storm is the catalog's entry for the storm family.
package storm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/storm"
	"github.com/schedkern/schedkern/kernels/storm/stormref"
)

// Family holds the storm kernels, their workloads and their curves.
var Family = family.Family{Name: "storm", Workloads: workloads, Curves: curves}

func init() { Family.Add(availability, rank, executorOrder, schedule) }

var availability = &family.Def[stormref.AvailabilityIn, stormref.AvailabilityOut]{
	Name:      "storm.availability",
	Summary:   "how much of a total one rack or node makes up",
	Reference: stormref.Availability,
	Bind:      bindAvailability,
	Refusals:  []kernels.Refusal{storm.ErrExceedsTotal},
	Generate:  drawAvailability,
	Laws:      availabilityLaws,
}

var rank = &family.Def[stormref.RankIn, stormref.RankOut]{
	Name:      "storm.rank",
	Summary:   "the order of racks or nodes for one executor",
	Reference: stormref.Rank,
	Bind:      bindRank,
	Vector:    true,
	Generate:  drawRank,
	Laws:      rankLaws,
}

var executorOrder = &family.Def[stormref.ExecutorOrderIn, stormref.ExecutorOrderOut]{
	Name:      "storm.executor_order",
	Summary:   "the order in which a topology's executors are placed",
	Reference: stormref.ExecutorOrder,
	Bind:      bindExecutorOrder,
	Refusals:  []kernels.Refusal{storm.ErrNoSpout},
	Generate:  drawExecutorOrder,
	Laws:      orderLaws,
}

var schedule = &family.Def[stormref.ScheduleIn, stormref.ScheduleOut]{
	Name:       "storm.schedule",
	Summary:    "a node for each pending executor of a topology",
	Reference:  stormref.Schedule,
	Bind:       bindSchedule,
	Vector:     true,
	Refusals:   []kernels.Refusal{storm.ErrNoSpout},
	Generate:   drawSchedule,
	Laws:       scheduleLaws,
	Permits:    permitsSchedule,
	OutOfSteps: stormref.ErrOutOfSteps,
}

func columnsOf(vectors []stormref.Resources) (storm.Columns, error) {
	return storm.NewColumns(lists.Keys(vectors...)...)
}

// dense converts one of the vectors that r was made from. That fails only if
// making r did, and the caller reports that error.
func dense(r storm.Columns, v stormref.Resources) []float64 {
	row, _ := resource.Append(nil, r.Columns, v)
	return row
}

// denseRow is dense for one of many rows. Of more than the kernel takes it makes
// none, which leaves their refusal to the kernel.
func denseRow(r storm.Columns, v stormref.Resources, rows int) []float64 {
	if rows*r.Len() > storm.MaxCells {
		return nil
	}
	return dense(r, v)
}

func bindAvailability(in stormref.AvailabilityIn, _ isa.Set) (call family.Call[stormref.AvailabilityOut], err error) {
	r, err := columnsOf(availabilityVectors(in))
	total, available := dense(r, in.Total), dense(r, in.Available)
	var out stormref.AvailabilityOut
	call.Run = func() (err error) {
		out.Average, out.Minimum, err = r.Availability(total, available)
		return err
	}
	call.Out = func() stormref.AvailabilityOut { return out }
	return call, err
}

// A ranking is the fast version bound to one input of storm.rank.
type ranking struct {
	ranker  *storm.Ranker
	request []float64
	order   []int
	scores  []float64
}

func newRanking(in stormref.RankIn, set isa.Set) (*ranking, error) {
	r, columnsErr := columnsOf(rankVectors(in))
	objects := lists.Map(in.Objects, func(o stormref.Object) storm.Object {
		return storm.Object{ID: o.ID, Existing: o.Existing, Available: denseRow(r, o.Available, len(in.Objects))}
	})
	ranker, err := storm.NewRanker(r, objects, set)
	return &ranking{ranker: ranker, request: dense(r, in.Request)}, cmp.Or(columnsErr, err)
}

func (r *ranking) sort() (err error) {
	r.order, err = r.ranker.AppendOrder(r.order[:0], r.request)
	return err
}

func (r *ranking) score() (err error) {
	r.scores, err = r.ranker.AppendScores(r.scores[:0], r.request)
	return err
}

func (r *ranking) out(in stormref.RankIn) func() stormref.RankOut {
	return func() stormref.RankOut {
		return stormref.RankOut{Order: lists.Map(r.order, func(i int) string { return in.Objects[i].ID }), Scores: lists.At(r.scores, r.order)}
	}
}

func bindRank(in stormref.RankIn, set isa.Set) (family.Call[stormref.RankOut], error) {
	r, err := newRanking(in, set)
	return family.Call[stormref.RankOut]{Run: func() error { return cmp.Or(r.sort(), r.score()) }, Out: r.out(in)}, err
}

// bindRankOrder leaves the list of scores out of Run, as a scheduler would.
func bindRankOrder(in stormref.RankIn, set isa.Set) (call family.Call[stormref.RankOut], err error) {
	r, err := newRanking(in, set)
	if err != nil {
		return call, err
	}
	return family.Call[stormref.RankOut]{Run: r.sort, Out: r.out(in)}, r.score()
}

// An index numbers ids.
type index map[string]int

// of returns -1 for an unknown id, which leaves its refusal to the kernel.
func (x index) of(id string) int {
	if i, ok := x[id]; ok {
		return i
	}
	return -1
}

func newTopology(r storm.Columns, components []stormref.ScheduleComponent) (*storm.Topology, index, error) {
	byID := index{}
	for i, c := range components {
		if c.Kind != stormref.Spout && c.Kind != stormref.Bolt {
			return nil, nil, fmt.Errorf("%w: component %q is neither a spout nor a bolt", kernels.ErrOutOfRange, c.ID)
		}
		byID[c.ID] = i
	}
	topology, err := storm.NewTopology(r, lists.Map(components, func(c stormref.ScheduleComponent) storm.Component {
		return storm.Component{
			ID:        c.ID,
			Spout:     c.Kind == stormref.Spout,
			Executors: c.Executors,
			Inputs:    lists.Map(c.Inputs, byID.of),
			Request:   denseRow(r, c.Request, len(components)),
		}
	}))
	return topology, byID, err
}

func withoutRequest(c stormref.Component) stormref.ScheduleComponent {
	return stormref.ScheduleComponent{ID: c.ID, Kind: c.Kind, Executors: c.Executors, Inputs: c.Inputs}
}

func bindExecutorOrder(in stormref.ExecutorOrderIn, _ isa.Set) (call family.Call[stormref.ExecutorOrderOut], err error) {
	topology, _, err := newTopology(storm.Columns{}, lists.Map(in.Components, withoutRequest))
	placed := lists.Map(in.Components, func(c stormref.Component) int64 { return c.Placed })
	var order []int
	call.Run = func() (err error) {
		order, err = topology.AppendOrder(order[:0], placed)
		return err
	}
	call.Out = func() stormref.ExecutorOrderOut {
		return stormref.ExecutorOrderOut{Order: lists.Map(order, func(c int) string { return in.Components[c].ID })}
	}
	return call, err
}

func newCluster(r storm.Columns, in stormref.ScheduleIn, set isa.Set) (*storm.Cluster, error) {
	nodes := len(nodesOf(in))
	return storm.NewCluster(r, lists.Map(in.Racks, func(rack stormref.Rack) storm.Rack {
		return storm.Rack{ID: rack.ID, Nodes: lists.Map(rack.Nodes, func(n stormref.Node) storm.Node {
			return storm.Node{ID: n.ID, Capacity: denseRow(r, n.Capacity, nodes)}
		})}
	}), set)
}

func newSituation(in stormref.ScheduleIn, components index) (s storm.Situation) {
	byID := index{}
	for i, node := range nodesOf(in) {
		byID[node.ID] = i
		for id, n := range node.Running {
			s.Running = append(s.Running, storm.Running{Node: i, Component: components.of(id), Executors: n})
		}
	}
	unknown := func(node int) bool { return node < 0 }
	s.Favoured = slices.DeleteFunc(lists.Map(in.Favoured, byID.of), unknown)
	s.Unfavoured = slices.DeleteFunc(lists.Map(in.Unfavoured, byID.of), unknown)
	return s
}

func bindSchedule(in stormref.ScheduleIn, set isa.Set) (call family.Call[stormref.ScheduleOut], err error) {
	r, columnsErr := columnsOf(scheduleVectors(in))
	cluster, clusterErr := newCluster(r, in, set)
	topology, components, err := newTopology(r, in.Components)
	situation := newSituation(in, components)
	var placements []storm.Placement
	var complete bool
	call.Run = func() (err error) {
		placements, complete, err = cluster.AppendSchedule(placements[:0], topology, situation)
		return err
	}
	call.Out = func() stormref.ScheduleOut { return scheduleOut(in, placements, complete) }
	return call, cmp.Or(columnsErr, clusterErr, err)
}

func scheduleOut(in stormref.ScheduleIn, placements []storm.Placement, complete bool) stormref.ScheduleOut {
	out := stormref.ScheduleOut{Status: stormref.NotEnoughResources, Placements: map[string][]string{}}
	if complete {
		out.Status = stormref.Success
	}
	nodes := nodesOf(in)
	for _, p := range placements {
		id := in.Components[p.Component].ID
		out.Placements[id] = append(out.Placements[id], nodes[p.Node].ID)
	}
	return out
}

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
