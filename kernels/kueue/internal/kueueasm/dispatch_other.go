//go:build !amd64 || purego

package kueueasm

import "github.com/schedkern/schedkern/kernels/isa"

// ScoreAll leaves the work to the caller: this build has no vector routines.
func ScoreAll[S ~Score](isa.Set, *Tables, []S, []int64) (done bool) { return false }
