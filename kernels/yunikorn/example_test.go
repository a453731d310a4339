package yunikorn_test

import (
	"fmt"
	"log"

	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/yunikorn"
)

func ExampleTotal_Compare() {
	columns, _ := resource.NewColumns("cpu", "memory")
	guaranteed, _ := yunikorn.NewVector(columns, map[string]int64{"cpu": 10, "memory": 10})
	a, _ := yunikorn.NewVector(columns, map[string]int64{"cpu": 5, "memory": 1}) // shares 0.5, 0.1
	b, _ := yunikorn.NewVector(columns, map[string]int64{"cpu": 2, "memory": 5}) // shares 0.5, 0.2

	total := yunikorn.NewTotal(guaranteed)
	fmt.Println(total.Compare(&a, &b))
	if err := a.Set(1, 3); err != nil {
		log.Fatal(err)
	}
	fmt.Println(total.Compare(&a, &b))
	// Output:
	// -1
	// 1
}

// A scheduler keeps the list and two buffers, and loads each cycle's applications into them.
func ExampleAppList() {
	type application struct {
		ID        string
		Allocated map[string]int64
		Priority  int32
	}
	guaranteed := map[string]int64{"cpu": 10, "memory": 10}
	apps := []application{
		{ID: "train", Allocated: map[string]int64{"cpu": 2, "memory": 5}},
		{ID: "serve", Allocated: map[string]int64{"cpu": 4}},
	}

	columns, _ := resource.NewColumns("cpu", "memory")
	var list yunikorn.AppList
	var total, allocated yunikorn.Vector
	if err := yunikorn.LoadVector(&total, columns, guaranteed); err != nil {
		log.Fatal(err)
	}
	err := list.Load(total, len(apps), func(i int) (yunikorn.App, error) {
		err := yunikorn.LoadVector(&allocated, columns, apps[i].Allocated)
		return yunikorn.App{Allocated: allocated, Priority: apps[i].Priority}, err
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, i := range list.AppendOrder(nil, yunikorn.Policy{}) {
		fmt.Println(apps[i].ID)
	}
	// Output:
	// serve
	// train
}

// cpu returns a vector with one resource.
func cpu(amount int64) (v yunikorn.Vector) {
	if err := v.Set(0, amount); err != nil {
		log.Fatal(err)
	}
	return v
}

func ExampleSorter_AppendAppOrder() {
	total := yunikorn.NewTotal(cpu(10))
	apps := []yunikorn.App{{Allocated: cpu(5), Priority: 9}, {Allocated: cpu(2)}}

	sorter, _ := yunikorn.NewSorter(isa.Best)
	fmt.Println(sorter.AppendAppOrder(nil, yunikorn.Policy{}, apps, total))
	fmt.Println(sorter.AppendAppOrder(nil, yunikorn.Policy{PriorityFirst: true}, apps, total))
	// Output:
	// [1 0] <nil>
	// [0 1] <nil>
}

func ExampleSorter_AppendQueueOrder() {
	queues := []yunikorn.Queue{
		{Allocated: cpu(5), Quota: yunikorn.NewQuota(cpu(10), cpu(20))},
		{Allocated: cpu(5), Quota: yunikorn.NewQuota(yunikorn.Vector{}, cpu(20))},
	}
	sorter, _ := yunikorn.NewSorter(isa.Best)
	order, _ := sorter.AppendQueueOrder(nil, yunikorn.Policy{}, queues)
	for _, i := range order {
		fmt.Println(i, queues[i].Quota.Share(&queues[i].Allocated))
	}
	// Output:
	// 1 0.25
	// 0 0.5
}
