// Package volcanoasm holds the two inner loops of package volcano and the tables
// that they work on: a round of water-filling, and a climb up the hierarchy. Each
// has a plain form and one for AVX2, with the same bits. Their sums run in a fixed
// order, which leaves no use for wider vectors, so AVX-512 takes the AVX2 routines.
package volcanoasm

import "unsafe"

//go:generate go run -C ../../../internal/asmgen ./volcano -out ../../volcano/internal/volcanoasm/volcano_amd64.s

// The assembly multiplies by these sizes with shifts.
var (
	_ [1 << 4]byte = [unsafe.Sizeof(Node{})]byte{}
	_ [1 << 7]byte = [unsafe.Sizeof(Entitlement{})]byte{}
)
