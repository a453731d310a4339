package exactmath

import "math"

// Exp returns e**x, within about two units in the last place.
//
// The method is that of N. Shibata, "Efficient evaluation methods of elementary
// functions suitable for SIMD computation" (2010), which [math.Exp] follows on
// amd64. Every rounding is pinned to where it falls on such a processor with
// FMA, so that answers recorded on one hold on all others.
func Exp(x float64) float64 {
	const (
		overflow  = 7.09782712893384e+02
		underflow = -746
		ln2High   = 0.69314718055966295651160180568695068359375 // short enough for exact products
		ln2Low    = math.Ln2 - ln2High
	)
	switch {
	case math.IsNaN(x):
		return x
	case x > overflow:
		return math.Inf(1)
	case x < underflow:
		return 0
	}

	// x = k·ln 2 + 16r, which leaves r small enough for a short Taylor series.
	k := math.RoundToEven(x * math.Log2E)
	r := math.FMA(-k, ln2Low, math.FMA(-k, ln2High, x)) / 16
	series := 1.0 / 40320
	for _, c := range [...]float64{1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1} {
		series = math.FMA(series, r, c)
	}

	// Square 1+y four times, keeping the 1 apart so that y loses no digits.
	y := float64(r * series)
	for range 3 {
		y = float64(y * (y + 2))
	}
	return math.Ldexp(math.FMA(y, y+2, 1), int(k))
}
