package storm

import (
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/storm/stormref"
	"github.com/schedkern/schedkern/props/draw"
)

// largest is an amount of which a list's worth can be added without overflow.
const largest = 1e300

func drawResources(s *draw.Source) []string {
	if s.Chance(0.4) {
		return []string{"cpu", "memory", "gpu", "disk"}[:s.Int(2, 4)]
	}
	return s.Names(0, kernels.MaxResources, "cpu", "memory", "gpu", "disk")
}

func drawAvailability(s *draw.Source) stormref.AvailabilityIn {
	names := drawResources(s)
	total := draw.Map(s, names, func(string) float64 { return s.Float(0, largest) })
	mayExceed := s.Chance(0.2)
	return stormref.AvailabilityIn{Total: total, Available: draw.Map(s, names, func(name string) float64 {
		switch t := total[name]; {
		case mayExceed && s.Bool():
			return draw.OneOf(s, t+1, math.Nextafter(t, math.MaxFloat64))
		case !generic(name) || !s.Chance(0.2):
			return s.Float(0, t)
		case t == 0:
			return s.Float(-largest, 0)
		default:
			return s.Float(-1000*t, 0)
		}
	})}
}

func drawRank(s *draw.Source) stormref.RankIn {
	names, ids := drawResources(s), map[string]bool{}
	mostHeld := draw.OneOf[int64](s, 0, 1, 3, math.MaxInt64)
	most, whole := draw.OneOf(s, 2, 100, 1<<54, largest), s.Bool()
	amount := func(string) float64 {
		x := s.Float(0, most)
		if whole {
			return math.Floor(x)
		}
		return x
	}
	return stormref.RankIn{
		Request: draw.Map(s, names, amount),
		Objects: draw.List(s, 0, 300, func(int) stormref.Object {
			return stormref.Object{ID: s.UniqueName(ids), Existing: s.Int64(0, mostHeld), Available: draw.Map(s, names, amount)}
		}),
	}
}

// drawComponents draws a topology. All of a component is drawn together, so that
// shrinking can remove it: more may add executors that already run, and a request.
func drawComponents(s *draw.Source, more func(*stormref.ScheduleComponent)) []stormref.ScheduleComponent {
	ids, systemShare, systems := map[string]bool{}, draw.OneOf(s, 0, 0.1, 0.4), 0
	var components []stormref.ScheduleComponent
	draw.List(s, 1, 70, func(i int) struct{} {
		c := stormref.ScheduleComponent{ID: s.UniqueName(ids), Kind: stormref.Bolt, Executors: s.Int64(0, draw.OneOf[int64](s, 2, 3, 9))}
		if (i == 0) != s.Chance(0.1) {
			c.Kind = stormref.Spout
		}
		// Few system executors keep the search of permitsSchedule short.
		if prefix := draw.OneOf(s, "", "", "", "", "_", "_x__"); s.Chance(systemShare) && i > 0 && systems < 3 {
			c.ID, c.Executors, systems = "__"+c.ID, min(c.Executors, 4), systems+1
		} else {
			c.ID = prefix + c.ID
		}
		more(&c)
		components = append(components, c)
		drawEdges(s, components)
		return struct{}{}
	})
	return components
}

// drawEdges joins the last component to some others or itself, either way round.
func drawEdges(s *draw.Source, components []stormref.ScheduleComponent) {
	draw.List(s, 0, 20, func(int) struct{} {
		reader, input := &components[len(components)-1], &components[s.Index(len(components))]
		if s.Chance(0.3) {
			reader, input = input, reader
		}
		if !system(reader.ID) && !system(input.ID) {
			reader.Inputs = append(reader.Inputs, input.ID)
		}
		return struct{}{}
	})
}

// addPlaced gives a component some executors that already run. Many make weights
// pass 32 and 64 bits, while the count stays one that Java can hold.
func addPlaced(s *draw.Source, c *stormref.ScheduleComponent, most int64) int64 {
	n := min(s.Int64(0, most), math.MaxInt32-c.Executors)
	c.Executors += n
	return n
}

func drawExecutorOrder(s *draw.Source) (in stormref.ExecutorOrderIn) {
	if s.Chance(0.01) {
		return in
	}
	placed, most := map[string]int64{}, draw.OneOf[int64](s, 0, 0, 2, 3, 70_000, math.MaxInt32)
	for _, c := range drawComponents(s, func(c *stormref.ScheduleComponent) { placed[c.ID] = addPlaced(s, c, most) }) {
		in.Components = append(in.Components, withPlaced(c, placed[c.ID]))
	}
	return in
}

func drawSchedule(s *draw.Source) stormref.ScheduleIn {
	names := drawResources(s)
	most := draw.OneOf[int64](s, 4, 12, 100, 1<<33, 1<<53-1)
	in := stormref.ScheduleIn{Racks: drawRacks(s, names, most)}
	nodes := nodesOf(in)
	mostAsked := max(most/draw.OneOf[int64](s, 4, 16, 1), 1)
	mostRunning := draw.OneOf[int64](s, 1, 3, 3, math.MaxInt32)
	in.Components = drawComponents(s, func(c *stormref.ScheduleComponent) {
		for len(nodes) > 0 && s.Chance(0.25) {
			node := draw.OneOf(s, nodes...)
			node.Running[c.ID] += addPlaced(s, c, mostRunning)
		}
		c.Request = draw.Map(s, names, func(name string) float64 {
			if generic(name) && !s.Chance(1/float64(len(names))) {
				return 0
			}
			return float64(s.Int64(0, mostAsked))
		})
	})
	in.Favoured, in.Unfavoured = drawPreferences(s, nodes), drawPreferences(s, nodes)
	return in
}

func drawRacks(s *draw.Source, names []string, most int64) []stormref.Rack {
	rackIDs, nodeIDs := map[string]bool{}, map[string]bool{}
	total := map[string]int64{}
	least := draw.OneOf(s, 1, 2, 2, 3, 0)
	capacity := func(name string) float64 {
		amount := min(most-s.Int64(0, most), 1<<53-1-total[name])
		total[name] += amount
		return float64(amount)
	}
	return draw.List(s, least/2, 70, func(int) stormref.Rack {
		return stormref.Rack{ID: s.UniqueName(rackIDs), Nodes: draw.List(s, s.Int(0, least), 140, func(int) stormref.Node {
			return stormref.Node{ID: s.UniqueName(nodeIDs), Capacity: draw.Map(s, names, capacity), Running: map[string]int64{}}
		})}
	})
}

func drawPreferences(s *draw.Source, nodes []stormref.Node) []string {
	if !s.Chance(0.4) {
		return nil
	}
	ids := slices.Concat(lists.Map(nodes, func(n stormref.Node) string { return n.ID }), []string{"unknown"})
	list := draw.List(s, 1, 20, func(int) string { return draw.OneOf(s, ids...) })
	if s.Chance(0.2) { // a long list, the telling ones last
		list = append(slices.Repeat(list[:1], s.Int(1, 70)), list...)
	}
	return list
}
