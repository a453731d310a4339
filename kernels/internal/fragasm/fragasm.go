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

// A partly used GPU is packed into 32 bits: its free thousandths, its level, and
// in the lowest byte the tag that a placement on it has.
const (
	FreeShift  = 20
	LevelShift = 8
)

// A placement is score+1 above a byte for the tag of its GPU. Of GPUs with equal
// scores, the greatest tag wins.
const (
	ScoreShift = 8
	NoGPU      = 64 // the tag of a pod that takes none

	NoFit     = 0
	Undecided = -1 // the estimate fell within the margin of a step
)

// A Block holds nodes field by field. Offsets are into [Grid.Reach]. The zero
// lane is a node without GPUs.
type Block struct {
	CPU       [Lanes]int32   // -1 or more
	Floor     [Lanes]int32   // a pod that leaves less CPU moves the node to another row
	FirstRow  [Lanes]int32   // the offset of rank 0 for the node's model
	Row       [Lanes]int32   // the offset of the node's own row
	Idles     [Lanes]int32   // the number of idle GPUs
	IdleLevel [Lanes]int32   // their level together
	IdleTag   [Lanes]int32   // the tag of the first
	Total     [Lanes]float32 // free thousandths
	Margin    [Lanes]float32 // bounds the error of a gain estimated in float32

	Parts [MaxParts + 1][Lanes]int32 // freest first; ends with 0
}

// A Grid is a compiled typical list, as package frag describes it.
type Grid struct {
	Weight    float64
	Reach     []float64
	Reach32   []float32
	Floors    []int32
	PartLevel []int32
	IdleLevel []int32
	Levels    int32
	Stairs    *Stairs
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
	CPU       int32
	Count     int32
	Milli     int32   // 1000 unless the pod is shared
	Gain      float32 // its demand times the list's weight
	Rest      float32 // the thousandths that it leaves of an idle GPU
	RestLevel int32   // their level
}
