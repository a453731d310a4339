package yarn_test

import (
	"fmt"
	"log"

	"github.com/schedkern/schedkern/kernels/yarn"
)

func ExamplePolicy_Compare() {
	small := &yarn.App{Used: 4096, Pending: 4096, Seq: 1}
	large := &yarn.App{Used: 5120, Pending: 102400, Seq: 2}
	fmt.Println(yarn.Policy{}.Compare(small, large))
	fmt.Println(yarn.Policy{SizeBasedWeight: true}.Compare(small, large))
	// Output:
	// -1
	// 1
}

// Four containers of 1 GB go, one by one, to whoever holds the least.
func ExampleQueue() {
	apps := []yarn.App{
		{Used: 2048, Pending: 8192, Seq: 1},
		{Used: 0, Pending: 8192, Seq: 2},
		{Used: 1024, Pending: 8192, Seq: 3},
	}
	q, err := yarn.NewQueue(yarn.Policy{}, apps)
	if err != nil {
		log.Fatal(err)
	}
	for i := range apps {
		if err := q.Add(i); err != nil {
			log.Fatal(err)
		}
	}
	for range 4 {
		i := q.Head()
		used, pending, _ := q.Memory(i)
		if err := q.Update(i, used+1024, pending-1024); err != nil {
			log.Fatal(err)
		}
		fmt.Println("serve", i)
	}
	fmt.Println("preempt", q.AppendPreemptionOrder(nil))
	// Output:
	// serve 1
	// serve 1
	// serve 2
	// serve 0
	// preempt [0 2 1]
}

// A scheduler keeps one Queue, and loads each snapshot into it from its own records.
func ExampleQueue_Load() {
	type application struct {
		name       string
		id         int32
		held, asks map[string]uint32
	}
	snapshot := []application{
		{"etl", 1, map[string]uint32{"memory": 4096}, map[string]uint32{"memory": 1024}},
		{"report", 2, map[string]uint32{"memory": 1024}, nil},
	}

	var q yarn.Queue
	err := q.Load(yarn.Policy{}, len(snapshot), func(i int) (used, pending int64, s yarn.Submission, err error) {
		a := &snapshot[i]
		return int64(a.held["memory"]), int64(a.asks["memory"]), yarn.Submission{Seq: int64(a.id)}, nil
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := q.Add(0, 1); err != nil {
		log.Fatal(err)
	}
	fmt.Println("serve", snapshot[q.Head()].name)
	// Output: serve report
}
