//go:build !purego

package yunikornasm

import (
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
)

// PutLeads fills leads and keys for as many whole blocks of four applications as
// leads has. It returns how many applications that was, and the sum of the
// lengths of their vectors.
//
// The amounts of the first are *vectors, and each further slice lies stride bytes
// on. A share is amounts[r] / divisors[r]. A key is the upper half of the first
// in the lead, followed by that of the second.
func PutLeads(set isa.Set, leads []Lead, keys []uint64, vectors *[]float64, stride uintptr, divisors *[kernels.MaxResources]float64) (done, length int) {
	blocks := len(leads) / 4
	if set < isa.AVX2 || blocks == 0 {
		return 0, 0
	}
	// AVX-512 runs this too: its wider vectors would be half empty with four resources.
	return 4 * blocks, leadsAVX2(&leads[0], &keys[:len(leads)][0], vectors, stride, blocks, divisors)
}
