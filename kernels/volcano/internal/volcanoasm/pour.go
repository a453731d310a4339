package volcanoasm

// An Entitlement is one queue's part in four resources. No amount is negative or NaN.
// The generator knows this layout.
type Entitlement struct {
	Deserved, Guarantee, Ceiling Quad
	Enough                       Quad // the least entitlement that meets the request
}

// A Round lists the queues that are still being served. Its slices have one
// length, which is not 0.
type Round struct {
	Open  []int32   // the queues, as indices of entitlements
	Parts []float64 // each one's weight over that of all

	// Pouring sets bit r where lane r of the queue's entitlement changed, and
	// where it is still not enough.
	Moved, Wanting []byte
}

// pourPortable defines [Round.Pour].
func (round *Round) pourPortable(given, remainder *Quad, entitlements []Entitlement) {
	open := round.Open
	parts, moved, wanting := round.Parts[:len(open)], round.Moved[:len(open)], round.Wanting[:len(open)]
	for r, remainder := range remainder {
		sum, bit := 0.0, byte(1)<<r
		for j, i := range open {
			s := &entitlements[i]
			before := s.Deserved[r]
			after := Clamp(before+float64(remainder*parts[j]), s.Guarantee[r], s.Ceiling[r])
			if after != before {
				s.Deserved[r] = after
				sum += after - before
				moved[j] |= bit
			}
			if after < s.Enough[r] {
				wanting[j] |= bit
			}
		}
		given[r] = sum
	}
}

// Clamp is max(low, min(high, x)), without the built-ins' costly care for NaN and
// signed zeros.
func Clamp(x, low, high float64) float64 {
	if x > high {
		x = high
	}
	if x < low {
		return low
	}
	return x
}
