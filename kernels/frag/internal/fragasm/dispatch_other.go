//go:build !amd64 || purego

package fragasm

import "github.com/schedkern/schedkern/kernels/isa"

// Scores is never called: in this build, no set resolves to a vector one.
func Scores(isa.Set, []int32, []Block, *Grid, *Pod) { panic("fragasm: no vector routines") }

// Fragmentations is never called either.
func Fragmentations(isa.Set, []float64, []Block, *Grid) { panic("fragasm: no vector routines") }
