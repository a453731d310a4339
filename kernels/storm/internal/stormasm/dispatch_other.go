//go:build !amd64 || purego

package stormasm

import "github.com/schedkern/schedkern/kernels/isa"

// This build has no vector routines, so all the work is left to the plain loops.

func sumVectors(isa.Set, *Quad, []float64, int, int) (done bool) { return false }

func weighVectors(isa.Set, []float64, []float64, int, *Quad) (done int) { return 0 }

func extremesOfVectors(_ isa.Set, xs []float64) (least, greatest float64, done int) {
	return xs[0], xs[0], 0
}

func bucketVectors(isa.Set, []uint64, []float64, []int64, Bucketing) (done int) { return 0 }

func unpackVectors(isa.Set, []int, []uint64) (done int) { return 0 }
