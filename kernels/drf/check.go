package drf

import (
	"fmt"
	"math"

	"github.com/schedkern/schedkern/kernels"
)

// isAmount is false for NaN too.
func isAmount(amount float64) bool { return amount >= 0 && amount <= math.MaxFloat64 }

// check refuses a vector that must not enter any state. A short vector is in
// order: the amounts that it lacks are 0.
func (p *Pool) check(vector []float64) error {
	if len(vector) > len(p.resources) {
		return fmt.Errorf("%w: %d amounts for %d resources", kernels.ErrOutOfRange, len(vector), len(p.resources))
	}
	for r, amount := range vector {
		if !isAmount(amount) {
			return fmt.Errorf("%w: %v of resource %q", kernels.ErrOutOfRange, amount, p.Name(r))
		}
	}
	return nil
}

// copyChecked copies a vector over a row of zeros, and checks it in the same pass.
func (p *Pool) copyChecked(row, vector []float64) error {
	if len(vector) > len(p.resources) {
		return p.check(vector)
	}
	row = row[:len(vector)]
	for r, amount := range vector {
		if !isAmount(amount) {
			return p.check(vector)
		}
		row[r] = amount
	}
	return nil
}

func checkCount(n int, what string) error {
	switch {
	case n < 0:
		return fmt.Errorf("%w: %d %s", kernels.ErrOutOfRange, n, what)
	case n > kernels.MaxItems:
		return tooMany(what)
	}
	return nil
}

func errNoSuch(what string, i, n int) error {
	return fmt.Errorf("%w: %s %d of %d", kernels.ErrOutOfRange, what, i, n)
}

// These are made ahead, so that refusing does not allocate.
var (
	errTooManyCandidates = tooMany("candidates")
	errTooManyTasks      = tooMany("tasks fit")
)

func tooMany(what string) error {
	return fmt.Errorf("%w: more than MaxItems (%d) %s", kernels.ErrTooLarge, kernels.MaxItems, what)
}
