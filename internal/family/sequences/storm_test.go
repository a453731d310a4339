package sequences

import (
	"errors"
	"strconv"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/kernels/storm"
	"github.com/schedkern/schedkern/kernels/storm/stormref"
)

var stormColumns = must(storm.NewColumns("memory", "gpu"))

type stormCall struct {
	Method      string
	Index       int // of a node or an object
	Count       int64
	Memory, GPU int64
}

func (c stormCall) vector() []float64 { return []float64{float64(c.Memory), float64(c.GPU)} }
func (c stormCall) valid() bool       { return c.Memory >= 0 }

func (c stormCall) resources() stormref.Resources {
	return stormref.Resources{"memory": float64(c.Memory), "gpu": float64(c.GPU)}
}

func stormCalls(n int, methods ...any) fields {
	return fields{
		"Method": gen.OneConstOf(methods...),
		"Index":  gen.IntRange(0, n-1),
		"Count":  gen.Int64Range(0, 4),
		"Memory": gen.Int64Range(-1, 6),
		"GPU":    gen.Int64Range(0, 2),
	}
}

// The model is the racks with their latest capacities. No schedule may leave a trace.
func TestStormCluster(t *testing.T) {
	const racks, perRack = 2, 3
	follow(t, "Cluster", stormCalls(racks*perRack, "SetCapacity", "Schedule"), func(seed int) func(stormCall) error {
		fast, model := make([]storm.Rack, racks), make([]stormref.Rack, racks)
		for i := range racks * perRack {
			r, id := i/perRack, strconv.Itoa(i)
			fast[r].ID, fast[r].Nodes = id, append(fast[r].Nodes, storm.Node{ID: id, Capacity: []float64{4, 0}})
			model[r].ID, model[r].Nodes = id, append(model[r].Nodes, stormref.Node{ID: id, Capacity: stormref.Resources{"memory": 4}})
		}
		cluster := must(storm.NewCluster(stormColumns, fast, setFor(seed)))
		return func(c stormCall) error {
			if c.Method == "Schedule" {
				return compareSchedules(cluster, model, c)
			}
			if c.valid() {
				model[c.Index/perRack].Nodes[c.Index%perRack].Capacity = c.resources()
			}
			return refusedUnless(c.valid(), cluster.SetCapacity(c.Index, c.vector()))
		}
	})
}

// compareSchedules places a small spout and a bolt of the call's size, with the
// call's node unfavoured.
func compareSchedules(cluster *storm.Cluster, racks []stormref.Rack, c stormCall) error {
	c.Memory = max(c.Memory/2, 0)
	components := []storm.Component{
		{ID: "spout", Spout: true, Executors: 3, Request: []float64{1, 0}},
		{ID: "bolt", Executors: c.Count, Inputs: []int{0}, Request: c.vector()},
	}
	want := must(stormref.Schedule(stormref.ScheduleIn{Racks: racks, Unfavoured: []string{strconv.Itoa(c.Index)}, Components: []stormref.ScheduleComponent{
		{ID: "spout", Kind: stormref.Spout, Executors: 3, Request: stormref.Resources{"memory": 1}},
		{ID: "bolt", Kind: stormref.Bolt, Executors: c.Count, Inputs: []string{"spout"}, Request: c.resources()},
	}}))
	placements, complete, err := cluster.AppendSchedule(nil, must(storm.NewTopology(stormColumns, components)), storm.Situation{Unfavoured: []int{c.Index}})
	got := map[string][]string{}
	for _, p := range placements {
		id := components[p.Component].ID
		got[id] = append(got[id], strconv.Itoa(p.Node))
	}
	return errors.Join(err, same(got, want.Placements), same(complete, want.Status == stormref.Success))
}

// The model is the objects as they were last set.
func TestStormRanker(t *testing.T) {
	for _, n := range []int{5, 70} { // on both sides of the size from which a radix sort is used
		follow(t, "Ranker of "+strconv.Itoa(n), stormCalls(n, "Set", "Set", "Set", "Rank"), func(seed int) func(stormCall) error {
			fast, model := make([]storm.Object, n), make([]stormref.Object, n)
			for i := range n {
				fast[i], model[i].ID = storm.Object{ID: strconv.Itoa(i), Available: []float64{0, 0}}, strconv.Itoa(i)
			}
			ranker := must(storm.NewRanker(stormColumns, fast, setFor(seed)))
			return func(c stormCall) error {
				if c.Method == "Set" {
					if c.valid() {
						model[c.Index].Existing, model[c.Index].Available = c.Count/3, c.resources()
					}
					return refusedUnless(c.valid(), ranker.Set(c.Index, c.Count/3, c.vector()))
				}
				c.Memory = 1
				var got []string
				for _, i := range must(ranker.AppendOrder(nil, c.vector())) {
					got = append(got, strconv.Itoa(i))
				}
				return same(got, must(stormref.Rank(stormref.RankIn{Request: c.resources(), Objects: model})).Order)
			}
		})
	}
}
