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

// poured is everything that Pour reads or writes.
type poured struct {
	Round
	Entitlements     []Entitlement
	Given, Remainder []float64
}

// pourRandom runs two rounds on n queues, with every slice against an unreadable page.
func pourRandom(t *testing.T, set isa.Set, n int) poured {
	rng := rand.New(rand.NewPCG(uint64(n), 0))
	amount := func() float64 { return float64(rng.IntN(6)) / 10 }
	p := poured{
		Entitlements: guarded(t, make([]Entitlement, n)...),
		Given:        guard.Clone(t, []float64{1, 1, 1, 1}),
		Remainder:    guard.Clone(t, []float64{amount(), amount(), amount(), amount()}),
	}
	for i := range p.Entitlements {
		s := &p.Entitlements[i]
		for r := range s.Deserved {
			s.Guarantee[r], s.Enough[r] = amount()*float64(rng.IntN(2)), amount()
			s.Ceiling[r] = amount()
		}
		if i == n-1 || rng.IntN(3) > 0 {
			p.Open, p.Parts = append(p.Open, int32(i)), append(p.Parts, rng.Float64())
		}
	}
	flags := make([]byte, len(p.Open))
	p.Round = Round{guard.Clone(t, p.Open), guard.Clone(t, p.Parts), guard.Clone(t, flags), guard.Clone(t, flags)}
	for range 2 {
		p.Pour(set, (*[4]float64)(p.Given), (*[4]float64)(p.Remainder), p.Entitlements)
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
