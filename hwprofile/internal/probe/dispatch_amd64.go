//go:build !purego

package probe

import "github.com/schedkern/schedkern/kernels/isa"

//go:generate go run -C ../../../kernels/internal/asmgen ./ceiling -pkg probe -out ../../../hwprofile/internal/probe/loops_amd64.s -stubs ../../../hwprofile/internal/probe/loops_amd64.go

func divide(set isa.Set, q *quotients, numerator float64, rounds int) (width int) {
	switch set {
	case isa.AVX512:
		divideAVX512(q[:], numerator, rounds)
		return 8 * chains
	case isa.AVX2:
		divideAVX2(q[:], numerator, rounds)
		return 4 * chains
	}
	return dividePortable(q, numerator, rounds)
}

func sum(set isa.Set, words []uint64, rounds int) (total uint64) {
	var lanes [8]uint64
	switch set {
	case isa.AVX512:
		sumAVX512(&lanes, words, rounds)
	case isa.AVX2:
		sumAVX2(&lanes, words, rounds)
	default:
		return sumPortable(words, rounds)
	}
	for _, lane := range lanes {
		total += lane
	}
	return total
}
