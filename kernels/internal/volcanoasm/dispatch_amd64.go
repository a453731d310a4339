//go:build !purego

package volcanoasm

import "github.com/schedkern/schedkern/kernels/isa"

// Pour offers each open queue its part of the remainder, and sets given to the
// sum of the increases, added in order. That order leaves no use for lanes
// beyond the four resources, so AVX-512 takes the AVX2 routine.
func (round *Round) Pour(set isa.Set, given, remainder *[4]float64, stakes []Stake) {
	if set < isa.AVX2 {
		round.pourPortable(given, remainder, stakes)
		return
	}
	pourAVX2(given, remainder, &stakes[0].Deserved[0], round.Open, &round.Parts[0], &round.Moved[0], &round.Wanting[0], Negligible)
}
