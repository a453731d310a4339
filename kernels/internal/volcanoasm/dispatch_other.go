//go:build !amd64 || purego

package volcanoasm

import "github.com/schedkern/schedkern/kernels/isa"

// Pour offers each open queue its part of the remainder, and sets given to the
// sum of the increases, added in order.
func (round *Round) Pour(_ isa.Set, given, remainder *[4]float64, stakes []Stake) {
	round.pourPortable(given, remainder, stakes)
}
