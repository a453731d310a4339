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

// A scheduler loads each cycle's queues from its own records, into memory that it keeps.
func ExampleDivider_Load() {
	type queueInfo struct {
		weight              int32
		request, capability map[string]float64
	}
	queues := []queueInfo{
		{1, map[string]float64{"cpu": 90_000, "gpu": 8000}, map[string]float64{"cpu": 10_000}},
		{3, map[string]float64{"cpu": 500_000, "gpu": 8000}, nil},
	}
	columns, err := resource.NewColumns("cpu", "gpu")
	if err != nil {
		log.Fatal(err)
	}
	divider, err := volcano.NewDivider(columns, nil, isa.Best)
	if err != nil {
		log.Fatal(err)
	}
	var request, capability []int64
	err = divider.Load(len(queues), func(i int) (_ volcano.Claim, err error) {
		q := &queues[i]
		if request, err = resource.Load(request, columns, q.request); err == nil {
			capability, err = volcano.LoadCapability(capability, columns, q.capability)
		}
		return volcano.Claim{Weight: int64(q.weight), Request: request, Capability: capability}, err
	})
	if err != nil {
		log.Fatal(err)
	}
	deserved, err := divider.AppendDeserved(nil, []int64{100_000, 8000})
	fmt.Printf("%.0f %.0f %v\n", deserved[:2], deserved[2:], err)
	// Output: [10000 2000] [90000 6000] <nil>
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
