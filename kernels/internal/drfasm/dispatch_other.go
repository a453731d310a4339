//go:build !amd64 || purego

package drfasm

import "github.com/schedkern/schedkern/kernels/isa"

// Raise leaves all the work to the caller: this build has no vector routines.
func Raise(isa.Set, []float64, []float64, float64) (done int) { return 0 }

// Post leaves all the work to the caller: this build has no vector routines.
func Post(Task, float64) (done bool) { return false }

// Lower leaves all the work to the caller: this build has no vector routines.
func Lower(*Books, *Task, []float64, Level, int32) (done bool) { return false }
