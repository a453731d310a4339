package yunikorn_test

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/yunikorn"
)

func ExampleCompare() {
	total := []int64{10, 10}
	a := yunikorn.Vector{Amounts: []int64{5, 1}} // shares 0.5, 0.1
	b := yunikorn.Vector{Amounts: []int64{2, 5}} // shares 0.5, 0.2
	fmt.Println(yunikorn.Compare(&a, &b, total))
	// Output: -1
}

func ExampleNewVector() {
	columns, _ := resource.NewColumns("cpu", "memory", "gpu")
	v, _ := yunikorn.NewVector(columns, map[string]int64{"cpu": 500, "gpu": 0})
	fmt.Printf("%v %03b\n", v.Amounts, v.ListedZeros)
	// Output: [500 0 0] 100
}

func ExampleSorter_AppendApps() {
	total := []int64{10}
	apps := []yunikorn.App{
		{Allocated: yunikorn.Vector{Amounts: []int64{5}}, Priority: 9},
		{Allocated: yunikorn.Vector{Amounts: []int64{2}}},
	}
	var sorter yunikorn.Sorter
	fmt.Println(sorter.AppendApps(nil, yunikorn.Policy{}, apps, total))
	fmt.Println(sorter.AppendApps(nil, yunikorn.Policy{PriorityFirst: true}, apps, total))
	// Output:
	// [1 0] <nil>
	// [0 1] <nil>
}

func ExampleSorter_AppendQueues() {
	queues := []yunikorn.Queue{
		{Allocated: []int64{5}, Guaranteed: yunikorn.Vector{Amounts: []int64{10}}},
		{Allocated: []int64{5}, FairMax: yunikorn.Vector{Amounts: []int64{20}}},
	}
	var sorter yunikorn.Sorter
	order, _ := sorter.AppendQueues(nil, yunikorn.Policy{}, queues)
	for _, i := range order {
		fmt.Println(i, queues[i].Share())
	}
	// Output:
	// 1 0.25
	// 0 0.5
}
