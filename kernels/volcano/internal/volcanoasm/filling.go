package volcanoasm

// A Filling is the state of water-filling. No amount is negative or NaN. The generator
// knows the layouts of its parts.
type Filling struct {
	Pools        []Pool        // by four columns
	Entitlements []Entitlement // by queue, then by four columns

	Open    []int32   // the queues that are still being served, in order
	Weights []float64 // by queue
	Parts   []float64 // by queue: an open one's weight over that of all
}

// A Pool is four resources while they are divided.
type Pool struct {
	Remainder Quad
	Spent     Quad // a remainder below this does not keep the rounds going
	Given     Quad // in this round; 0 between rounds
}

// An Entitlement is one queue's part in four resources.
type Entitlement struct {
	Deserved, Guarantee, Ceiling Quad
	Enough                       Quad // the least entitlement that meets the request
}

// pourPortable defines [Filling.Pour].
func (f *Filling) pourPortable() (closed float64, done bool) {
	pools, kept := f.Pools, 0
	for _, i := range f.Open {
		entitlements, part := f.Entitlements[int(i)*len(pools):][:len(pools)], f.Parts[i]
		moved, wanting := false, false
		for k := range pools {
			p, s := &pools[k], &entitlements[k]
			for r := range s.Deserved {
				before := s.Deserved[r]
				after := Clamp(before+float64(p.Remainder[r]*part), s.Guarantee[r], s.Ceiling[r])
				if after != before {
					s.Deserved[r], moved = after, true
					p.Given[r] += after - before
				}
				if after < s.Enough[r] {
					wanting = true
				}
			}
		}
		if moved && wanting {
			f.Open[kept] = i
			kept++
		} else {
			closed += f.Weights[i]
		}
	}
	f.Open = f.Open[:kept]

	spent, stuck := true, true
	for k := range pools {
		p := &pools[k]
		for r, before := range p.Remainder {
			after := Clamp(before-p.Given[r], 0, before)
			spent, stuck = spent && after < p.Spent[r], stuck && after == before
			p.Remainder[r], p.Given[r] = after, 0
		}
	}
	return closed, spent || stuck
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
