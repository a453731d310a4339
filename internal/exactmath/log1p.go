package exactmath

import "math"

// Log1p returns the natural logarithm of 1 + float64(n), for n ≥ 0.
//
// The method and coefficients are fdlibm's, and the result has the bits of
// Java's Math.log1p and of an unfused [math.Log1p]. A whole argument needs none
// of their special cases: below 2⁵³ the sum with 1 is exact, so there is no
// rounding error to add back.
func Log1p(n int64) float64 {
	if n < 1<<53 {
		n++
	}
	k, f := splitAtSqrt2(float64(n))

	// With s = f/(2+f), log(1+f) = 2s + s·r, where r is a series in s².
	const (
		c1 = 6.666666666666735130e-01
		c2 = 3.999999999940941908e-01
		c3 = 2.857142874366239149e-01
		c4 = 2.222219843214978396e-01
		c5 = 1.818357216161805012e-01
		c6 = 1.531383769920937332e-01
		c7 = 1.479819860511658591e-01
	)
	s := f / (2 + f)
	z := s * s
	r := float64(z * c7)
	r = float64(z * (c6 + r))
	r = float64(z * (c5 + r))
	r = float64(z * (c4 + r))
	r = float64(z * (c3 + r))
	r = float64(z * (c2 + r))
	r = float64(z * (c1 + r))

	// ln 2 comes in two parts, the first so short that k times it is exact.
	const (
		ln2High = 6.93147180369123816490e-01
		ln2Low  = 1.90821492927058770002e-10
	)
	halfSquare := float64(0.5 * f * f)
	tail := float64(s*(halfSquare+r)) + float64(k*ln2Low)
	return float64(k*ln2High) - ((halfSquare - tail) - f)
}

// splitAtSqrt2 writes x ≥ 1 as 2ᵏ·(1+f), with 1+f in [√½, √2). Subtracting the
// bits of √½ borrows from the exponent just when the mantissa is below that of
// √2, which spares a branch that no predictor could learn.
func splitAtSqrt2(x float64) (k, f float64) {
	const sqrtHalfBits, mantissaBits = 0x3FE6A09E667F3BCD, 52
	bits := math.Float64bits(x)
	exponent := int64(bits-sqrtHalfBits) >> mantissaBits
	return float64(exponent), math.Float64frombits(bits-uint64(exponent)<<mantissaBits) - 1
}
