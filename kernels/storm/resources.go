package storm

import (
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/resource"
)

// Resources is the layout of a vector: "memory", then "cpu", then the generic
// resources in id order. Quotients are added in that order, which fixes their
// rounding. Convert a map with [resource.Append].
type Resources struct {
	resource.Columns
	basic int // the columns before the first generic one
}

// NewResources lays out the named resources, passing over repeats. It refuses
// more than [kernels.MaxResources].
func NewResources(names ...string) (Resources, error) {
	var basic []string
	for _, name := range []string{"memory", "cpu"} {
		if slices.Contains(names, name) {
			basic = append(basic, name)
		}
	}
	sorted := slices.SortedFunc(slices.Values(names), CompareIDs)
	columns, err := resource.NewColumns(slices.Concat(basic, sorted)...)
	if err != nil {
		return Resources{}, err
	}
	return Resources{columns, len(basic)}, nil
}

// Availability returns the average and the least of the percentages of total
// that available makes up, over the resources whose total is not 0. Both are
// 100 if there is none.
//
// Only generic entries of available may be negative. More of a resource than
// its total is refused with [ErrExceedsTotal].
func (r Resources) Availability(total, available []float64) (average, minimum float64, err error) {
	if !r.isVector(total) || len(available) != len(total) {
		return 0, 0, kernels.ErrOutOfRange
	}
	sum, least, counted, exceeds := 0.0, 1.0, 0.0, false
	for i, a := range available {
		if !isAmount(math.Abs(a)) || a < 0 && i < r.basic {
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

func (r Resources) equal(other Resources) bool {
	for i := range r.Len() {
		if r.Name(i) != other.Name(i) {
			return false
		}
	}
	return r.Len() == other.Len()
}

func isAmount(x float64) bool { return x >= 0 && x <= math.MaxFloat64 }

// isWhole reports whether x is one of the amounts that add exactly in any order.
func isWhole(x float64) bool { return x >= 0 && x < 1<<53 && x == math.Trunc(x) }

func (r Resources) isVector(v []float64) bool { return len(v) == r.Len() && all(v, isAmount) }

func all(v []float64, ok func(float64) bool) bool {
	for _, x := range v {
		if !ok(x) {
			return false
		}
	}
	return true
}

// A scale scores objects against one total, for one request.
//
// Reversing the sign of a divisor gives the same bits as reversing that of the
// amount, and dividing by infinity adds a zero, which changes no sum. So the
// rules for unrequested and absent resources cost nothing per object.
type scale struct {
	divisors []float64
	counted  float64 // resources whose total is not 0
}

func (s *scale) set(total, request []float64, basic int) {
	s.counted = 0
	for i, t := range total {
		if t == 0 {
			t = math.Inf(1)
		} else {
			s.counted++
		}
		if i >= basic && request[i] == 0 {
			t = -t
		}
		s.divisors[i] = t
	}
}

func (s *scale) score(available []float64) float64 {
	if s.counted == 0 {
		return 100
	}
	sum := 0.0
	for i, d := range s.divisors {
		sum += available[i] / d
	}
	return sum * 100 / s.counted
}

// A matrix holds vectors end to end.
type matrix struct {
	cells []float64
	width int
}

func newMatrix(rows, width int) matrix { return matrix{make([]float64, rows*width), width} }

func (m matrix) row(i int) []float64 { return m.cells[i*m.width:][:m.width] }

// rows returns the n rows from first on. They share m's memory.
func (m matrix) rows(first, n int) matrix {
	return matrix{m.cells[first*m.width:][:n*m.width], m.width}
}

// sumInto adds up each column from 0, in row order. It takes two columns at a
// time, so that one's additions need not wait for the other's.
func (m matrix) sumInto(total []float64) {
	for left := 0; left < m.width; left += 2 {
		right := min(left+1, m.width-1)
		a, b := 0.0, 0.0
		for row := 0; row < len(m.cells); row += m.width {
			a += m.cells[row+left]
			b += m.cells[row+right]
		}
		total[left], total[right] = a, b
	}
}
