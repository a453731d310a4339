// Package fragasm holds the vector routines of package frag, and the layout of
// the data that they read. Each lane of a vector is one node. The assembly takes
// field offsets from this file, through go_asm.h. Its generator repeats the
// constants that decide the shape of the code.
package fragasm

//go:generate go run -C ../../../internal/asmgen ./frag -out ../../frag/internal/fragasm/frag_amd64.s

const (
	// Lanes is the number of nodes in a [Block].
	Lanes = 16

	// MaxGPUs is the number of GPUs that a lane has room for.
	MaxGPUs = 64
)

// A partly used GPU is packed into 32 bits: its free thousandths, its tag, and in
// the lowest bits its column.
const (
	FreeShift = 21
	TagShift  = 15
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
	// The caller sets these.
	CPU    [Lanes]int32 // -1 or more
	Starts [Lanes]int32 // where the buckets of its model begin in [Grid.Starts]
	GPUs   [Lanes]int32
	Free   [MaxGPUs][Lanes]int16 // by device index; those from GPUs on are ignored

	// [Prepare] derives the rest.
	Floor   [Lanes]int32   // a pod that leaves less CPU moves the node to another row
	Row     [Lanes]int32   // its row, times [Grid.Columns]
	Idles   [Lanes]int32   // the number of idle GPUs
	IdleTag [Lanes]int32   // the tag of the first
	Margin  [Lanes]float32 // bounds the error of a gain estimated in float32

	// Parts holds the partly used GPUs, freest first, and then 0. It ends where
	// all lanes of a vector have 0.
	Parts [MaxGPUs + 1][Lanes]int32
}

// The shape of a [Grid].
const (
	// IdleColumns begin each row, one for each number of idle GPUs. The columns
	// of partly used GPUs follow, and are counted from there.
	IdleColumns = 65

	// CPUBuckets is the number of ranges of CPU by which a row is found.
	CPUBuckets = 2048
)

// A Grid is a compiled typical list, as package frag describes it.
type Grid struct {
	Unusable   []float64 // by row and column: the frequency of the pods that cannot use such GPUs
	Unusable32 []float32
	Columns    int32
	PartColumn [1000]int32 // by free thousandths
	Wide       bool        // PartColumn[free] is free

	Floors   []int32             // by row; math.MinInt32 in the first of each model
	Starts   [][CPUBuckets]int32 // by model and CPU bucket: the row from which to search down
	CPUShift int32               // from CPU to bucket

	// A gain in float32 errs by at most Margin, and by Rounding times the node's free
	// thousandths for each operation.
	Margin, Rounding float32

	Stairs *Stairs
	List   *List // nil if it is past the limits of [Gains]
}

// The buckets of [Stairs] cover the gains from -4640 to 4640, counted in ticks
// from the lower end.
const (
	BucketBits = 5
	Buckets    = 290
	TickBits   = 12
)

// Stairs is the sigmoid as a table.
type Stairs struct {
	Steps [101]float32 // by score: the least gain that earns it

	// Offsets, added to the ticks of a gain in each bucket, turn the bits that
	// held the bucket into a score up to 99. It is never too low, and too high
	// only just below a step.
	Offsets [Buckets]int32
}

// A Pod is a request that is not for parts of several GPUs.
type Pod struct {
	CPU        int32
	Count      int32
	Milli      int32   // 1000 unless the pod is shared
	Rest       float32 // the thousandths that it leaves of an idle GPU
	RestColumn int32   // their column
}

// The limits of [Gains].
const (
	TieLanes  = 8
	MaxPools  = 18
	MaxLevels = 256
	MaxKinds  = 64
)

// Ties holds nodes on which a pod without GPUs gains so nearly 0 that the plain
// order's rounding decides its score.
type Ties struct {
	Before, After [TieLanes]float64           // the free CPU
	Kind          [TieLanes]uint64            // one bit
	Pools         [MaxPools][TieLanes]float64 // free thousandths, in any order
	Depth         int                         // the elements of Pools that some lane uses; 1 or more
}

// A List is a typical list in the plain order.
type List struct {
	Demands          []float64 // by level; at least one
	GPUPods, CPUPods []Term
}

// A Term is an entry of a [List].
type Term struct {
	CPU, Freq float64
	Kinds     uint64 // a bit for each that it accepts
	Level     int
}
