package drf

import (
	"math"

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
	for _, vector := range vectors {
		for _, amount := range vector {
			if amount != math.Trunc(amount) {
				return false
			}
		}
	}
	for _, amount := range sum(vectors...) {
		if amount >= 1<<53 {
			return false
		}
	}
	return true
}

func inDebt(held resources) bool {
	for _, amount := range held {
		if amount < 0 {
			return true
		}
	}
	return false
}

// shareOf is S as the laws speak of it, for a holding that is not in debt.
func shareOf(total, held resources) (s float64) {
	for name, amount := range held {
		switch limit, listed := total[name]; {
		case limit > 0:
			s = max(s, amount/limit)
		case amount > 0 && (listed || !isScalar(name)):
			s = max(s, 1)
		}
	}
	return s
}

func holds(task drfref.Task) bool {
	return task.Status == drfref.Running || task.Status == drfref.Bound ||
		task.Status == drfref.Binding || task.Status == drfref.Allocated
}

func openingHolding(job drfref.LedgerJob) resources {
	held := resources{}
	for _, task := range job.Tasks {
		if holds(task) {
			add(held, task.Request, 1)
		}
	}
	return held
}

// ledgerVectors returns every vector of an input but its nodes.
func ledgerVectors(in drfref.LedgerIn) []resources {
	var vectors []resources
	for _, job := range in.Jobs {
		for _, task := range job.Tasks {
			vectors = append(vectors, task.Request)
		}
	}
	for _, event := range in.Events {
		vectors = append(vectors, event.Request)
	}
	return vectors
}

// victimsVectors returns every vector of an input but its total.
func victimsVectors(in drfref.VictimsIn) []resources {
	vectors := []resources{in.Preemptor.Request}
	for _, job := range in.Jobs {
		vectors = append(vectors, job.Allocated)
	}
	for _, candidate := range in.Candidates {
		vectors = append(vectors, candidate.Request)
	}
	return vectors
}
