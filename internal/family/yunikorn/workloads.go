package yunikorn

import (
	"math/rand/v2"
	"strconv"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	ref "github.com/schedkern/schedkern/kernels/yunikorn/yunikornref"
)

var workloads = []family.Workload{
	{
		Name: "yunikorn-compare", Summary: "compare two vectors of 4 resources, against a loaded total", Elements: 1,
		Reloads: true, Setup: compareOp.On(compareDef.Recorded("yunikorn-compare")),
	},
	{
		Name: "yunikorn-sort-apps-1000", Summary: "compute the shares of 1,000 applications and sort them", Elements: 1000, Vector: true,
		Reloads: true, Setup: appsOp.On(appsDef.Recorded("yunikorn-sort-apps-1000")),
	},
	{
		Name: "yunikorn-sort-queues-100", Summary: "compute the shares of 100 queues, whose bases are chosen, and sort them", Elements: 100,
		Reloads: true, Setup: queuesOp.On(queuesDef.Recorded("yunikorn-sort-queues-100")),
	},
	{
		Name: "yunikorn-hard-apps-1000", Summary: "sort 1,000 applications with skewed and tied shares of 2 to 8 resources", Elements: 1000, Vector: true,
		HardVariantOf: "yunikorn-sort-apps-1000",
		Reloads:       true, Setup: appsOp.On(appsDef.Generated(32, func(i int) ref.SortAppsIn { return newBusyCluster(i).apps(1000) })),
	},
	{
		Name: "yunikorn-hard-queues-100", Summary: "sort 100 queues with skewed and tied shares of 2 to 8 resources", Elements: 100,
		HardVariantOf: "yunikorn-sort-queues-100",
		Reloads:       true, Setup: queuesOp.On(queuesDef.Generated(64, func(i int) ref.SortQueuesIn { return newBusyCluster(i).queues(100) })),
	},
}

var curves = []family.Curve{
	{Name: "yunikorn-sort-apps", Unit: "applications", Growth: "n log n", At: func(n int) family.Setup {
		return appsDef.On(appsDef.Generated(curveInputs(n), func(i int) ref.SortAppsIn { return newBusyCluster(2 + 8*i).apps(n) }))
	}},
	{Name: "yunikorn-sort-queues", Unit: "queues", Growth: "n log n", At: func(n int) family.Setup {
		return queuesDef.On(queuesDef.Generated(curveInputs(n), func(i int) ref.SortQueuesIn { return newBusyCluster(2 + 8*i).queues(n) }))
	}},
}

// curveInputs is enough inputs of size n that the branch predictor cannot learn
// them. It would learn one small input, and the curve would then look too steep.
func curveInputs(n int) int { return min(max(30_000/n, 1), 256) }

// A busyCluster makes inputs in which most tenants hold a few pods of a
// common shape, so that shares tie; some hold nothing, and a few hold very much.
type busyCluster struct {
	*rand.Rand
	priorityFirst bool
	total         ref.Resources
	shapes        [8]ref.Resources
}

// newBusyCluster returns the i-th cluster. They have 2, 3, 5 and 8 resources in turn.
func newBusyCluster(i int) busyCluster {
	c := busyCluster{Rand: rand.New(rand.NewPCG(uint64(i), 0)), priorityFirst: i/4%2 == 1, total: ref.Resources{}}
	for shape := range c.shapes {
		c.shapes[shape] = ref.Resources{}
	}
	for r := range [...]int{2, 3, 5, 8}[i%4] {
		name, unit := "resource"+strconv.Itoa(r), int64(1)<<c.IntN(30)
		c.total[name] = unit * (10_000 + c.Int64N(90_000))
		for _, shape := range c.shapes {
			shape[name] = unit * c.Int64N(16)
		}
	}
	return c
}

// holding returns the sum of some pods of one shape and up to two of another.
func (c busyCluster) holding() ref.Resources {
	pods, extras := c.Int64N(2<<c.IntN(12)), c.Int64N(3)
	shape, extra := c.shapes[c.IntN(len(c.shapes))], c.shapes[c.IntN(len(c.shapes))]
	v := ref.Resources{}
	for name := range c.total {
		v[name] = pods*shape[name] + extras*extra[name]
	}
	return v
}

func (c busyCluster) apps(n int) ref.SortAppsIn {
	apps := lists.Make(n, func(int) ref.App { return ref.App{Allocated: c.holding(), Priority: int64(c.Int32N(3))} })
	return ref.SortAppsIn{Total: c.total, PriorityFirst: c.priorityFirst, Apps: apps}
}

func (c busyCluster) queues(n int) ref.SortQueuesIn {
	in := ref.SortQueuesIn{PriorityFirst: c.priorityFirst, Queues: make([]ref.Queue, n)}
	for i := range in.Queues {
		q := ref.Queue{Allocated: c.holding(), FairMax: c.total, Pending: c.holding(), Priority: int64(c.Int32N(3))}
		if c.IntN(2) == 0 {
			q.Guaranteed = c.holding()
		}
		in.Queues[i] = q
	}
	return in
}
