// Package cycle is the small scheduler of docs/use-the-kernels.md. It serves jobs
// by dominant resource fairness, and places their pods where they strand the
// least GPU.
package cycle

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/order"
)

// A Job wants any number of pods, each with CPU and a part of one GPU.
type Job struct {
	Name     string
	CPU, GPU int // in thousandths
}

// A Binding sends one pod of a job to a GPU of a node.
type Binding struct{ Job, Node, GPU int }

// A Scheduler holds all the memory that its cycles need.
type Scheduler struct {
	nodes   []frag.Node // as each cycle finds them
	cluster *frag.Cluster
	ledger  *drf.Ledger
	pods    []frag.Pod // by job
	tasks   []drf.Task // by job
	waiting order.Heap
}

// New checks its input and builds the kernels' state.
func New(nodes []frag.Node, jobs []Job) (*Scheduler, error) {
	total := map[string]float64{}
	for _, node := range nodes {
		total["cpu"] += float64(node.CPU())
		total["gpu"] += float64(node.Total())
	}
	pool, err := drf.NewPool(total, isa.Best)
	if err != nil {
		return nil, err
	}
	ledger, err := drf.NewLedger(pool, make([]drf.Job, len(jobs)), nil)
	if err != nil {
		return nil, err
	}

	s := &Scheduler{nodes: nodes, ledger: ledger}
	var typical []frag.Entry
	for i, job := range jobs {
		pod, err := frag.NewPod(int64(job.CPU), job.GPU, 1, "")
		if err != nil {
			return nil, fmt.Errorf("job %s: %w", job.Name, err)
		}
		task, err := ledger.NewTask(i, []float64{float64(job.CPU), float64(job.GPU)})
		if err != nil {
			return nil, fmt.Errorf("job %s: %w", job.Name, err)
		}
		s.pods, s.tasks = append(s.pods, pod), append(s.tasks, task)
		typical = append(typical, frag.Entry{Pod: pod, Freq: 1 / float64(len(jobs))})
	}
	table, err := frag.NewTable(typical)
	if err != nil {
		return nil, err
	}
	if s.cluster, err = frag.NewCluster(table, nodes, isa.Best); err != nil {
		return nil, err
	}
	return s, nil
}

// AppendCycle fills the cluster, and appends the bindings to dst.
func (s *Scheduler) AppendCycle(dst []Binding) ([]Binding, error) {
	if err := s.cluster.Reset(s.nodes); err != nil {
		return dst, err
	}
	s.ledger.Reset()
	s.waiting.Reset(len(s.pods))
	for job := range s.pods {
		s.waiting.Set(job, order.FloatKey(0))
	}

	for job := s.waiting.Min(); job >= 0; job = s.waiting.Min() {
		node, best := s.cluster.Best(&s.pods[job])
		if node < 0 {
			s.waiting.Remove(job)
			continue
		}
		if err := s.cluster.Place(node, &s.pods[job], best.GPU()); err != nil {
			return dst, err
		}
		s.ledger.Allocate(s.tasks[job])
		s.waiting.Set(job, order.FloatKey(s.ledger.JobShare(job)))
		dst = append(dst, Binding{job, node, best.GPU()})
	}
	return dst, nil
}
