package storm

import (
	"fmt"
	"math/rand/v2"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/storm/stormref"
)

// widths are the numbers of resources through which the hard variants rotate.
var widths = []int{2, 3, 5, 8}

const rackSize = 40

var workloads = []family.Workload{{
	Name: "storm-rank-1000", Summary: "rank 1,000 nodes for one executor, without a list of scores",
	Elements: 1000, Vector: true, Reloads: true, Setup: rankOp.On(rank.Recorded("storm-rank-1000")),
	// Four reciprocals, two for the buckets, and five for each of the 14 nodes in a near tie.
	Cost: family.Cost{Bytes: 1000 * (4 + 3) * 8, Divisions: 4 + 2 + 14*5, Operations: 1000 * (2*4 + 1)},
}, {
	Name: "storm-hard-rank", Summary: "rank 1,000 nodes with 2 to 8 resources and skewed or tied scores",
	Elements: 1000, Vector: true, HardVariantOf: "storm-rank-1000", Reloads: true,
	Setup: rankOp.On(rank.Generated(24, func(i int) stormref.RankIn { return mixedRank(i, 1000) })),
}, {
	Name: "storm-schedule-500", Summary: "place 500 executors on 1,000 nodes in 25 racks",
	Elements: 500, Vector: true, Reloads: true, Setup: scheduleOp.On(schedule.Recorded("storm-schedule-500")),
}, {
	Name: "storm-hard-schedule", Summary: "place 500 executors on 1,000 nodes with 2 to 8 resources, running executors and preferences",
	Elements: 500, Vector: true, HardVariantOf: "storm-schedule-500", Reloads: true,
	Setup: scheduleOp.On(schedule.Generated(12, func(i int) stormref.ScheduleIn { return mixedSchedule(i, 1000, 50) })),
}}

var curves = []family.Curve{{
	Name: "storm-rank", Unit: "nodes", Growth: "n",
	At: func(n int) family.Setup {
		return rankOrder.On(rank.Generated(max(4000/n, 1), func(i int) stormref.RankIn { return mixedRank(2+12*i, n) }))
	},
}, {
	Name: "storm-schedule", Unit: "nodes", Growth: "n",
	At: func(n int) family.Setup {
		return schedule.On(schedule.Generated(1, func(int) stormref.ScheduleIn { return mixedSchedule(2, n, 4) }))
	},
}}

// rankOrder leaves the list of scores out of the timed call, as a scheduler would.
var rankOrder = func() *family.Def[stormref.RankIn, stormref.RankOut] {
	d := *rank
	d.Bind = bindRankOrder
	return &d
}()

// A mix makes the vectors of the i-th input of a hard variant. The number of resources
// and the spread of amounts both rotate.
type mix struct {
	*rand.Rand
	names  []string
	spread int
}

const (
	tied = iota
	skewed
	even
	spreads
)

func newMix(i int) mix {
	names := []string{"cpu", "memory", "gpu", "disk", "fpga", "network", "licence", "tpu"}
	return mix{rand.New(rand.NewPCG(uint64(i), 0)), names[:widths[i%len(widths)]], i % spreads}
}

func (m mix) capacity() stormref.Resources {
	v, size := stormref.Resources{}, 1+m.IntN(4)
	for _, name := range m.names {
		switch m.spread {
		case tied:
			v[name] = float64(1000 * size)
		case skewed:
			v[name] = float64(m.IntN(500 << m.IntN(8)))
		case even:
			v[name] = float64(m.IntN(4000))
		}
	}
	return v
}

func (m mix) request() stormref.Resources {
	v := stormref.Resources{}
	for _, name := range m.names {
		if !generic(name) || m.IntN(4) == 0 {
			v[name] = float64(50 + m.IntN(400))
		}
	}
	return v
}

func mixedRank(i, nodes int) stormref.RankIn {
	m := newMix(i)
	in := stormref.RankIn{Request: m.request()}
	for _, id := range m.Perm(nodes) {
		in.Objects = append(in.Objects, stormref.Object{
			ID:        fmt.Sprint("node-", id),
			Existing:  max(m.Int64N(20)-15, 0),
			Available: m.capacity(),
		})
	}
	return in
}

// mixedSchedule has ten components, each with some executors pending and a few
// running, and prefers a few nodes either way.
func mixedSchedule(i, nodes, pending int) (in stormref.ScheduleIn) {
	m := newMix(i)
	for n, id := range m.Perm(nodes) {
		if n%rackSize == 0 {
			in.Racks = append(in.Racks, stormref.Rack{ID: fmt.Sprint("rack-", id)})
		}
		rack := &in.Racks[n/rackSize]
		rack.Nodes = append(rack.Nodes, stormref.Node{ID: fmt.Sprint("node-", id), Capacity: m.capacity(), Running: map[string]int64{}})
	}
	all := nodesOf(in)
	for c := range 10 {
		const running = 3
		component := stormref.ScheduleComponent{ID: fmt.Sprint("c", c), Kind: stormref.Spout, Executors: int64(pending + running), Request: m.request()}
		if c > 0 {
			component.Kind, component.Inputs = stormref.Bolt, []string{in.Components[m.IntN(c)].ID}
		}
		for range running {
			all[m.IntN(nodes)].Running[component.ID]++
		}
		in.Components = append(in.Components, component)
	}
	for range 3 {
		in.Favoured = append(in.Favoured, all[m.IntN(nodes)].ID)
		in.Unfavoured = append(in.Unfavoured, all[m.IntN(nodes)].ID)
	}
	return in
}
