//go:build !purego

package probe

import "github.com/schedkern/schedkern/kernels/isa"

//go:generate go run -C ../../../kernels/internal/asmgen ./ceiling -pkg probe -out ../../../hwprofile/internal/probe/loops_amd64.s -stubs ../../../hwprofile/internal/probe/loops_amd64.go

func divide(set isa.Set, v *lanes, operand float64, rounds int) (width int) {
	switch set {
	case isa.AVX512:
		divideAVX512(v[:], operand, rounds)
		return 8 * chains
	case isa.AVX2:
		divideAVX2(v[:], operand, rounds)
		return 4 * chains
	}
	return dividePortable(v, operand, rounds)
}

func addMul(set isa.Set, v *lanes, operand float64, rounds int) (width int) {
	switch set {
	case isa.AVX512:
		addMulAVX512(v[:], operand, rounds)
		return 8 * chains
	case isa.AVX2:
		addMulAVX2(v[:], operand, rounds)
		return 4 * chains
	}
	return addMulPortable(v, operand, rounds)
}

func sum(set isa.Set, words []uint64, rounds int) (total uint64) {
	var parts [8]uint64
	switch set {
	case isa.AVX512:
		sumAVX512(&parts, words, rounds)
	case isa.AVX2:
		sumAVX2(&parts, words, rounds)
	default:
		return sumPortable(words, rounds)
	}
	for _, part := range parts {
		total += part
	}
	return total
}
