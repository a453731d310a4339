package storm

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/resource"
)

// Columns is the layout of a vector: "memory", then "cpu", then the generic
// resources in id order. Quotients are added in that order, which fixes their
// rounding. Convert a map with [resource.Load].
type Columns struct {
	resource.Columns
	basic int // the columns before the first generic one
}

// NewColumns lays out the named resources, passing over repeats. It refuses
// more than [kernels.MaxResources] with [kernels.ErrTooLarge].
func NewColumns(names ...string) (Columns, error) {
	var basic []string
	for _, name := range []string{"memory", "cpu"} {
		if slices.Contains(names, name) {
			basic = append(basic, name)
		}
	}
	sorted := slices.SortedFunc(slices.Values(names), CompareIDs)
	columns, err := resource.NewColumns(slices.Concat(basic, sorted)...)
	if err != nil {
		return Columns{}, err
	}
	return Columns{columns, len(basic)}, nil
}

// Availability returns the average and the least of the percentages of total
// that available makes up, over the resources whose total is not 0. Both are
// 100 if there is none.
//
// Only generic entries of available may be negative. More of a resource than
// its total is refused with [ErrExceedsTotal], and any other bad number or length
// with [kernels.ErrOutOfRange].
func (c Columns) Availability(total, available []float64) (average, minimum float64, err error) {
	if !c.isVector(total) || len(available) != len(total) {
		return 0, 0, kernels.ErrOutOfRange
	}
	sum, least, counted, exceeds := 0.0, 1.0, 0.0, false
	for i, a := range available {
		if !isAmount(math.Abs(a)) || a < 0 && i < c.basic {
			return 0, 0, kernels.ErrOutOfRange
		}
		exceeds = exceeds || a > total[i]
		if total[i] != 0 {
			q := a / total[i]
			sum, least, counted = sum+q, min(least, q), counted+1
		}
	}
	average, minimum = sum*100/counted, least*100
	switch {
	case exceeds:
		return 0, 0, ErrExceedsTotal
	case counted == 0:
		return 100, 100, nil
	case math.IsInf(min(average, minimum), -1):
		return 0, 0, kernels.ErrOutOfRange
	}
	return average, minimum, nil
}

func (c Columns) equal(other Columns) bool {
	for i := range c.Len() {
		if c.Name(i) != other.Name(i) {
			return false
		}
	}
	return c.Len() == other.Len()
}

// checkRows refuses a list that passes its own limit or [MaxCells].
func (c Columns) checkRows(n int, what, name string, limit int) error {
	switch {
	case n < 0:
		return fmt.Errorf("%w: %d %s", kernels.ErrOutOfRange, n, what)
	case n > limit:
		return tooMany(what, name, int64(limit))
	case n*c.Len() > MaxCells:
		return tooMany("amounts in all "+what, "MaxCells", MaxCells)
	}
	return nil
}

func isAmount(x float64) bool { return x >= 0 && x <= math.MaxFloat64 }

// isWhole reports whether x is one of the amounts that add exactly in any order.
func isWhole(x float64) bool { return x >= 0 && x < 1<<53 && x == math.Trunc(x) }

func (c Columns) isVector(v []float64) bool { return len(v) == c.Len() && all(v, isAmount) }

func all(v []float64, ok func(float64) bool) bool {
	for _, x := range v {
		if !ok(x) {
			return false
		}
	}
	return true
}
