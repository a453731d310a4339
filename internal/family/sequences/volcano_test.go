package sequences

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
)

func cpuAndGPU(v []int64) volcanoref.Resources { return volcanoref.Resources{"cpu": v[0], "gpu": v[1]} }

var (
	hierarchyTotal  = []int64{24, 12} // little enough to be exhausted and freed often
	hierarchyQueues = []volcano.Queue{{Parent: -1}, {Weight: 2}, {Weight: 1}, {Parent: 1, Weight: 3}, {Parent: 1}}
	hierarchyHomes  = []int{3, 3, 4, 2, 1} // the queue of each job
)

type hierarchyCall struct {
	Method     string
	Job, Queue int
	CPU, GPU   int64
}

// A hierarchyPair is a hierarchy and the state from which the reference recomputes it.
type hierarchyPair struct {
	fast   *volcano.Hierarchy
	total  []int64
	queues []volcano.Queue
	jobs   []volcano.Job
}

func idleJobs() (jobs []volcano.Job) {
	for _, queue := range hierarchyHomes {
		jobs = append(jobs, volcano.Job{Queue: queue, Allocated: []int64{0, 0}, Request: []int64{8, 8}})
	}
	return jobs
}

func (p *hierarchyPair) do(c hierarchyCall) (err error) {
	j := c.Job % len(p.jobs)
	job, amounts := &p.jobs[j], []int64{c.CPU, c.GPU}
	switch c.Method {
	case "Allocate":
		job.Allocated, err = []int64{job.Allocated[0] + c.CPU, job.Allocated[1] + c.GPU}, p.fast.Allocate(j, amounts)
	case "Deallocate":
		left := []int64{job.Allocated[0] - c.CPU, job.Allocated[1] - c.GPU}
		valid := min(left[0], left[1]) >= 0
		if err = refusedUnless(valid, p.fast.Deallocate(j, amounts)); valid {
			job.Allocated = left
		}
	case "SetRequest":
		job.Request = []int64{4 * c.CPU, 4 * c.GPU}
		err = p.fast.SetRequest(j, job.Request)
	case "SetJob", "MoveJob":
		next := volcano.Job{Queue: job.Queue, Allocated: []int64{3 * c.CPU, 3 * c.GPU}, Request: []int64{10, 8}}
		if c.Method == "MoveJob" {
			next.Queue = c.Queue
		}
		valid := next.Queue < len(p.queues)
		if err = refusedUnless(valid, p.fast.SetJob(j, next)); valid {
			*job = next
		}
	case "SetQueue":
		q := volcano.Queue{Parent: int(c.GPU), Weight: float64(c.CPU)}
		valid := q.Parent < c.Queue && c.Queue < len(p.queues)
		if err = refusedUnless(valid, p.fast.SetQueue(c.Queue, q)); valid {
			p.queues[c.Queue] = q
		}
	case "Load":
		p.total, p.jobs = []int64{6 * c.CPU, 6 * c.GPU}, append(p.jobs[j:], idleJobs()[:c.GPU]...)
		err = p.fast.Load(p.total, len(p.queues), volcanoItems(p.queues), len(p.jobs), volcanoItems(p.jobs))
	case "Reset":
		p.total, p.queues, p.jobs = hierarchyTotal, slices.Clone(hierarchyQueues), idleJobs()
		err = p.fast.Reset(p.total, p.queues, p.jobs)
	}
	return errors.Join(err, p.compare())
}

func volcanoItems[T volcano.Queue | volcano.Job | volcano.Claim](list []T) func(int) (T, error) {
	return func(i int) (T, error) { return list[i], nil }
}

func (p *hierarchyPair) compare() error {
	in := volcanoref.HDRFIn{Total: cpuAndGPU(p.total)}
	var got volcanoref.HDRFOut
	for i, q := range p.queues {
		in.Queues = append(in.Queues, volcanoref.Queue(q))
		got.Share, got.Saturated = append(got.Share, p.fast.QueueShare(i)), append(got.Saturated, p.fast.QueueSaturated(i))
	}
	for j, job := range p.jobs {
		in.Jobs = append(in.Jobs, volcanoref.Job{Queue: job.Queue, Allocated: cpuAndGPU(job.Allocated), Request: cpuAndGPU(job.Request)})
		in.Pairs = append(in.Pairs, [2]int{job.Queue, p.jobs[j/2].Queue})
		got.JobSaturated = append(got.JobSaturated, p.fast.JobSaturated(j))
	}
	for _, pair := range in.Pairs {
		got.Order = append(got.Order, must(p.fast.CompareQueues(pair[0], pair[1])))
	}
	return same(got, must(volcanoref.HDRF(in)))
}

func TestVolcanoHierarchy(t *testing.T) {
	follow(t, "Hierarchy", fields{
		"Method": methods("Reset", "Allocate", "Allocate", "Deallocate", "Deallocate", "SetRequest", "SetJob", "MoveJob", "SetQueue", "Load"),
		"Queue":  gen.IntRange(0, len(hierarchyQueues)),
		"Job":    gen.IntRange(0, len(hierarchyHomes)-1),
		"CPU":    gen.Int64Range(0, 4),
		"GPU":    gen.Int64Range(0, 2),
	}, func(seed int) func(hierarchyCall) error {
		fast := must(volcano.NewHierarchy(hierarchyTotal, hierarchyQueues, idleJobs(), setFor(seed)))
		return (&hierarchyPair{fast, hierarchyTotal, slices.Clone(hierarchyQueues), idleJobs()}).do
	})
}

type dividerCall struct {
	Method                      string
	Weight, CPU, GPU, Guarantee int64
	Total                       int64
}

// One Divider is given claims that come and go. The model is the list of them.
func TestVolcanoDivider(t *testing.T) {
	follow(t, "Divider", fields{
		"Method": methods("Clear", "Add", "Add", "Add", "Remove", "Load", "Set", "Divide"),
		"Weight": gen.Int64Range(-1, 3),
		"CPU":    gen.Int64Range(0, 60), "GPU": gen.Int64Range(0, 60),
		"Guarantee": gen.Int64Range(0, 20), "Total": gen.Int64Range(0, 100),
	}, func(seed int) func(dividerCall) error {
		divider := must(volcano.NewDivider(must(resource.NewColumns("cpu", "gpu")), nil, setFor(seed)))
		var claims []volcano.Claim
		return func(c dividerCall) (err error) {
			claim := volcano.Claim{Weight: c.Weight, Request: []int64{c.CPU, c.GPU}, Guarantee: []int64{c.Guarantee, 0}, Idle: c.CPU%8 == 0}
			switch c.Method {
			case "Set":
				queue := int(c.Total % 4)
				valid := c.Weight >= 0 && queue < len(claims)
				if err = refusedUnless(valid, divider.Set(queue, claim)); valid {
					claims[queue] = claim
				}
			case "Load":
				claims = append(claims[len(claims)/2:], claim)
				if err = refusedUnless(c.Weight >= 0, divider.Load(len(claims), volcanoItems(claims))); c.Weight < 0 {
					claims = nil
				}
			case "Add":
				more := append(slices.Clip(claims), claim)
				if err = refusedUnless(c.Weight >= 0, divider.Reset(more)); c.Weight >= 0 {
					claims = more
				}
			case "Remove":
				claims = claims[min(len(claims), 1):]
				err = divider.Reset(claims)
			case "Clear":
				claims, err = nil, divider.Reset(nil)
			}
			total := []int64{c.Total, 50}
			return errors.Join(err, compareDeserved(must(divider.AppendDeserved(nil, total)), total, claims))
		}
	})
}

func compareDeserved(got []float64, total []int64, claims []volcano.Claim) error {
	in := volcanoref.DeservedIn{Total: cpuAndGPU(total)}
	for _, c := range claims {
		in.Queues = append(in.Queues, volcanoref.Claim{Weight: c.Weight, Request: cpuAndGPU(c.Request), Guarantee: cpuAndGPU(c.Guarantee), Idle: c.Idle})
	}
	var want []float64
	for _, deserved := range must(volcanoref.Deserved(in)).Deserved {
		want = append(want, deserved["cpu"], deserved["gpu"])
	}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
		return fmt.Errorf("deserved %v, want %v", got, want)
	}
	return nil
}
