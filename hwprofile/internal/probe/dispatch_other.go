//go:build !amd64 || purego

package probe

import "github.com/schedkern/schedkern/kernels/isa"

func divide(_ isa.Set, q *quotients, numerator float64, rounds int) (width int) {
	return dividePortable(q, numerator, rounds)
}

func sum(_ isa.Set, words []uint64, rounds int) uint64 { return sumPortable(words, rounds) }
