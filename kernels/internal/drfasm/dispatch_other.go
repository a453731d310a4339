//go:build !amd64 || purego

package drfasm

import "github.com/schedkern/schedkern/kernels/isa"

// Raise leaves all the work to the caller: this build has no vector routines.
func Raise(isa.Set, []float64, []float64, float64) (done int) { return 0 }

// MovePair leaves all the work to the caller: this build has no vector routines.
func MovePair(_ *Totals, _, _, _ *float64, _ float64) (shareA, shareB float64, done bool) {
	return 0, 0, false
}
