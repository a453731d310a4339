package drfref

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// FillIn is a pool and, for each job, the demand of one of its endless tasks.
type FillIn struct {
	Total   Resources
	Demands []Resources
}

// FillOut gives each job's number of tasks at two moments.
type FillOut struct {
	AtFirstRetirement, AtEnd []int
}

// Fill runs progressive filling under a job order, such as [JobOrder]. The
// lowest job, the earliest on a tie, gets one task, or retires if the task does
// not fit into what is free, until all jobs have retired.
func Fill(in FillIn, order func(JobOrderIn) (OrderOut, error)) (FillOut, error) {
	if err := checkVectors(append(slices.Clone(in.Demands), in.Total)...); err != nil {
		return FillOut{}, err
	}
	out := FillOut{AtEnd: make([]int, len(in.Demands))}
	held := make([]Resources, len(in.Demands))
	var active []int
	for job, demand := range in.Demands {
		if Volcano2020.share(in.Total, demand) == 0 {
			return FillOut{}, fmt.Errorf("%w: the tasks of job %d take no share of the pool", kernels.ErrOutOfRange, job)
		}
		active = append(active, job)
	}
	var used Resources
	for placed := 0; len(active) > 0; {
		job, err := lowest(in.Total, held, active, order)
		if err != nil {
			return FillOut{}, err
		}
		if wanted := plus(used, in.Demands[job]); fits(wanted, in.Total) {
			used, held[job] = wanted, plus(held[job], in.Demands[job])
			out.AtEnd[job]++
			placed++
		} else {
			if len(active) == len(in.Demands) {
				out.AtFirstRetirement = slices.Clone(out.AtEnd)
			}
			active = slices.DeleteFunc(active, func(other int) bool { return other == job })
		}
		if err := checkLimit("tasks fit", placed, "MaxItems", kernels.MaxItems); err != nil {
			return FillOut{}, err
		}
	}
	return out, nil
}

func lowest(total Resources, held []Resources, jobs []int, order func(JobOrderIn) (OrderOut, error)) (int, error) {
	best := jobs[0]
	for _, job := range jobs[1:] {
		out, err := order(JobOrderIn{total, held[job], held[best]})
		if err != nil {
			return 0, err
		}
		if out.Order < 0 {
			best = job
		}
	}
	return best, nil
}

func fits(wanted, total Resources) bool {
	for name, amount := range wanted {
		if limit, listed := total[name]; amount > limit && (listed || !isScalar(name)) {
			return false
		}
	}
	return true
}
