// Package drfref is the reference for dominant resource fairness: a plain
// version of each kernel, written to be read beside docs/kernels/drf.md. It
// owns the input and output types of the drf cases. Schedulers should use
// package drf, which gives the same answers.
//
// # Goroutines
//
// No function changes its input, so goroutines may share inputs.
package drfref

import (
	"cmp"
	"fmt"
	"maps"
	"math"

	"github.com/schedkern/schedkern/kernels"
)

// ErrInsufficient refuses to take more from a holding than it has.
const ErrInsufficient kernels.Refusal = "insufficient"

// MaxAmounts limits the size of a case in dense form: the number of its resources
// times that of its jobs, its events or its candidates.
const MaxAmounts = 1 << 26

// Resources gives an amount for each name: millicores of "cpu", bytes of
// "memory", and thousandths of any other resource, which is called a scalar.
type Resources map[string]float64

const (
	cpu    = "cpu"
	memory = "memory"
)

func isScalar(name string) bool { return name != cpu && name != memory }

// plus returns the sum of two vectors. It lists what either lists.
func plus(held, request Resources) Resources {
	sum := Resources{}
	maps.Copy(sum, held)
	sum.add(request)
	return sum
}

func (r Resources) add(more Resources) {
	for name, amount := range more {
		r[name] += amount
	}
}

// take returns what is left of a holding after a request is taken from it.
func (rule Rule) take(held, request Resources) (Resources, error) {
	left := Resources{}
	maps.Copy(left, held)
	for name, amount := range request {
		if !rule.mayTake(name, held[name], amount) {
			return nil, ErrInsufficient
		}
		left[name] -= amount
	}
	return left, nil
}

// checkVectors refuses the vectors of a case if together they name too many
// resources, or else if an amount is negative or not finite.
func checkVectors(vectors ...Resources) error { return checkCase(0, vectors) }

// checkCase is [checkVectors] for a case whose longest list has so many items.
func checkCase(items int, vectors []Resources) error {
	names := map[string]bool{}
	var err error
	for _, vector := range vectors {
		for name, amount := range vector {
			names[name] = true
			if err == nil && (amount < 0 || math.IsNaN(amount) || math.IsInf(amount, 0)) {
				err = fmt.Errorf("%w: %v of resource %q", kernels.ErrOutOfRange, amount, name)
			}
		}
	}
	return cmp.Or(
		checkLimit("resources", len(names), "MaxResources", kernels.MaxResources),
		checkLimit("items in a list", items, "MaxItems", kernels.MaxItems),
		checkLimit("items in a list times resources", items*len(names), "MaxAmounts", MaxAmounts),
		err,
	)
}

func checkLimit(what string, count int, name string, limit int) error {
	if count > limit {
		return fmt.Errorf("%w: more than %s (%d) %s", kernels.ErrTooLarge, name, limit, what)
	}
	return nil
}

func checkWeight(weight int64) error {
	if weight < 0 {
		return fmt.Errorf("%w: weight %d", kernels.ErrOutOfRange, weight)
	}
	return nil
}

// checkShares refuses an answer that no case file could hold.
func checkShares(shares ...float64) error {
	for _, s := range shares {
		if math.IsInf(s, 0) {
			return fmt.Errorf("%w: a share overflows", kernels.ErrOutOfRange)
		}
	}
	return nil
}

func errRepeatedJob(id string) error {
	return fmt.Errorf("%w: two jobs have the id %q", kernels.ErrOutOfRange, id)
}
