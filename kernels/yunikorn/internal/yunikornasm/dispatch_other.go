//go:build !amd64 || purego

package yunikornasm

import (
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
)

// PutPrefixes leaves all the work to the caller: this build has no vector routine.
func PutPrefixes(isa.Set, []Prefix, []uint64, *[]float64, uintptr, *[kernels.MaxResources]float64) (done, length int) {
	return 0, 0
}
