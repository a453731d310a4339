//go:build !amd64 || purego

package drfasm

import "github.com/schedkern/schedkern/kernels/isa"

// Shares leaves all the work to the caller: this build has no vector routines.
func Shares(isa.Set, []float64, [][]float64, []float64) (done int) { return 0 }

// noAVX2 is out of reach, since [isa.Set.Resolve] refuses AVX2 in this build.
const noAVX2 = "drfasm: this build has no vector routines"

// Give needs AVX2.
func Give(*Tables, Task) { panic(noAVX2) }

// Take needs AVX2.
func Take(*Tables, Task) (ok bool) { panic(noAVX2) }

// Lower needs AVX2.
func Lower(*Tables, *Task, []float64, Level, int32) (ok bool) { panic(noAVX2) }
