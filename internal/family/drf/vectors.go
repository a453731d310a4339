package drf

import (
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
)

type resources = drfref.Resources

const (
	cpu    = "cpu"
	memory = "memory"
)

func isScalar(name string) bool { return name != cpu && name != memory }

// sum adds vectors in order, from 0.
func sum(vectors ...resources) resources {
	total := resources{}
	for _, vector := range vectors {
		add(total, vector, 1)
	}
	return total
}

func add(dst, vector resources, times float64) {
	for name, amount := range vector {
		dst[name] += float64(times * amount)
	}
}

// exact reports whether all sums and differences of the vectors are free of
// rounding: their amounts are whole, and add up to less than 2⁵³.
func exact(vectors ...resources) bool {
	return !lists.AnyValue(func(amount float64) bool { return amount != math.Trunc(amount) }, vectors...) &&
		!lists.AnyValue(func(amount float64) bool { return amount >= 1<<53 }, sum(vectors...))
}

func inDebt(held resources) bool {
	return lists.AnyValue(func(amount float64) bool { return amount < 0 }, held)
}

func openingHolding(job drfref.LedgerJob) resources {
	held := resources{}
	for _, task := range job.Tasks {
		if slices.Contains([]drfref.Status{drfref.Running, drfref.Bound, drfref.Binding, drfref.Allocated}, task.Status) {
			add(held, task.Request, 1)
		}
	}
	return held
}

// ledgerVectors returns every vector of an input but its nodes.
func ledgerVectors(in drfref.LedgerIn) []resources {
	vectors := lists.Map(in.Events, func(event drfref.Event) resources { return event.Request })
	for _, job := range in.Jobs {
		vectors = append(vectors, lists.Map(job.Tasks, func(task drfref.Task) resources { return task.Request })...)
	}
	return vectors
}

// victimsVectors returns every vector of an input but its total.
func victimsVectors(in drfref.VictimsIn) []resources {
	held := lists.Map(in.Jobs, func(job drfref.Job) resources { return job.Allocated })
	requests := lists.Map(in.Candidates, func(c drfref.Claim) resources { return c.Request })
	return slices.Concat(held, requests, []resources{in.Preemptor.Request})
}
