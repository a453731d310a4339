package apex

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/apex/apexref"
)

// The operation of each is to forget the last choices, and to make every container's first request.
// The reports and the plan are loaded before, but for reload.
var workloads = []family.Workload{{
	Name: "apex-place-spread", Summary: "request 200 like containers, each with one list of peers, on 1,000 indexed hosts, 800 of them full and scattered",
	Elements: 200, Reloads: true, Setup: placeOp.On(place.Recorded("apex-place-spread")),
}, {
	Name: "apex-place-front", Summary: "request 200 like containers, each with one list of peers, on 1,000 indexed hosts, the first 800 of them full",
	Elements: 200, Reloads: true, Setup: placeOp.On(place.Recorded("apex-place-front")),
}, {
	Name: "apex-hard-place", Summary: "request 200 containers of mixed needs, over a third with a group or a second list of peers, on 1,000 unlike indexed hosts",
	Elements: 200, HardVariantOf: "apex-place-spread", Reloads: true,
	Setup: placeOp.On(place.Generated(32, func(i int) apexref.PlaceIn { return mixedPlace(i, 1000) })),
}, {
	Name: "apex-hard-peers", Summary: "request 200 containers of mixed needs, all with several lists of peers, on 1,000 unlike indexed hosts",
	Elements: 200, HardVariantOf: "apex-place-spread", Reloads: true, Setup: placeOp.On(place.Generated(32, manyPeers)),
}}

var curves = []family.Curve{{
	Name: "apex-place", Unit: "hosts", Growth: "n",
	At: func(n int) family.Setup {
		return place.On(place.Generated(max(4000/n, 1), func(i int) apexref.PlaceIn { return mixedPlace(i, n) }))
	},
}}

// mixedPlace has a container for every five hosts, in strict lists of ten and in
// no order. A fifth of them are grouped in pairs, and a fifth have a preferred peer.
func mixedPlace(seed, hosts int) (in apexref.PlaceIn) {
	r := rand.New(rand.NewPCG(uint64(seed), 0))
	for i := range hosts {
		size := int64(16 << r.IntN(3))
		n := apexref.Node{Host: fmt.Sprint("node-", i), Capacity: apexref.Resources{Memory: 2048 * size, VCores: size}}
		n.Used = apexref.Resources{Memory: n.Capacity.Memory - r.Int64N(2048<<r.IntN(5)), VCores: size - r.Int64N(2<<r.IntN(4))}
		in.Nodes = append(in.Nodes, n)
	}
	id := func(i int) string { return fmt.Sprint("c", i) }
	containers := hosts / 5
	in.Strict = make([][]string, (containers+9)/10)
	for _, i := range r.Perm(containers) {
		c := apexref.Container{ID: id(i), Need: apexref.Resources{Memory: 256 + r.Int64N(8192), VCores: 1 + r.Int64N(4)}}
		switch i % 10 {
		case 0, 9:
			c.Groups = []string{fmt.Sprint("g", (i+1)/10)}
		case 1:
			in.Preferred = append(in.Preferred, []string{c.ID, id(r.IntN(containers))})
		}
		in.Containers = append(in.Containers, c)
		in.Strict[i/10] = append(in.Strict[i/10], c.ID)
	}
	return in
}

// manyPeers also puts every container of a mixedPlace in a preferred list of twenty.
// No request then takes the placer's shortcut, and more go past the first 64 hosts.
func manyPeers(seed int) apexref.PlaceIn {
	in := mixedPlace(seed, 1000)
	ids := lists.Map(in.Containers, func(c apexref.Container) string { return c.ID })
	in.Preferred = slices.AppendSeq(in.Preferred, slices.Chunk(ids, 20))
	return in
}
