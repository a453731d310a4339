package drf_test

import (
	"fmt"
	"log"

	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/isa"
)

func Example() {
	pool, err := drf.NewPool(map[string]float64{"cpu": 9000, "memory": 18 << 30}, isa.Best)
	if err != nil {
		log.Fatal(err)
	}
	held, err := pool.Vector(map[string]float64{"cpu": 3000, "memory": 12 << 30})
	if err != nil {
		log.Fatal(err)
	}
	share, dominant := pool.Share(held)
	fmt.Printf("%.2f of the cluster's %s\n", share, pool.Name(dominant))
	// Output: 0.67 of the cluster's memory
}

func ExamplePool_AppendShares() {
	pool := must(drf.NewPool(map[string]float64{"cpu": 1000, "gpu": 8000}, isa.Best))
	fmt.Println(must(pool.AppendShares(nil, [][]float64{
		{100, 500, 0},   // the cpu of three jobs
		{2000, 1000, 0}, // and their GPUs
	})))
	// Output: [0.25 0.5 0]
}

func ExampleLedger() {
	pool := must(drf.NewPool(map[string]float64{"cpu": 1000, "memory": 1 << 30}, isa.Best))
	ledger := must(drf.NewLedger(pool, []drf.Job{{Held: []float64{200, 0}}, {Held: []float64{100, 0}}}, nil))
	fmt.Println(ledger.AppendJobOrder(nil))

	task := must(ledger.NewTask(1, []float64{100, 512 << 20}))
	ledger.Allocate(task)
	fmt.Println(ledger.AppendJobOrder(nil), ledger.JobShare(1))

	fmt.Println(ledger.Deallocate(task), ledger.JobShare(1))
	fmt.Println(ledger.Deallocate(task))
	// Output:
	// [1 0]
	// [0 1] 0.5
	// <nil> 0.1
	// insufficient
}

// A scheduler keeps the pool, the ledger and one buffer, and loads each cycle's snapshot into them.
func ExampleLedger_AppendVictims() {
	pool := must(drf.NewPool(map[string]float64{"cpu": 1000}, isa.Best))
	ledger := must(drf.NewLedger(pool, []drf.Job{{}, {Held: []float64{200}}}, nil))
	waiting := must(ledger.NewTask(0, []float64{100}))
	running := must(ledger.NewTask(1, []float64{100}))

	// Job 1 can lose one task and still be level with job 0, but not two.
	fmt.Println(must(ledger.AppendVictims(nil, waiting, []drf.Task{running, running})))
	// Output: [0]
}

// The example of the paper that introduced dominant resource fairness.
func ExampleFiller() {
	pool := must(drf.NewPool(map[string]float64{"cpu": 9, "memory": 18}, isa.Best))
	filler := must(drf.NewFiller(pool, [][]float64{{1, 4}, {3, 1}}))
	fmt.Println(must(filler.AppendCounts(nil, drf.WhenAllRetire)))
	// Output: [3 2]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
