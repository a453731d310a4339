package apex

import (
	"fmt"
	"math/rand/v2"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/apex/apexref"
)

var workloads = []family.Workload{{
	Name: "apex-place-spread", Summary: "request 200 containers on 1,000 hosts, 800 of them full and scattered",
	Elements: 200, Setup: place.On(place.Recorded("apex-place-spread")),
}, {
	Name: "apex-place-front", Summary: "request 200 containers on 1,000 hosts, the first 800 of them full",
	Elements: 200, Setup: place.On(place.Recorded("apex-place-front")),
}, {
	Name: "apex-hard-place", Summary: "request 200 containers of mixed needs, with groups and preferences, on 1,000 unlike hosts",
	Elements: 200, HardVariantOf: "apex-place-spread", Setup: place.On(place.Generated(32, func(i int) apexref.PlaceIn { return mixedPlace(i, 1000) })),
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
