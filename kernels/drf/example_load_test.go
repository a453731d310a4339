package drf_test

import (
	"fmt"
	"log"

	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
)

type Job struct {
	Name      string
	Allocated map[string]int64
}

type Scheduler struct {
	pool   *drf.Pool // from drf.Volcano2026.NewPool; it turns resource names into columns
	ledger drf.Ledger
	vector []float64
	order  []int
}

func (s *Scheduler) orderJobs(jobs []Job) ([]int, error) {
	err := s.ledger.Load(s.pool, len(jobs), func(i int) (_ drf.Job, err error) {
		s.vector, err = resource.Load(s.vector, s.pool.Columns(), jobs[i].Allocated)
		return drf.Job{Held: s.vector}, err
	}, 0, nil) // no namespaces
	s.order = s.ledger.AppendJobOrder(s.order[:0])
	return s.order, err
}

func (s *Scheduler) setTotal(total map[string]int64) (err error) {
	if s.vector, err = resource.Load(s.vector, s.pool.Columns(), total); err != nil {
		return err
	}
	return s.pool.Load(s.vector)
}

func ExampleLedger_Load() {
	s := Scheduler{pool: must(drf.Volcano2026.NewPool(map[string]float64{"cpu": 0, "gpu": 0}, isa.Best))}
	jobs := []Job{{"train", map[string]int64{"cpu": 100, "gpu": 1000}}, {"serve", map[string]int64{"cpu": 200}}}
	for _, total := range []map[string]int64{{"cpu": 1000, "gpu": 2000}, {"cpu": 1000}} {
		if err := s.setTotal(total); err != nil {
			log.Fatal(err)
		}
		first := must(s.orderJobs(jobs))[0]
		fmt.Println(jobs[first].Name, s.ledger.JobShare(first))
	}
	// Output:
	// serve 0.2
	// train 0.1
}
