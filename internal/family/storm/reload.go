package storm

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/storm"
	"github.com/schedkern/schedkern/kernels/storm/stormref"
)

var (
	rankOp     = rankOrder.Reloading(reloadRank, readRank)
	scheduleOp = schedule.Reloading(reloadSchedule, readSchedule)
)

func reloadRank(in stormref.RankIn) (call family.Call[stormref.RankOut], err error) {
	columns, columnsErr := columnsOf(rankVectors(in))
	r := new(ranking)
	r.ranker, err = storm.NewRanker(columns, nil, isa.Best)
	var available []float64
	call.Run = func() error {
		err := r.ranker.Load(len(in.Objects), func(i int) (_ storm.Object, err error) {
			o := &in.Objects[i]
			available, err = resource.Load(available, columns.Columns, o.Available)
			return storm.Object{ID: o.ID, Existing: o.Existing, Available: available}, err
		})
		if err == nil {
			r.request, err = resource.Load(r.request, columns.Columns, in.Request)
		}
		return cmp.Or(err, r.sort())
	}
	call.Out = func() stormref.RankOut {
		_ = r.score() // which takes any request that sort took
		return r.out(in)()
	}
	return call, cmp.Or(columnsErr, err)
}

// A scheduler loads the input of a storm.schedule, in the same memory each time.
type scheduler struct {
	in       stormref.ScheduleIn
	columns  resource.Columns
	cluster  *storm.Cluster
	topology *storm.Topology

	components index
	vector     []float64
	inputs     []int
	nodeIDs    []string
	situation  storm.Situation
	placements []storm.Placement
	complete   bool
}

func reloadSchedule(in stormref.ScheduleIn) (call family.Call[stormref.ScheduleOut], err error) {
	columns, columnsErr := columnsOf(scheduleVectors(in))
	cluster, clusterErr := storm.NewCluster(columns, nil, isa.Best)
	topology, err := storm.NewTopology(columns, nil)
	s := &scheduler{in: in, columns: columns.Columns, cluster: cluster, topology: topology, components: index{}}
	call.Run = func() (err error) {
		if err := cmp.Or(s.loadTopology(), s.loadCluster()); err != nil {
			return err
		}
		s.placements, s.complete, err = cluster.AppendSchedule(s.placements[:0], topology, s.situation)
		return err
	}
	call.Out = func() stormref.ScheduleOut { return scheduleOut(in, s.placements, s.complete) }
	return call, cmp.Or(columnsErr, clusterErr, err)
}

func (s *scheduler) loadTopology() error {
	clear(s.components)
	for i, c := range s.in.Components {
		s.components[c.ID] = i
	}
	return s.topology.Load(len(s.in.Components), func(i int) (_ storm.Component, err error) {
		c := &s.in.Components[i]
		s.inputs = s.inputs[:0]
		for _, id := range c.Inputs {
			s.inputs = append(s.inputs, s.components.of(id))
		}
		s.vector, err = resource.Load(s.vector, s.columns, c.Request)
		return storm.Component{ID: c.ID, Spout: c.Kind == stormref.Spout, Executors: c.Executors, Inputs: s.inputs, Request: s.vector}, err
	})
}

// loadCluster also sets the situation.
func (s *scheduler) loadCluster() error {
	racks, situation := s.in.Racks, &s.situation
	s.nodeIDs, situation.Running = s.nodeIDs[:0], situation.Running[:0]
	err := s.cluster.Load(len(racks),
		func(r int) (string, int, error) { return racks[r].ID, len(racks[r].Nodes), nil },
		func(r, i int) (_ storm.Node, err error) {
			n := &racks[r].Nodes[i]
			if len(n.Running) > 0 { // starting to range over a map is slow even if it is empty
				for id, executors := range n.Running {
					situation.Running = append(situation.Running, storm.Running{Node: len(s.nodeIDs), Component: s.components.of(id), Executors: executors})
				}
			}
			s.nodeIDs = append(s.nodeIDs, n.ID)
			s.vector, err = resource.Load(s.vector, s.columns, n.Capacity)
			return storm.Node{ID: n.ID, Capacity: s.vector}, err
		})
	situation.Favoured = s.appendNodes(situation.Favoured[:0], s.in.Favoured)
	situation.Unfavoured = s.appendNodes(situation.Unfavoured[:0], s.in.Unfavoured)
	return err
}

// appendNodes appends the indices of those ids that a node has.
func (s *scheduler) appendNodes(dst []int, ids []string) []int {
	for _, id := range ids {
		if node := slices.Index(s.nodeIDs, id); node >= 0 {
			dst = append(dst, node)
		}
	}
	return dst
}

func readRank(in stormref.RankIn) func() float64 {
	names := lists.Keys(rankVectors(in)...)
	return func() float64 {
		sum := sumOf(in.Request, names)
		for i := range in.Objects {
			sum += float64(in.Objects[i].Existing) + sumOf(in.Objects[i].Available, names)
		}
		return sum
	}
}

func readSchedule(in stormref.ScheduleIn) func() float64 {
	names := lists.Keys(scheduleVectors(in)...)
	return func() (sum float64) {
		for _, c := range in.Components {
			sum += float64(c.Executors) + sumOf(c.Request, names)
		}
		for _, rack := range in.Racks {
			for _, n := range rack.Nodes {
				sum += sumOf(n.Capacity, names)
				if len(n.Running) > 0 {
					for _, executors := range n.Running {
						sum += float64(executors)
					}
				}
			}
		}
		return sum
	}
}

func sumOf(v stormref.Resources, names []string) (sum float64) {
	for _, name := range names {
		sum += v[name]
	}
	return sum
}
