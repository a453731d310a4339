// Package fragasm holds the vector routines of package frag, and the layout of
// the data that they read. Each lane of a vector is one node. The assembly takes
// field offsets and constants from this file, through go_asm.h.
package fragasm

//go:generate go run -C ../asmgen ./frag -out ../fragasm/frag_amd64.s

const (
	// Lanes is the number of nodes in a [Block].
	Lanes = 16

	// MaxParts is the number of partly used GPUs that a lane has room for.
	MaxParts = 16
)

// A partly used GPU is its free thousandths above a byte for its tag.
const FreeShift = 8

// A Row holds what typical pods can use of a partly used GPU, by its free
// thousandths, and from column IdlePool on, of so many idle GPUs.
type Row [RowLen]float64

// The shape of a [Grid].
const (
	IdlePool   = 1024
	RowLen     = IdlePool + 65
	CPUBuckets = 2048
)

// A placement is score+1 above a byte for the tag of its GPU. Of GPUs with equal
// scores, the greatest tag wins.
const (
	ScoreShift = 8
	NoGPU      = 64 // the tag of a pod that takes none

	NoFit     = 0
	Undecided = -1 // the estimate fell within the margin of a step
)

// A Block holds nodes field by field. The zero lane is a node without GPUs.
type Block struct {
	CPU     [Lanes]int32   // -1 or more
	Floor   [Lanes]int32   // a pod that leaves less CPU moves the node to another row
	Starts  [Lanes]int32   // where the buckets of its model begin in [Grid.Starts]
	Row     [Lanes]int32   // its row, times RowLen
	Idles   [Lanes]int32   // the number of idle GPUs
	IdleTag [Lanes]int32   // the tag of the first
	Total   [Lanes]float32 // free thousandths
	Margin  [Lanes]float32 // bounds the error of a gain estimated in float32

	Parts [MaxParts + 1][Lanes]int32 // freest first; ends with 0
}

// A Grid is a compiled typical list, as package frag describes it.
type Grid struct {
	Weight   float64
	Usable   []Row
	Usable32 [][RowLen]float32
	Floors   []int32             // by row; math.MinInt32 in the first of each model
	Starts   [][CPUBuckets]int32 // by model and CPU bucket: the row from which to search down
	CPUShift int32               // from CPU to bucket
	Stairs   *Stairs
}

// The buckets of [Stairs], into which gains from -4640 to 4640 fall.
const (
	BucketBits = 5
	Buckets    = 290
)

// Stairs is the sigmoid as a table.
type Stairs struct {
	Steps [101]float32     // by score: the least gain that earns it
	Base  [Buckets]int32   // by bucket: the score at its lower end
	Next  [Buckets]float32 // by bucket: the step up from that score
}

// A Pod is a request that is not for parts of several GPUs.
type Pod struct {
	CPU   int32
	Count int32
	Milli int32   // 1000 unless the pod is shared
	Gain  float32 // its demand times the list's weight
}
