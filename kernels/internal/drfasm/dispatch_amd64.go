//go:build !purego

package drfasm

import "github.com/schedkern/schedkern/kernels/isa"

// Raise runs this loop over as many whole vectors as shares has, and returns how
// many elements that was:
//
//	if fraction := held[i] / total; fraction > shares[i] {
//		shares[i] = fraction
//	}
func Raise(set isa.Set, shares, held []float64, total float64) (done int) {
	switch set {
	case isa.AVX2:
		done = len(shares) &^ 3
		raiseAVX2(shares[:done], held[:done], total)
	case isa.AVX512:
		done = len(shares) &^ 7
		raiseAVX512(shares[:done], held[:done], total)
	}
	return done
}

// MovePair adds direction·request to two holdings, which may be the same one,
// and returns their shares. Each pointer is to t.Len() amounts. If any amount
// would end with its sign bit set, it changes nothing and reports not done:
// overdrafts have rules of their own. It needs AVX2.
func MovePair(t *Totals, a, b, request *float64, direction float64) (shareA, shareB float64, done bool) {
	return movePairAVX2(&t.total[0], t.len, a, b, request, direction)
}
