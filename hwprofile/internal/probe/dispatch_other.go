//go:build !amd64 || purego

package probe

import "github.com/schedkern/schedkern/kernels/isa"

func divide(_ isa.Set, v *lanes, operand float64, rounds int) (width int) {
	return dividePortable(v, operand, rounds)
}

func addMul(_ isa.Set, v *lanes, operand float64, rounds int) (width int) {
	return addMulPortable(v, operand, rounds)
}

func sum(_ isa.Set, words []uint64, rounds int) uint64 { return sumPortable(words, rounds) }
