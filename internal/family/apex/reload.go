package apex

import (
	"errors"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/apex"
	"github.com/schedkern/schedkern/kernels/apex/apexref"
)

var placeOp = place.Reloading(reloadPlace, readPlace)

// reloadPlace takes a snapshot: one report on each host, and no history. A host is
// then its index in the list, and its name need not be looked up.
func reloadPlace(in apexref.PlaceIn) (call family.Call[apexref.PlaceOut], err error) {
	names := binding{hosts: lists.Map(in.Nodes, func(n apexref.Node) string { return n.Host })}
	if in.Steps != nil || len(in.Requested) > 0 || len(slices.Compact(slices.Sorted(slices.Values(names.hosts)))) < len(in.Nodes) {
		return call, errors.New("the input has steps, requested hosts or a repeated host")
	}
	var (
		cluster    apex.Cluster
		placer     apex.Placer
		placements = make([]apex.Placement, len(in.Containers))
	)
	call.Run = func() error {
		err := load(&cluster, &placer, &in.Model)
		for i := 0; i < len(placements) && err == nil; i++ {
			placements[i], err = placer.Place(i)
		}
		return err
	}
	call.Out = func() (out apexref.PlaceOut) {
		for i, p := range placements {
			out.Placements = append(out.Placements, names.placement(in.Containers[i], p))
		}
		return out
	}
	return call, nil
}

func load(cluster *apex.Cluster, placer *apex.Placer, m *apexref.Model) error {
	nodes := m.Nodes
	err := cluster.Load(len(nodes), func(i int) (_ bool, capacity, used apex.Resources, _ error) {
		n := &nodes[i]
		return running(n), apex.Resources(n.Capacity), apex.Resources(n.Used), nil
	})
	if err != nil {
		return err
	}
	return placer.Load(cluster, nil,
		len(m.Containers), func(i int) (id string, need apex.Resources, priority int, groups []string, err error) {
			c := &m.Containers[i]
			return c.ID, apex.Resources(c.Need), 0, c.Groups, nil
		},
		len(m.Strict)+len(m.Preferred), func(i int) (apex.Peers, error) {
			if i < len(m.Strict) {
				return apex.Peers{IDs: m.Strict[i], Strict: true}, nil
			}
			return apex.Peers{IDs: m.Preferred[i-len(m.Strict)]}, nil
		})
}

func readPlace(in apexref.PlaceIn) func() float64 {
	return func() (sum float64) {
		for i := range in.Nodes {
			n := &in.Nodes[i]
			sum += float64(n.Capacity.Memory)
			sum += float64(n.Capacity.VCores)
			sum += float64(n.Used.Memory)
			sum += float64(n.Used.VCores)
		}
		for i := range in.Containers {
			c := &in.Containers[i]
			sum += float64(c.Need.Memory)
			sum += float64(c.Need.VCores)
		}
		return sum
	}
}
