//go:build !purego

package volcanoasm

import "github.com/schedkern/schedkern/kernels/isa"

// Pour is one round, for at least one open queue. It offers each its part of the
// remainder, and takes the increases, added in order, from that. It closes the queues
// that want nothing or got nothing, and returns their weight. Done is whether filling
// stops here: nothing that counts remains, or nothing was given.
func (f *Filling) Pour(set isa.Set) (closed float64, done bool) {
	switch {
	case set < isa.AVX2 || len(f.Pools) == 0:
		return f.pourPortable()
	case len(f.Pools) == 1:
		return pour4AVX2(f)
	case len(f.Pools) == 2:
		return pour8AVX2(f)
	}
	return pourAVX2(f)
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
func pour4AVX2(f *Filling) (closed float64, done bool)

//go:noescape
func pour8AVX2(f *Filling) (closed float64, done bool)

//go:noescape
func pourAVX2(f *Filling) (closed float64, done bool)

//go:noescape
func climbAVX2(branches *Branch, nodes *Node, count int, vectors *Quad, divisors []Quad, from int32, until int32)
