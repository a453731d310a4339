//go:build !purego

package fragasm

import "github.com/schedkern/schedkern/kernels/isa"

// Scores estimates the placement of p on each lane of blocks, whatever the
// models. Dst must have room for all lanes, and set must be AVX2 or AVX512.
func Scores(set isa.Set, dst []int32, blocks []Block, g *Grid, p *Pod) {
	dst = dst[:len(blocks)*Lanes]
	if set == isa.AVX512 {
		scoresAVX512(dst, blocks, g, p)
	} else {
		scoresAVX2(dst, blocks, g, p)
	}
}

// Fragmentations sets dst, as for [Scores], to each lane's
//
//	sum := 1000·Idles · Unusable[Row+Idles]
//	for each of Parts {
//		sum += free · Unusable[Row+IdleColumns+column]
//	}
//	sum + Open
func Fragmentations(set isa.Set, dst []float64, blocks []Block, g *Grid) {
	dst = dst[:len(blocks)*Lanes]
	if set == isa.AVX512 {
		fragmentationsAVX512(dst, blocks, g)
	} else {
		fragmentationsAVX2(dst, blocks, g)
	}
}

//go:noescape
func scoresAVX2(dst []int32, blocks []Block, grid *Grid, pod *Pod)

//go:noescape
func scoresAVX512(dst []int32, blocks []Block, grid *Grid, pod *Pod)

//go:noescape
func fragmentationsAVX2(dst []float64, blocks []Block, grid *Grid)

//go:noescape
func fragmentationsAVX512(dst []float64, blocks []Block, grid *Grid)
