//go:build !amd64 || purego

package kueueasm

import "github.com/schedkern/schedkern/kernels/isa"

// ScoreGroups leaves all the work to the caller: this build has no vector routines.
func ScoreGroups[S ~Score](isa.Set, *Tables, []S, []int64) (done int) { return 0 }
