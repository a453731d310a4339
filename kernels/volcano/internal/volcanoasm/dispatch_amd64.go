//go:build !purego

package volcanoasm

import "github.com/schedkern/schedkern/kernels/isa"

// Pour offers each open queue its part of the remainder, and sets given to the
// sum of the increases, added in order.
func (round *Round) Pour(set isa.Set, given, remainder *Quad, entitlements []Entitlement) {
	if set < isa.AVX2 {
		round.pourPortable(given, remainder, entitlements)
		return
	}
	pourAVX2(given, remainder, &entitlements[0], round.Open, &round.Parts[0], &round.Moved[0], &round.Wanting[0])
}

// Climb recomputes a present queue from its children, then its parent, and so on.
// It stops before the ancestor until, or after the root if that is -1.
func (t *Tree) Climb(set isa.Set, from, until int32) {
	if set < isa.AVX2 {
		t.climbPortable(from, until)
		return
	}
	climbAVX2(&t.Branches[0], &t.Nodes[0], len(t.Nodes), &t.Vectors[0], t.Divisors, from, until)
}

//go:noescape
func pourAVX2(given *Quad, remainder *Quad, entitlements *Entitlement, open []int32, parts *float64, moved *byte, wanting *byte)

//go:noescape
func climbAVX2(branches *Branch, nodes *Node, count int, vectors *Quad, divisors []Quad, from int32, until int32)
