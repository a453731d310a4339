//go:build !amd64 || purego

package fragasm

import "github.com/schedkern/schedkern/kernels/isa"

// Prepare is never called: in this build, no set resolves to a vector one.
func Prepare(isa.Set, []Block, *Grid) { panic("fragasm: no vector routines") }

// Scores is never called either.
func Scores(isa.Set, []int32, []Block, *Grid, *Pod) { panic("fragasm: no vector routines") }

// Fragmentations is never called either.
func Fragmentations(isa.Set, []float64, []Block, *Grid) { panic("fragasm: no vector routines") }

// Gains is never called either.
func Gains(*[TieLanes]float64, *Ties, *List) { panic("fragasm: no vector routines") }
