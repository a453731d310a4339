//go:build !purego

package yunikornasm

import (
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
)

// PutPrefixes fills prefixes and keys for as many whole blocks of four applications as
// prefixes has. It returns how many applications that was, and the sum of the
// lengths of their vectors.
//
// The amounts of the first are *vectors, and each further slice lies stride bytes
// on. A share is amounts[r] / divisors[r]. A key is the upper half of the first
// in the prefix, followed by that of the second.
func PutPrefixes(set isa.Set, prefixes []Prefix, keys []uint64, vectors *[]float64, stride uintptr, divisors *[kernels.MaxResources]float64) (done, length int) {
	blocks := len(prefixes) / 4
	if set < isa.AVX2 || blocks == 0 {
		return 0, 0
	}
	// AVX-512 runs this too: its wider vectors would be half empty with four resources.
	return 4 * blocks, prefixesAVX2(&prefixes[0], &keys[:len(prefixes)][0], vectors, stride, blocks, divisors)
}

//go:noescape
func prefixesAVX2(prefixes *Prefix, keys *uint64, vectors *[]float64, stride uintptr, blocks int, divisors *[kernels.MaxResources]float64) (length int)
