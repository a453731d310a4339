package sequences

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/kernels/resource"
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

// stormVector draws amounts from the ranges of the calls.
func stormVector(r *rand.Rand) stormCall { return stormCall{Memory: r.Int64N(7), GPU: r.Int64N(3)} }

// loadRacks gives a cluster n nodes in racks of any size, and returns its model.
// The ids are in no order.
func loadRacks(cluster *storm.Cluster, r *rand.Rand, n int) (model []stormref.Rack, err error) {
	for i, id := range r.Perm(n) {
		for i == 0 && model == nil || r.IntN(3) == 0 {
			model = append(model, stormref.Rack{ID: fmt.Sprint(r.IntN(9), "-", len(model))})
		}
		rack := &model[len(model)-1]
		rack.Nodes = append(rack.Nodes, stormref.Node{ID: strconv.Itoa(id), Capacity: stormVector(r).resources()})
	}
	var capacity []float64
	return model, cluster.Load(len(model),
		func(r int) (string, int, error) { return model[r].ID, len(model[r].Nodes), nil },
		func(r, i int) (_ storm.Node, err error) {
			capacity, err = resource.Load(capacity, stormColumns.Columns, model[r].Nodes[i].Capacity)
			return storm.Node{ID: model[r].Nodes[i].ID, Capacity: capacity}, err
		})
}

func stormNodes(racks []stormref.Rack) (nodes []*stormref.Node) {
	for _, rack := range racks {
		for i := range rack.Nodes {
			nodes = append(nodes, &rack.Nodes[i])
		}
	}
	return nodes
}

// The model is the racks with their latest capacities. No schedule and no earlier
// load may leave a trace.
func TestStormCluster(t *testing.T) {
	const most = 8
	follow(t, "Cluster", stormCalls(most, "Load", "SetCapacity", "Schedule", "Schedule"), func(seed int) func(stormCall) error {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		cluster, topology := must(storm.NewCluster(stormColumns, nil, setFor(seed))), must(storm.NewTopology(stormColumns, nil))
		model := must(loadRacks(cluster, r, most))
		return func(c stormCall) (err error) {
			if c.Method == "Load" {
				model, err = loadRacks(cluster, r, c.Index+1)
				return err
			}
			if c.Method == "Schedule" {
				return compareSchedules(cluster, topology, model, c)
			}
			nodes := stormNodes(model)
			valid := c.valid() && c.Index < len(nodes)
			if valid {
				nodes[c.Index].Capacity = c.resources()
			}
			return refusedUnless(valid, cluster.SetCapacity(c.Index, c.vector()))
		}
	})
}

// compareSchedules places a small spout and a chain of bolts of the call's size,
// with the call's node unfavoured.
func compareSchedules(cluster *storm.Cluster, topology *storm.Topology, racks []stormref.Rack, c stormCall) error {
	c.Memory = max(c.Memory/2, 0)
	nodes := stormNodes(racks)
	unfavoured := c.Index % len(nodes)
	components := []storm.Component{{ID: "spout", Spout: true, Executors: 3, Request: []float64{1, 0}}}
	in := stormref.ScheduleIn{Racks: racks, Unfavoured: []string{nodes[unfavoured].ID}, Components: []stormref.ScheduleComponent{
		{ID: "spout", Kind: stormref.Spout, Executors: 3, Request: stormref.Resources{"memory": 1}},
	}}
	for i := range c.Index % 4 {
		id := fmt.Sprint("bolt", 9-i)
		components = append(components, storm.Component{ID: id, Executors: c.Count, Inputs: []int{i}, Request: c.vector()})
		in.Components = append(in.Components, stormref.ScheduleComponent{
			ID: id, Kind: stormref.Bolt, Executors: c.Count, Inputs: []string{components[i].ID}, Request: c.resources(),
		})
	}
	loadErr := topology.Load(len(components), func(i int) (storm.Component, error) { return components[i], nil })
	placements, complete, err := cluster.AppendSchedule(nil, topology, storm.Situation{Unfavoured: []int{unfavoured}})
	got, want := map[string][]string{}, must(stormref.Schedule(in))
	for _, p := range placements {
		id := components[p.Component].ID
		got[id] = append(got[id], nodes[p.Node].ID)
	}
	return errors.Join(loadErr, err, same(got, want.Placements), same(complete, want.Status == stormref.Success))
}

// loadObjects gives a ranker n objects, and returns its model. The ids are in no
// order, and many are alike in their first bytes.
func loadObjects(ranker *storm.Ranker, r *rand.Rand, n int) ([]stormref.Object, error) {
	model, ids := make([]stormref.Object, n), r.Perm(n)
	return model, ranker.Load(n, func(i int) (storm.Object, error) {
		id, v := fmt.Sprint("node-", []string{"", "\uffff", "\U00010000", "of-a-long-name-"}[r.IntN(4)], ids[i]), stormVector(r)
		model[i] = stormref.Object{ID: id, Existing: max(r.Int64N(9)-6, 0), Available: v.resources()}
		return storm.Object{ID: id, Existing: model[i].Existing, Available: v.vector()}, nil
	})
}

// The model is the objects as they were last loaded or set.
func TestStormRanker(t *testing.T) {
	const most = 100 // well past the size from which a radix sort is used
	follow(t, "Ranker", stormCalls(most, "Load", "Set", "Set", "Set", "Rank"), func(seed int) func(stormCall) error {
		r, ranker := rand.New(rand.NewPCG(uint64(seed), 0)), must(storm.NewRanker(stormColumns, nil, setFor(seed)))
		model := must(loadObjects(ranker, r, most))
		return func(c stormCall) (err error) {
			switch c.Method {
			case "Load":
				model, err = loadObjects(ranker, r, c.Index)
				return err
			case "Set":
				valid, existing := c.valid() && c.Index < len(model), c.Count*c.Count*c.Count
				if valid {
					model[c.Index].Existing, model[c.Index].Available = existing, c.resources()
				}
				return refusedUnless(valid, ranker.Set(c.Index, existing, c.vector()))
			}
			c.Memory = 1
			var got []string
			for _, i := range must(ranker.AppendOrder(nil, c.vector())) {
				got = append(got, model[i].ID)
			}
			return same(got, must(stormref.Rank(stormref.RankIn{Request: c.resources(), Objects: model})).Order)
		}
	})
}
