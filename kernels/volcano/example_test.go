package volcano_test

import (
	"fmt"
	"log"

	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/volcano"
)

func ExampleDivider() {
	columns, err := resource.NewColumns("cpu", "gpu")
	if err != nil {
		log.Fatal(err)
	}
	claims := []volcano.Claim{
		{Weight: 1, Request: []int64{10_000, 8000}},
		{Weight: 3, Request: []int64{500_000, 8000}, Capability: []int64{volcano.Unlimited, 2000}},
	}
	divider, err := volcano.NewDivider(columns, claims, isa.Best)
	if err != nil {
		log.Fatal(err)
	}
	deserved, err := divider.AppendDeserved(nil, []int64{100_000, 8000})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f %.0f\n", deserved[:2], deserved[2:])
	// Output: [10000 6000] [90000 2000]
}

func ExampleHierarchy() {
	const root, research, production = 0, 1, 2
	h, err := volcano.NewHierarchy([]int64{10},
		[]volcano.Queue{{Parent: -1, Weight: 1}, {Parent: root, Weight: 1}, {Parent: root, Weight: 2}},
		[]volcano.Job{
			{Queue: research, Allocated: []int64{2}, Request: []int64{9}},
			{Queue: production, Allocated: []int64{3}, Request: []int64{9}},
		}, isa.Best)
	if err != nil {
		log.Fatal(err)
	}
	order, _ := h.CompareQueues(research, production)
	fmt.Println(h.QueueShare(research), h.QueueShare(production), order)

	if err := h.Allocate(1, []int64{2}); err != nil {
		log.Fatal(err)
	}
	order, _ = h.CompareQueues(research, production)
	fmt.Println(h.QueueShare(research), h.QueueShare(production), order)
	// Output:
	// 0.2 0.3 1
	// 0.2 0.5 -1
}
