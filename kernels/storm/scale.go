package storm

import (
	"math"

	"github.com/schedkern/schedkern/internal/scratch"
)

// A scale scores objects against one total, for one request.
//
// Reversing the sign of a divisor gives the same bits as reversing that of the
// amount, and dividing by infinity adds a zero, which changes no sum. So the
// rules for unrequested and absent resources cost nothing per object.
type scale struct {
	basic    int
	divisors []float64
	weights  []float64 // their reciprocals, padded
	counted  float64   // resources whose total is not 0
}

// Objects are compared by estimate, and by score only in a near tie. An
// estimate is the sum of the quotients, with products by reciprocals in place of
// the divisions.
//
// No quotient exceeds 1 in size, and there are at most 64. So either sum, in any
// order and fused or not, is within 64·64·2⁻⁵³ + 64·2⁻⁵⁰ of the true one, and the
// two are within 2⁻³⁹ of each other. Sums that differ by 2⁻⁴⁴ stay apart when
// they are scaled to scores. Estimates further apart than nearTie thus order
// as the scores do, with nearly a factor of two to spare.
const nearTie = 0x1p-37

func (s *scale) reset(columns Columns) {
	*s = scale{basic: columns.basic, divisors: scratch.Zeroed(s.divisors, columns.Len()), weights: scratch.Zeroed(s.weights, columns.width())}
}

func (s *scale) set(total, request []float64) {
	counted, overflow := 0, false
	for i, t := range total[:len(s.divisors)] {
		if t == 0 {
			t = math.Inf(1)
		} else {
			counted++
		}
		overflow = overflow || t < 0x1p-1023
		if i >= s.basic && request[i] == 0 {
			t = -t
		}
		s.divisors[i], s.weights[i] = t, 1/t
	}
	s.counted = float64(counted)
	if overflow {
		clear(s.weights) // a total too small to invert makes every comparison a near tie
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
