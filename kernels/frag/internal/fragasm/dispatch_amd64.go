//go:build !purego

package fragasm

import "github.com/schedkern/schedkern/kernels/isa"

// Prepare sorts the GPUs of each lane of blocks and finds its row, after the
// nodes have changed. Set must be AVX2 or AVX512.
func Prepare(set isa.Set, blocks []Block, g *Grid) {
	if set == isa.AVX512 {
		prepareAVX512(blocks, g)
	} else {
		prepareAVX2(blocks, g)
	}
}

// Scores estimates the placement of p on each lane of blocks, whatever the
// models. Dst must have room for all lanes.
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
func Fragmentations(set isa.Set, dst []float64, blocks []Block, g *Grid) {
	dst = dst[:len(blocks)*Lanes]
	if set == isa.AVX512 {
		fragmentationsAVX512(dst, blocks, g)
	} else {
		fragmentationsAVX2(dst, blocks, g)
	}
}

// Gains sets dst to the fall in each lane's fragmentation, with the bits of the plain order.
// It needs AVX2, and serves the AVX-512 path too.
func Gains(dst *[TieLanes]float64, t *Ties, l *List) {
	gainsAVX2(dst, t, l, 0)
	gainsAVX2(dst, t, l, TieLanes/2)
}

//go:noescape
func prepareAVX2(blocks []Block, grid *Grid)

//go:noescape
func prepareAVX512(blocks []Block, grid *Grid)

//go:noescape
func scoresAVX2(dst []int32, blocks []Block, grid *Grid, pod *Pod)

//go:noescape
func scoresAVX512(dst []int32, blocks []Block, grid *Grid, pod *Pod)

//go:noescape
func fragmentationsAVX2(dst []float64, blocks []Block, grid *Grid)

//go:noescape
func fragmentationsAVX512(dst []float64, blocks []Block, grid *Grid)

//go:noescape
func gainsAVX2(dst *[TieLanes]float64, ties *Ties, list *List, lane int)
