// Package volcanoasm holds the two inner loops of package volcano and the tables
// that they work on: a round of water-filling, and a climb up the hierarchy. Each
// has a plain form and one for AVX2, with the same bits. Their sums run in a fixed
// order, which leaves no use for wider vectors, so AVX-512 takes the AVX2 routines.
package volcanoasm

import (
	"math"
	"slices"
	"unsafe"
)

//go:generate go run -C ../../../internal/asmgen ./volcano -out ../../volcano/internal/volcanoasm/volcano_amd64.s

// The assembly multiplies by these sizes with shifts.
var (
	_ [1 << 4]byte = [unsafe.Sizeof(Node{})]byte{}
	_ [1 << 7]byte = [unsafe.Sizeof(Entitlement{})]byte{}
)

// An Entitlement is one queue's part in four resources. No amount is negative or NaN.
// The generator knows this layout.
type Entitlement struct {
	Deserved, Guarantee, Ceiling Quad
	Enough                       Quad // the least entitlement that meets the request
}

// A Round lists the queues that are still being served. Its slices have one
// length, which is not 0.
type Round struct {
	Open  []int32   // the queues, as indices of entitlements
	Parts []float64 // each one's weight over that of all

	// Pouring sets bit r where lane r of the queue's entitlement changed, and
	// where it is still not enough.
	Moved, Wanting []byte
}

// Reserve empties the round, and makes room for so many queues.
func (round *Round) Reserve(queues int) {
	round.Open, round.Parts = slices.Grow(round.Open[:0], queues), slices.Grow(round.Parts[:0], queues)
	round.Moved, round.Wanting = slices.Grow(round.Moved[:0], queues), slices.Grow(round.Wanting[:0], queues)
}

// pourPortable defines [Round.Pour].
func (round *Round) pourPortable(given, remainder *Quad, entitlements []Entitlement) {
	open := round.Open
	parts, moved, wanting := round.Parts[:len(open)], round.Moved[:len(open)], round.Wanting[:len(open)]
	for r, remainder := range remainder {
		sum, bit := 0.0, byte(1)<<r
		for j, i := range open {
			s := &entitlements[i]
			before := s.Deserved[r]
			after := Clamp(before+float64(remainder*parts[j]), s.Guarantee[r], s.Ceiling[r])
			if after != before {
				s.Deserved[r] = after
				sum += after - before
				moved[j] |= bit
			}
			if after < s.Enough[r] {
				wanting[j] |= bit
			}
		}
		given[r] = sum
	}
}

// Clamp is max(low, min(high, x)), without the built-ins' costly care for NaN and
// signed zeros.
func Clamp(x, low, high float64) float64 {
	if x > high {
		x = high
	}
	if x < low {
		return low
	}
	return x
}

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
