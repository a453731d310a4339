package volcanoasm

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/schedkern/schedkern/kernels/internal/guard"
	"github.com/schedkern/schedkern/kernels/isa"
)

// guarded copies records of whole words against an unreadable page.
func guarded[T any](t *testing.T, records ...T) []T {
	words := guard.Clone(t, unsafe.Slice((*uint64)(unsafe.Pointer(&records[0])), len(records)*int(unsafe.Sizeof(records[0]))/8))
	return unsafe.Slice((*T)(unsafe.Pointer(&words[0])), len(records))
}

// poured is everything that Pour reads, writes or returns.
type poured struct {
	Filling
	Closed []float64
	Done   []bool
}

// pourRandom runs a few rounds on n queues, with every slice against an unreadable page.
func pourRandom(t *testing.T, set isa.Set, n int) (p poured) {
	rng, quads := rand.New(rand.NewPCG(uint64(n), 0)), 1+n%4
	amounts := func(most int) (q Quad) {
		for r := range q {
			q[r] = float64(rng.IntN(most+1)*rng.IntN(2)) / 10
		}
		return q
	}
	p.Pools, p.Entitlements = guarded(t, make([]Pool, quads)...), guarded(t, make([]Entitlement, n*quads)...)
	for k := range p.Pools {
		p.Pools[k] = Pool{Remainder: amounts(n * n), Spent: Quad{0.1, 0.1, math.Inf(1), 0.1}}
	}
	for i := range p.Entitlements {
		p.Entitlements[i] = Entitlement{Guarantee: amounts(1), Ceiling: amounts(50), Enough: amounts(20)}
	}
	for i := range n {
		if i == n-1 || rng.IntN(3) > 0 {
			p.Open = append(p.Open, int32(i))
		}
		p.Weights, p.Parts = append(p.Weights, float64(i)), append(p.Parts, rng.Float64()/4)
	}
	p.Open, p.Weights, p.Parts = guard.Clone(t, p.Open), guard.Clone(t, p.Weights), guard.Clone(t, p.Parts)
	for len(p.Done) < 6 && len(p.Open) > 0 {
		closed, done := p.Pour(set)
		p.Closed, p.Done = append(p.Closed, closed), append(p.Done, done)
	}
	return p
}

// climbRandom recomputes a root whose children are a queue and n jobs, where
// that queue has n jobs too.
func climbRandom(t *testing.T, set isa.Set, n int32) Tree {
	rng := rand.New(rand.NewPCG(uint64(n), 0))
	nodes, quads := 2+2*int(n), 1+int(n)%3
	tree := Tree{
		Branches: guarded(t, Branch{Parent: -1, First: 1, Children: 1 + n}, Branch{Node: 1, First: 2 + n, Children: n}),
		Nodes:    guarded(t, make([]Node, nodes)...),
		Vectors:  guarded(t, make([]Quad, nodes*quads)...),
		Divisors: guarded(t, slices.Repeat([]Quad{{3, 5, 7, math.Inf(1)}}, quads)...),
	}
	for i := range tree.Nodes {
		share, size := 0.0, float64(rng.IntN(3))*4
		for k := range quads {
			v := &tree.Vectors[k*nodes+i]
			*v = Quad{rng.Float64() * size, rng.Float64() * size, rng.Float64() * size, 1}
			share = RaiseShare(share, v, &tree.Divisors[k])
		}
		tree.Nodes[i] = NewNode(share, rng.IntN(2) == 0)
	}
	tree.Climb(set, 1, -n%2)
	return tree
}

func TestClimbPathsAgree(t *testing.T) {
	for _, set := range isa.Available() {
		for n := int32(1); n <= 40; n++ {
			if got, want := climbRandom(t, set, n), climbRandom(t, isa.Portable, n); !reflect.DeepEqual(got, want) {
				t.Fatalf("%v, %d jobs:\ngot  %v\nwant %v", set, n, got, want)
			}
		}
	}
}

func TestPourPathsAgree(t *testing.T) {
	for _, set := range isa.Available() {
		for n := 1; n <= 40; n++ {
			if got, want := pourRandom(t, set, n), pourRandom(t, isa.Portable, n); !reflect.DeepEqual(got, want) {
				t.Fatalf("%v, %d queues:\ngot  %v\nwant %v", set, n, got, want)
			}
		}
	}
}
