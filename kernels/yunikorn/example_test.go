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
