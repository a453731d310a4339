// Package volcanoasm holds the two inner loops of package volcano and the tables
// that they work on: a round of water-filling, and a climb up the hierarchy. Each
// has a plain form and one for AVX2, with the same bits. Their sums run in a fixed
// order, which leaves no use for wider vectors, so AVX-512 takes the AVX2 routines.
package volcanoasm

import (
	"math"
	"unsafe"
)

//go:generate go run -C ../../../internal/asmgen ./volcano -out ../../volcano/internal/volcanoasm/volcano_amd64.s

// The generator relies on these sizes.
var (
	_ [16]byte  = [unsafe.Sizeof(Node{})]byte{}
	_ [96]byte  = [unsafe.Sizeof(Pool{})]byte{}
	_ [128]byte = [unsafe.Sizeof(Entitlement{})]byte{}
)

// A Tree holds the shares of a hierarchy. The generator knows the layouts of its parts.
type Tree struct {
	Branches []Branch // by queue

	// Jobs and present queues are nodes. A queue's children are adjacent nodes,
	// in the order in which they are summed.
	Nodes   []Node
	Vectors []Quad // by four columns, then by node

	// Divisors is the total, with +Inf for 0 and for padding. It is never empty.
	Divisors []Quad
}

// A Quad is four columns of a vector.
type Quad = [4]float64

// A Branch is a queue's place in the tree.
type Branch struct {
	Weight          float64 // at least 1
	Parent, Depth   int32
	Node            int32
	First, Children int32 // its children are Nodes[First:First+Children]; none if it is absent
}

// A Node is a job or a queue as its parent sees it.
type Node struct {
	Share float64

	// rank says how the node counts in its parent. For one that is unsaturated
	// with a share above 0 it is the bits of that share, which order as it does.
	rank uint64
}

// The ranks of the nodes that are not scaled. They lie above those of all shares.
const (
	rankEmpty     = math.MaxUint64 - 1 // unsaturated, with share 0
	rankSaturated = math.MaxUint64
)

// NewNode returns the node with a share that is 0 or more.
func NewNode(share float64, saturated bool) Node {
	switch {
	case saturated:
		return Node{share, rankSaturated}
	case share == 0:
		return Node{share, rankEmpty}
	}
	return Node{share, math.Float64bits(share)}
}

// Saturated reports whether the node is.
func (n Node) Saturated() bool { return n.rank == rankSaturated }

// climbPortable defines [Tree.Climb].
func (t *Tree) climbPortable(from, until int32) {
	for i := from; i != until; i = t.Branches[i].Parent {
		t.recompute(&t.Branches[i])
	}
}

// recompute sums a queue's children. The unsaturated ones are scaled down to the
// least share among them. The others count whole: one with share 0 holds only
// resources of total 0, on which no share depends.
func (t *Tree) recompute(q *Branch) {
	children := t.Nodes[q.First:][:q.Children]
	lowest := uint64(rankSaturated)
	for i := range children {
		lowest = min(lowest, children[i].rank)
	}
	least, share := math.Float64frombits(min(lowest, math.Float64bits(1))), 0.0
	for k := range t.Divisors {
		vectors := t.Vectors[k*len(t.Nodes):]
		terms := vectors[q.First:][:len(children)]
		var a, b, c, d float64
		for i := range children {
			v, scale := &terms[i], 1.0
			if children[i].rank < rankEmpty {
				scale = least / children[i].Share
			}
			a += float64(v[0] * scale)
			b += float64(v[1] * scale)
			c += float64(v[2] * scale)
			d += float64(v[3] * scale)
		}
		sum := &vectors[q.Node]
		sum[0], sum[1], sum[2], sum[3] = a, b, c, d
		share = RaiseShare(share, sum, &t.Divisors[k])
	}
	t.Nodes[q.Node] = NewNode(share, lowest == rankSaturated)
}

// RaiseShare returns the greatest of share and the four amounts over their
// divisors. None is negative or NaN, so they order as their bits do, and the
// integer max is several times shorter than the built-in one for floats.
func RaiseShare(share float64, v, divisors *Quad) float64 {
	return math.Float64frombits(max(
		math.Float64bits(share),
		math.Float64bits(v[0]/divisors[0]), math.Float64bits(v[1]/divisors[1]),
		math.Float64bits(v[2]/divisors[2]), math.Float64bits(v[3]/divisors[3]),
	))
}
