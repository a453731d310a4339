package storm_test

import (
	"fmt"
	"testing"
	"unicode/utf16"

	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/storm"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/ranking"
)

var suiteColumns = check.Must(storm.NewColumns(check.Resources...))

// vectorOf lays amounts out as suiteColumns does. What is overdrawn counts as 0.
func vectorOf(amounts props.Resources) (v []float64) {
	for r := range suiteColumns.Len() {
		v = append(v, float64(max(amounts[suiteColumns.Name(r)], 0)))
	}
	return v
}

// A schedule has a spout of one executor for each pod, and the nodes in one rack.
type schedule struct {
	cluster  *storm.Cluster
	topology *storm.Topology
}

func scheduleOf(b props.Batch) schedule {
	var rack storm.Rack
	for _, n := range b.Nodes {
		rack.Nodes = append(rack.Nodes, storm.Node{ID: n.Name, Capacity: vectorOf(n.Free())})
	}
	var components []storm.Component
	for _, pod := range b.Pods {
		components = append(components, storm.Component{ID: pod.Name, Spout: true, Executors: 1, Request: vectorOf(pod.Request)})
	}
	return schedule{check.Must(storm.NewCluster(suiteColumns, []storm.Rack{rack}, isa.Best)), check.Must(storm.NewTopology(suiteColumns, components))}
}

func place(b props.Batch) (map[string]string, error) {
	s, nodes := scheduleOf(b), map[string]string{}
	placements, _, err := s.cluster.AppendSchedule(nil, s.topology, storm.Situation{})
	for _, p := range placements {
		nodes[b.Pods[p.Component].Name] = b.Nodes[p.Node].Name
	}
	return nodes, err
}

func TestPlacementSuite(t *testing.T) {
	props.Test(t, props.Placement[props.Batch]{Place: place}, props.Cases(500),
		props.Claim(props.PlacementComplete, props.CallAnyOrder),
		props.Waive(props.PlacementComplete, "as in Storm, the first executor that fits nowhere ends the schedule"))
}

func TestFilterSuite(t *testing.T) {
	props.Test(t, props.Filter[props.Offer]{Fits: func(o props.Offer) (bool, error) {
		nodes, err := place(props.Batch{Nodes: []props.Node{o.Node}, Pods: []props.Task{{Request: o.Request}}})
		return len(nodes) == 1, err
	}}, props.Cases(500))
}

func TestCountSuite(t *testing.T) {
	const executors = 50
	props.Test(t, props.Count[props.Offer]{Cap: executors, Count: func(o props.Offer) (int64, error) {
		topology := check.Must(storm.NewTopology(suiteColumns, []storm.Component{{Spout: true, Executors: executors, Request: vectorOf(o.Request)}}))
		placements, _, err := scheduleOf(props.Batch{Nodes: []props.Node{o.Node}}).cluster.AppendSchedule(nil, topology, storm.Situation{})
		return int64(len(placements)), err
	}}, props.Cases(500))
}

func TestScoreSuite(t *testing.T) {
	props.Test(t, props.Score[props.Offer]{Max: 100, Score: func(o props.Offer) (float64, error) {
		average, _, err := suiteColumns.Availability(vectorOf(o.Node.Capacity), vectorOf(o.Node.Free()))
		return average, err
	}}, props.Claim(props.ScoreSpreads))
}

// With one resource, the score follows the amount available.
func TestChoiceSuite(t *testing.T) {
	props.Test(t, props.Choice[storm.Object]{
		Choose: func(objects []storm.Object) (int, error) {
			ranker := check.Must(storm.NewRanker(suiteColumns, objects, isa.Best))
			return check.Must(ranker.AppendOrder(nil, vectorOf(nil)))[0], nil
		},
		Gen: func(s *draw.Source) storm.Object {
			return storm.Object{ID: s.Name(), Existing: s.Int64(0, 2), Available: vectorOf(props.Resources{"cpu": s.Int64(0, 1<<40)})}
		},
		ID: func(o storm.Object) string { return o.ID },
		Keys: []props.Key[storm.Object]{
			props.By(func(o storm.Object) int64 { return o.Existing }).Descending(),
			props.By(func(o storm.Object) float64 { return o.Available[1] }).Descending(),
		},
	}, props.Cases(500), props.Claim(props.CallAnyOrder))
}

func TestComparatorSuite(t *testing.T) {
	props.Test(t, props.Comparator[string]{
		Compare: storm.CompareIDs,
		Gen: func(s *draw.Source) string {
			return string(draw.List(s, 0, 3, func(int) rune { return draw.OneOf(s, 'a', 'b', 'é', 0xD7FF, 0xE000, 0xFFFF, 0x10000) }))
		},
		Keys: []props.Key[string]{props.By(func(id string) string { return fmt.Sprintf("%04x", utf16.Encode([]rune(id+"\x00"))) })},
	}, props.Cases(500), props.Claim(props.ComparatorTotal))
}

func TestNoAllocSuite(t *testing.T) {
	dst := make([]storm.Placement, 0, 100)
	props.Test(t, props.NoAlloc[schedule]{
		Gen:  func(s *draw.Source) schedule { return scheduleOf(props.Shape{}.Batch(s)) },
		Call: func(s schedule) { _, _, _ = s.cluster.AppendSchedule(dst, s.topology, storm.Situation{}) },
	}, props.Cases(100))
}

func TestSortSuite(t *testing.T) {
	amounts := func(s *draw.Source) []float64 { return vectorOf(props.Shape{}.Task(s).Request) }
	props.Test(t, props.Given(amounts, func(request []float64) props.Suite {
		return ranking.Sort[storm.Object]{
			Order: func(objects []storm.Object) ([]int, error) {
				return check.Must(storm.NewRanker(suiteColumns, objects, isa.Best)).AppendOrder(nil, request)
			},
			Gen: func(s *draw.Source) storm.Object {
				return storm.Object{ID: s.Name(), Existing: s.Int64(0, 2), Available: amounts(s)}
			},
			ID:   func(o storm.Object) string { return o.ID },
			Keys: []props.Key[storm.Object]{props.By(func(o storm.Object) int64 { return o.Existing }).Descending()},
		}
	}), props.Cases(200), props.Claim(ranking.SortTotal))
}

func TestScoresSuite(t *testing.T) {
	props.Test(t, ranking.Scores[ranking.Candidates]{Min: -100, Max: 100, Score: func(c ranking.Candidates) ([]float64, error) {
		var objects []storm.Object
		for _, n := range c.Nodes {
			objects = append(objects, storm.Object{ID: n.Name, Available: vectorOf(props.Node{Capacity: n.Capacity, Used: n.Used}.Free())})
		}
		return check.Must(storm.NewRanker(suiteColumns, objects, isa.Best)).AppendScores(nil, vectorOf(c.Request))
	}}, props.Cases(200), props.Claim(props.CallAnyOrder))
}
