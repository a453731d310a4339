package storm_test

import (
	"cmp"
	"slices"
	"strconv"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/storm"
)

// cpuRack returns a cluster of one rack, with a node for each amount of cpu.
func cpuRack(cpus ...float64) (*storm.Cluster, error) {
	var rack storm.Rack
	for i, cpu := range cpus {
		rack.Nodes = append(rack.Nodes, storm.Node{ID: strconv.Itoa(i), Capacity: []float64{cpu}})
	}
	return storm.NewCluster(check.Must(storm.NewColumns("cpu")), []storm.Rack{rack}, isa.Best)
}

// spouts returns a topology with one executor for each request, placed in that order.
func spouts(resource string, requests ...float64) *storm.Topology {
	var components []storm.Component
	for i, request := range requests {
		components = append(components, storm.Component{ID: strconv.Itoa(1e6 + i), Spout: true, Executors: 1, Request: []float64{request}})
	}
	return check.Must(storm.NewTopology(check.Must(storm.NewColumns(resource)), components))
}

func wantNodes(t *testing.T, c *storm.Cluster, topology *storm.Topology, s storm.Situation, want ...int) {
	t.Helper()
	placements, complete, err := c.AppendSchedule(make([]storm.Placement, 1), topology, s)
	var got []int
	for _, p := range placements[1:] {
		got = append(got, p.Node)
	}
	if !complete || err != nil || !slices.Equal(got, want) {
		t.Errorf("nodes %v (complete %t, error %v), want %v", got, complete, err, want)
	}
}

func TestSchedulesAreIndependent(t *testing.T) {
	c := check.Must(cpuRack(4, 6))
	wantNodes(t, c, spouts("cpu", 1), storm.Situation{Unfavoured: []int{1}}, 0)
	wantNodes(t, c, spouts("cpu", 5, 4, 1), storm.Situation{}, 1, 0, 1)
	wantNodes(t, c, spouts("cpu", 1, 1), storm.Situation{Running: []storm.Running{{Node: 0, Component: 0, Executors: 1}}}, 0)
	wantNodes(t, c, spouts("cpu", 1), storm.Situation{}, 1)
	check.Is(t, "SetCapacity", c.SetCapacity(0, []float64{7}), nil)
	wantNodes(t, c, spouts("cpu", 1), storm.Situation{}, 0)
}

// Mirrored models score the same, and the rack is large enough to group them.
func TestTiesBetweenModelsGoToTheFirstNode(t *testing.T) {
	var rack storm.Rack
	var want []int
	for i := range 100 {
		capacity := [][]float64{{1, 3}, {3, 1}}[i%2]
		rack.Nodes, want = append(rack.Nodes, storm.Node{ID: strconv.Itoa(1e6 + i), Capacity: capacity}), append(want, i)
	}
	columns := check.Must(storm.NewColumns("cpu", "memory"))
	onePerNode := storm.Component{ID: "a", Spout: true, Executors: 100, Request: []float64{1, 1}}
	topology := check.Must(storm.NewTopology(columns, []storm.Component{onePerNode}))
	wantNodes(t, check.Must(storm.NewCluster(columns, []storm.Rack{rack}, isa.Best)), topology, storm.Situation{}, want...)
}

func TestCapacitiesSumBelow2To53(t *testing.T) {
	check.Is(t, "at 2^53", check.Err(cpuRack(1<<52, 1<<52)), kernels.ErrOutOfRange)
	c := check.Must(cpuRack(1<<52, 1<<52-1))
	check.Is(t, "raised to 2^53", c.SetCapacity(1, []float64{1 << 52}), kernels.ErrOutOfRange)
	check.Is(t, "moved", cmp.Or(c.SetCapacity(0, []float64{1}), c.SetCapacity(1, []float64{1<<53 - 2})), nil)
	check.Is(t, "raised again", c.SetCapacity(0, []float64{2}), kernels.ErrOutOfRange)
}

func TestClusterRefusalsChangeNothing(t *testing.T) {
	c, topology := check.Must(cpuRack(4, 6)), spouts("cpu", 1)
	schedule := func(topology *storm.Topology, s storm.Situation) error {
		placements, complete, err := c.AppendSchedule(nil, topology, s)
		if placements != nil || complete {
			t.Errorf("a refused schedule placed %v, complete %t", placements, complete)
		}
		return err
	}
	running := func(r ...storm.Running) error { return schedule(topology, storm.Situation{Running: r}) }
	wider := check.Must(storm.NewTopology(check.Must(storm.NewColumns("cpu", "gpu")), nil))
	for name, err := range map[string]error{
		"node -1":            c.SetCapacity(-1, []float64{9}),
		"node 2":             c.SetCapacity(2, []float64{9}),
		"fraction":           c.SetCapacity(0, []float64{9.5}),
		"negative capacity":  c.SetCapacity(1, []float64{-1}),
		"long capacity":      c.SetCapacity(0, []float64{9, 9}),
		"no topology":        schedule(nil, storm.Situation{}),
		"other resources":    schedule(spouts("gpu", 1), storm.Situation{}),
		"more resources":     schedule(wider, storm.Situation{}),
		"unknown favoured":   schedule(topology, storm.Situation{Favoured: []int{2}}),
		"unknown unfavoured": schedule(topology, storm.Situation{Unfavoured: []int{-1}}),
		"runs on no node":    running(storm.Running{Node: 2}),
		"runs no component":  running(storm.Running{Component: 1}),
		"runs too many":      running(storm.Running{Executors: 1}, storm.Running{Executors: 1}),
	} {
		check.Is(t, name, err, kernels.ErrOutOfRange)
	}
	wantNodes(t, c, topology, storm.Situation{}, 1)
}

// A rack of one node takes a whole word of a shortlist, so 10,000 of them leave
// room for only about 400 shortlists, and each component has a request of its own.
func TestShapesShareShortlists(t *testing.T) {
	racks := make([]storm.Rack, 10_000)
	for i := range racks {
		id := strconv.Itoa(1e6 + i)
		racks[i] = storm.Rack{ID: id, Nodes: []storm.Node{{ID: id, Capacity: []float64{0}}}}
	}
	// The first component strikes off the 500 small nodes, which the others need.
	requests, want := []float64{2000}, []int{500}
	racks[500].Nodes[0].Capacity[0] = 2000
	for node := range 500 {
		racks[node].Nodes[0].Capacity[0] = float64(1000 - node)
		requests, want = append(requests, float64(1000-node)), append(want, node)
	}
	c := check.Must(storm.NewCluster(check.Must(storm.NewColumns("cpu")), racks, isa.Best))
	wantNodes(t, c, spouts("cpu", requests...), storm.Situation{}, want...)
}
