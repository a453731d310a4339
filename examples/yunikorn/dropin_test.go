package yunikorn_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	_ "unsafe" // for go:linkname

	"github.com/apache/yunikorn-core/pkg/common/configs"
	"github.com/apache/yunikorn-core/pkg/common/resources"
	"github.com/apache/yunikorn-core/pkg/common/security"
	"github.com/apache/yunikorn-core/pkg/scheduler/objects"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"

	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/yunikorn"
	"github.com/schedkern/schedkern/props"
)

// realSort is YuniKorn's own function, which it does not export.
//
//go:linkname realSort github.com/apache/yunikorn-core/pkg/scheduler/objects.sortApplicationsByFairnessAndPriority
func realSort(apps []*objects.Application, guaranteed *resources.Resource)

// A dropIn replaces realSort. A queue keeps one, with the partition's resources as columns.
type dropIn struct {
	columns resource.Columns
	list    yunikorn.AppList
	vector  yunikorn.Vector
	order   []int
}

func (d *dropIn) sort(apps []*objects.Application, guaranteed *resources.Resource) error {
	if err := yunikorn.LoadVector(&d.vector, d.columns, cmp.Or(guaranteed, resources.Zero).Resources); err != nil {
		return err
	}
	err := d.list.Load(d.vector, len(apps), func(i int) (yunikorn.App, error) {
		err := yunikorn.LoadVector(&d.vector, d.columns, apps[i].GetAllocatedResource().Resources)
		return yunikorn.App{Allocated: d.vector, Priority: apps[i].GetAskMaxPriority()}, err
	})
	d.order = d.list.AppendOrder(d.order[:0], yunikorn.Policy{}) // empty after an error
	unsorted := slices.Clone(apps)
	for to, from := range d.order {
		apps[to] = unsorted[from]
	}
	return err
}

// plainFix needs no schedkern: it computes each application's keys once.
func plainFix(apps []*objects.Application, guaranteed *resources.Resource) {
	type keyed struct {
		app      *objects.Application
		shares   []float64
		priority int32
	}
	all := make([]keyed, len(apps))
	for i, app := range apps {
		all[i] = keyed{app, resources.GetShares(app.GetAllocatedResource(), guaranteed), app.GetAskMaxPriority()}
	}
	slices.SortStableFunc(all, func(a, b keyed) int {
		return cmp.Or(compareShares(a.shares, b.shares), cmp.Compare(b.priority, a.priority))
	})
	for i := range all {
		apps[i] = all[i].app
	}
}

//go:linkname compareShares github.com/apache/yunikorn-core/pkg/common/resources.compareShares
func compareShares(left, right []float64) int

var podShapes = []props.Resources{
	{"vcore": 500, "memory": 1 << 29, "pods": 1},
	{"vcore": 2000, "memory": 8 << 30, "pods": 1},
	{"vcore": 1000, "memory": 16 << 30, "pods": 1},
	{"vcore": 8000, "memory": 32 << 30, "gpu": 1, "pods": 1},
}

var guarantee = props.Resources{"vcore": 6_400_000, "memory": 25 << 40, "gpu": 800, "pods": 11_000}

func newDropIn() *dropIn {
	columns, err := resource.NewColumns("vcore", "memory", "gpu", "pods")
	must(err)
	return &dropIn{columns: columns}
}

// applications each wait for a pod, and run up to 15 of each of two shapes. Some tie.
func applications(r *rand.Rand, n int) []*objects.Application {
	root, err := objects.NewConfiguredQueue(configs.QueueConfig{Name: "root"}, nil, true, nil)
	must(err)
	apps := make([]*objects.Application, n)
	for i := range apps {
		id := strconv.Itoa(i)
		apps[i] = objects.NewApplication(&si.AddApplicationRequest{ApplicationID: id}, security.UserGroup{User: "user"}, nil, "")
		apps[i].SetQueue(root)
		must(apps[i].AddAllocationAsk(newAllocation(props.Task{Name: "waiting", Job: id, Request: podShapes[0], Priority: r.Int32N(3)}, "", "")))
		for _, name := range []string{"a", "b"} {
			pods := resources.Multiply(newResource(podShapes[r.IntN(len(podShapes))]), r.Int64N(16))
			apps[i].AddAllocation(objects.NewAllocationFromSI(&si.Allocation{AllocationKey: name, ApplicationID: id, NodeID: "node", ResourcePerAlloc: pods.ToProto()}))
		}
	}
	return apps
}

func TestDropInSortsAsYuniKornDoes(t *testing.T) {
	r, d := rand.New(rand.NewPCG(1, 1)), newDropIn()
	all := applications(r, 300)
	totals := []*resources.Resource{newResource(guarantee), newResource(props.Resources{"vcore": 9000, "memory": 1 << 40, "gpu": 0}), nil}
	for round := range 60 {
		r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		apps, total := all[:r.IntN(len(all))], totals[round%len(totals)]
		want, got, plain := slices.Clone(apps), slices.Clone(apps), slices.Clone(apps)
		realSort(want, total)
		if err := d.sort(got, total); err != nil || !slices.Equal(got, want) {
			t.Fatalf("round %d: the drop-in's order differs, or it fails: %v", round, err)
		}
		if plainFix(plain, total); !slices.Equal(plain, want) {
			t.Fatalf("round %d: the plain fix's order differs", round)
		}
	}
}

func BenchmarkSortApplications(b *testing.B) {
	r, d, total := rand.New(rand.NewPCG(1, 1)), newDropIn(), newResource(guarantee)
	apps := applications(r, 1000)
	for _, impl := range []struct {
		name string
		sort func([]*objects.Application, *resources.Resource)
	}{
		{"real", realSort},
		{"plain", plainFix},
		{"dropin", func(apps []*objects.Application, total *resources.Resource) { must(d.sort(apps, total)) }},
	} {
		b.Run("impl="+impl.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				// YuniKorn takes them from a map, in a new order each time.
				r.Shuffle(len(apps), func(i, j int) { apps[i], apps[j] = apps[j], apps[i] })
				impl.sort(apps, total)
			}
		})
	}
}
