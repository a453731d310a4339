package volcanoasm

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"unsafe"

	"github.com/schedkern/schedkern/kernels/internal/guard"
	"github.com/schedkern/schedkern/kernels/isa"
)

// poured is everything that Pour reads or writes.
type poured struct {
	Round
	Stakes           []Stake
	Given, Remainder []float64
}

// pourRandom runs two rounds on n queues, with every slice against an unreadable page.
func pourRandom(t *testing.T, set isa.Set, n int) poured {
	rng := rand.New(rand.NewPCG(uint64(n), 0))
	amount := func() float64 { return float64(rng.IntN(6)) * Negligible }
	floats := guard.Clone(t, make([]float64, n*int(unsafe.Sizeof(Stake{}))/8))
	p := poured{
		Stakes:    unsafe.Slice((*Stake)(unsafe.Pointer(&floats[0])), n),
		Given:     guard.Clone(t, []float64{1, 1, 1, 1}),
		Remainder: guard.Clone(t, []float64{amount(), amount(), amount(), amount()}),
	}
	for i := range p.Stakes {
		s := &p.Stakes[i]
		for r := range s.Deserved {
			s.Guarantee[r], s.Request[r] = amount()*float64(rng.IntN(2)), amount()
			s.Ceiling[r] = s.Guarantee[r] + amount()
		}
		if i == n-1 || rng.IntN(3) > 0 {
			p.Open, p.Parts = append(p.Open, int32(i)), append(p.Parts, rng.Float64())
		}
	}
	flags := make([]byte, len(p.Open))
	p.Round = Round{guard.Clone(t, p.Open), guard.Clone(t, p.Parts), guard.Clone(t, flags), guard.Clone(t, flags)}
	for range 2 {
		p.Pour(set, (*[4]float64)(p.Given), (*[4]float64)(p.Remainder), p.Stakes)
	}
	return p
}

func TestPathsAgree(t *testing.T) {
	for _, set := range isa.Available() {
		for n := 1; n <= 40; n++ {
			if got, want := pourRandom(t, set, n), pourRandom(t, isa.Portable, n); !reflect.DeepEqual(got, want) {
				t.Fatalf("%v, %d queues:\ngot  %v\nwant %v", set, n, got, want)
			}
		}
	}
}
