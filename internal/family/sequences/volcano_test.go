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
	Method   string
	Job      int
	CPU, GPU int64
}

// A hierarchyPair is a hierarchy and the jobs from which the reference recomputes it.
type hierarchyPair struct {
	fast *volcano.Hierarchy
	jobs []volcano.Job
}

func idleJobs() (jobs []volcano.Job) {
	for _, queue := range hierarchyHomes {
		jobs = append(jobs, volcano.Job{Queue: queue, Allocated: []int64{0, 0}, Request: []int64{8, 8}})
	}
	return jobs
}

func (p *hierarchyPair) do(c hierarchyCall) (err error) {
	job, amounts := &p.jobs[c.Job], []int64{c.CPU, c.GPU}
	switch c.Method {
	case "Allocate":
		job.Allocated, err = []int64{job.Allocated[0] + c.CPU, job.Allocated[1] + c.GPU}, p.fast.Allocate(c.Job, amounts)
	case "Deallocate":
		left := []int64{job.Allocated[0] - c.CPU, job.Allocated[1] - c.GPU}
		valid := min(left[0], left[1]) >= 0
		if err = refusedUnless(valid, p.fast.Deallocate(c.Job, amounts)); valid {
			job.Allocated = left
		}
	case "SetRequest":
		job.Request = []int64{4 * c.CPU, 4 * c.GPU}
		err = p.fast.SetRequest(c.Job, job.Request)
	case "Reset":
		p.jobs = idleJobs()
		err = p.fast.Reset(hierarchyTotal, hierarchyQueues, p.jobs)
	}
	return errors.Join(err, p.compare())
}

func (p *hierarchyPair) compare() error {
	in := volcanoref.HDRFIn{Total: cpuAndGPU(hierarchyTotal), Pairs: [][2]int{{1, 2}, {3, 4}, {4, 2}}}
	var got volcanoref.HDRFOut
	for i, q := range hierarchyQueues {
		in.Queues = append(in.Queues, volcanoref.Queue(q))
		got.Share, got.Saturated = append(got.Share, p.fast.QueueShare(i)), append(got.Saturated, p.fast.QueueSaturated(i))
	}
	for j, job := range p.jobs {
		in.Jobs = append(in.Jobs, volcanoref.Job{Queue: job.Queue, Allocated: cpuAndGPU(job.Allocated), Request: cpuAndGPU(job.Request)})
		got.JobSaturated = append(got.JobSaturated, p.fast.JobSaturated(j))
	}
	for _, pair := range in.Pairs {
		got.Order = append(got.Order, must(p.fast.CompareQueues(pair[0], pair[1])))
	}
	return same(got, must(volcanoref.HDRF(in)))
}

func TestVolcanoHierarchy(t *testing.T) {
	follow(t, "Hierarchy", fields{
		"Method": methods("Reset", "Allocate", "Allocate", "Deallocate", "Deallocate", "SetRequest"),
		"Job":    gen.IntRange(0, len(hierarchyHomes)-1),
		"CPU":    gen.Int64Range(0, 4),
		"GPU":    gen.Int64Range(0, 2),
	}, func(seed int) func(hierarchyCall) error {
		return (&hierarchyPair{must(volcano.NewHierarchy(hierarchyTotal, hierarchyQueues, idleJobs(), setFor(seed))), idleJobs()}).do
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
		"Method": methods("Clear", "Add", "Add", "Remove", "Remove", "Divide"),
		"Weight": gen.Int64Range(-1, 3),
		"CPU":    gen.Int64Range(0, 60), "GPU": gen.Int64Range(0, 60),
		"Guarantee": gen.Int64Range(0, 20), "Total": gen.Int64Range(0, 100),
	}, func(seed int) func(dividerCall) error {
		divider := must(volcano.NewDivider(must(resource.NewColumns("cpu", "gpu")), nil, setFor(seed)))
		var claims []volcano.Claim
		return func(c dividerCall) (err error) {
			switch c.Method {
			case "Add":
				more := append(slices.Clip(claims), volcano.Claim{Weight: c.Weight, Request: []int64{c.CPU, c.GPU}, Guarantee: []int64{c.Guarantee, 0}})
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
		in.Queues = append(in.Queues, volcanoref.Claim{Weight: c.Weight, Request: cpuAndGPU(c.Request), Guarantee: cpuAndGPU(c.Guarantee)})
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
